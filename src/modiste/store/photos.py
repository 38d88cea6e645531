"""Photos by content hash, and the cache of their vectors."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from sqlalchemy import Connection, bindparam, select, update

from modiste.content import Floats
from modiste.store.database import Write
from modiste.store.files import flush, replace_file
from modiste.store.frames import batches, write_frame
from modiste.store.schema import item_vectors, items, photo_vectors

FLUSHES_AT_ONCE = 16  # a disk takes about as long over these as over one


def photo_hash(photo: bytes) -> str:
    return hashlib.sha256(photo).hexdigest()[:32]


@lru_cache(20_000)  # pathlib takes longer to make a list's paths than a model takes to rank it
def photo_path(folder: Path, photo: str) -> Path:
    return folder.joinpath(f"photos/{photo[:2]}/{photo}")


@contextmanager
def saving_photos(folder: Path) -> Iterator[Callable[[bytes], str]]:
    """Inside a write, a function that stores a photo and returns its hash.

    The photos are on the disk before the write commits. If it fails first, the new ones give their space back.
    """
    added: list[str] = []

    def save(photo: bytes) -> str:
        path = photo_path(folder, digest := photo_hash(photo))
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, photo)
            added.append(digest)
        elif path.read_bytes() != photo:  # damaged
            replace_file(path, photo)
            flush(path)
        return digest

    try:
        yield save
        if added:
            _flush_photos(folder, added)
    except BaseException:
        for digest in added:
            photo_path(folder, digest).unlink()
        raise


def _flush_photos(folder: Path, photos: Sequence[str]) -> None:
    with ThreadPoolExecutor(FLUSHES_AT_ONCE) as pool:
        for some in batches(photos):
            list(pool.map(flush, (photo_path(folder, str(photo)) for photo in some)))
        list(pool.map(flush, {photo_path(folder, photo).parent for photo in photos} | {folder / "photos", folder}))


def set_photos(write: Write, photos: Mapping[int, str]) -> None:
    if photos:
        statement = update(items).where(items.c.number == bindparam("item")).values(change=write.change)
        write.connection.execute(statement, [{"item": item, "photo": photo} for item, photo in photos.items()])


def cached_vectors(connection: Connection, encoder: str, photos: Sequence[str]) -> Iterator[tuple[str, Floats]]:
    query = select(photo_vectors.c.photo, photo_vectors.c.vector).where(photo_vectors.c.encoder == encoder)
    for some in batches(photos):
        for photo, vector in connection.execute(query.where(photo_vectors.c.photo.in_(some))):
            yield photo, np.frombuffer(vector, "<f4")


def cache_vectors(write: Write, encoder: str, vectors: Mapping[str, Floats]) -> None:
    rows = pl.DataFrame({"photo": list(vectors), "vector": [v.astype("<f4").tobytes() for v in vectors.values()]})
    write_frame(write.connection, photo_vectors, rows.with_columns(encoder=pl.lit(encoder)))


def supplied_vectors(connection: Connection, numbers: Sequence[int]) -> Iterator[tuple[int, Floats]]:
    for some in batches(numbers):
        for item, vector in connection.execute(select(item_vectors).where(item_vectors.c.item.in_(some))):
            yield item, np.frombuffer(vector, "<f4")
