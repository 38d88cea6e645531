"""Photos by content hash, and the cache of their vectors."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from sqlalchemy import Connection, bindparam, select, update

from modiste.content import Floats
from modiste.store.database import Write
from modiste.store.frames import batches, write_frame
from modiste.store.schema import item_vectors, items, photo_vectors


def photo_hash(photo: bytes) -> str:
    return hashlib.sha256(photo).hexdigest()[:32]


@lru_cache(20_000)  # pathlib takes longer to make a list's paths than a model takes to rank it
def photo_path(folder: Path, photo: str) -> Path:
    return folder.joinpath(f"photos/{photo[:2]}/{photo}")


def save_photo(folder: Path, photo: bytes) -> None:
    path = photo_path(folder, photo_hash(photo))
    if not path.exists() or path.stat().st_size != len(photo):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{secrets.token_hex(4)}")
        partial.write_bytes(photo)
        partial.replace(path)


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
