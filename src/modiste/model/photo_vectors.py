"""Items' raw photo vectors: those that the shop supplied, or else cached, or else encoded now."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import polars as pl
from sqlalchemy import func, select

from modiste.content import Floats, Mask, Numbers
from modiste.encoders import PhotoEncoder, encode_photos, load_photo_encoder, photo_encoder_name
from modiste.encoders.builtin import BuiltinEncoder
from modiste.progress import Progress, silent
from modiste.settings import Settings
from modiste.spreading import spread
from modiste.store.database import Database
from modiste.store.photos import cache_vectors, cached_vectors, photo_path, supplied_vectors
from modiste.store.schema import item_vectors

SUPPLIED = "supplied vectors"
PHOTOS_A_TASK = 256  # their vectors are cached together, so an interrupted run loses little


@dataclass(frozen=True)
class PhotoVectors:
    vectors: Floats
    present: Mask
    broken: Numbers  # rows whose photo cannot be read

    @classmethod
    def none(cls, count: int) -> "PhotoVectors":
        return cls(np.zeros((count, 0), np.float32), np.zeros(count, bool), np.zeros(0, np.int32))


@lru_cache(maxsize=2)
def photo_encoder(name: str, device: str | None) -> PhotoEncoder:
    return load_photo_encoder(name, device)


def choose_photo_source(database: Database, items: pl.DataFrame, settings: Settings) -> str | None:
    """An encoder's name or SUPPLIED, whichever covers more of the catalog."""
    with database.reading() as connection:
        supplied = connection.scalar(select(func.count()).select_from(item_vectors)) or 0
    if supplied > items["photo"].count():
        return SUPPLIED
    return photo_encoder_name(settings.photo_encoder) if items["photo"].count() else None


def photo_vectors(
    database: Database,
    items: pl.DataFrame,
    numbers: Numbers,
    source: str | None,
    device: str | None,
    progress: Progress = silent,
    ray: str | None = None,
) -> PhotoVectors:
    """A row for each of `numbers`, which are rows of `items`."""
    if source is None:
        return PhotoVectors.none(len(numbers))
    keys = numbers.tolist() if source == SUPPLIED else items["photo"][numbers].to_list()
    rows: dict[object, list[int]] = {}
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
    rows.pop(None, None)
    vectors, present = np.zeros((len(numbers), 0), np.float32), np.zeros(len(numbers), bool)

    def place(key: object, vector: Floats) -> None:
        nonlocal vectors
        if not vectors.shape[1]:
            vectors = np.zeros((len(numbers), len(vector)), np.float32)
        for row in rows.pop(key):
            vectors[row], present[row] = vector, True

    with database.reading() as connection:
        wanted: list = list(rows)
        stored = (
            supplied_vectors(connection, wanted) if source == SUPPLIED else cached_vectors(connection, source, wanted)
        )
        for key, vector in stored:
            place(key, vector)
    if source == SUPPLIED or not rows:
        return PhotoVectors(vectors, present, np.zeros(0, np.int32))

    for encoded in _encoded(database.folder, sorted(map(str, rows)), source, device, progress, ray):
        with database.writing() as write:
            cache_vectors(write, source, encoded)
        for photo, vector in encoded.items():
            place(photo, vector)
    return PhotoVectors(vectors, present, np.array([row for theirs in rows.values() for row in theirs], np.int32))


def _encoded(
    folder: Path, photos: list[str], name: str, device: str | None, progress: Progress, ray: str | None
) -> Iterator[dict[str, Floats]]:
    """A part at a time, by photo. Those that cannot be read are left out."""
    # Nodes see none of this machine's files, and need an encoder that has not yet taken a device.
    encoder = load_photo_encoder(name, device) if ray else photo_encoder(name, device)
    starts = range(0, len(photos), PHOTOS_A_TASK)
    paths = ([photo_path(folder, photo) for photo in photos[start : start + PHOTOS_A_TASK]] for start in starts)
    tasks = ([_contents(path) if ray else path for path in some] for some in paths)
    progress("Encoding photos", 0, len(photos))
    with spread(partial(encode_photos, encoder), ray, gpu=name != BuiltinEncoder.name and device != "cpu") as encode:
        for start, vectors in zip(starts, encode(tasks), strict=True):
            yield {photos[place]: vector for place, vector in enumerate(vectors, start) if vector is not None}
            progress("Encoding photos", start + len(vectors), len(photos))


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""  # a broken photo, as it would be here
