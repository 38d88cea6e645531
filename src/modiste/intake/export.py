"""Writing a shop, or one shopper, back out."""

import json
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl
from sqlalchemy import Connection, select

from modiste.errors import BadFileError
from modiste.formats import write_table
from modiste.images import photo_suffix
from modiste.intake.manifest import MANIFEST_FILE, Manifest
from modiste.store import schema
from modiste.store.database import Database
from modiste.store.event_keys import EXPORTED_KEY
from modiste.store.events import WITHDRAWN, read_named_events
from modiste.store.files import SIZES_FILE, WORDS_FILE
from modiste.store.frames import read_chunks, read_frame
from modiste.store.items import read_items
from modiste.store.photos import photo_path
from modiste.store.shoppers import Shoppers, aliases_of
from modiste.store.stock import read_stock
from modiste.tables import ITEMS, OUTFITS, STOCK, TIME, TURNS, EventKind

VECTORS_A_FILE = 10_000
_KIND_NAMES = {int(kind): kind.name.lower() for kind in EventKind}


def export_shop(database: Database, folder: Path) -> list[Path]:
    """Importing the folder into a new shop gives the same shop, less its trained models."""
    with database.reading() as connection:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise BadFileError(folder, "is not empty. Export into a new folder.")
            try:
                _write_shop(connection, database.folder, folder)
            except BaseException:
                for path in folder.iterdir():  # half an export would pass for a whole one
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
                raise
        except OSError as error:
            raise BadFileError(folder, f"cannot be written ({error}). Choose another folder.") from error
    return sorted(path for path in folder.iterdir() if path.is_file())


def export_shopper(database: Database, user: str) -> dict[str, Any]:
    """All that the store holds about one shopper, ready for JSON."""
    with database.reading() as connection:
        number = Shoppers(connection).find(user)
        if number is None:
            return {"ids": [], "events": [], "conversations": []}
        aliases, talks = dict(aliases_of(connection, number)), schema.conversations.c
        events = _plain_events(pl.concat(read_named_events(connection, number))).drop("key")
        events = events.sort("timestamp", "position")
        turns = connection.execute(select(talks.conversation_id, talks.turns).where(talks.shopper.in_(aliases)))
        return {
            "ids": sorted(aliases.values()),
            "events": json.loads(events.write_json()),
            "conversations": [{"conversation_id": name, "turns": json.loads(said)} for name, said in turns],
        }


def _write_shop(connection: Connection, home: Path, folder: Path) -> None:
    items = read_items(connection)
    ids = items["item_id"]
    stock = read_stock(connection)
    stock = stock.filter((items["listed"] | ~items["departed"])[stock["item"]])  # not that of a renamed item
    stock = stock.with_columns(pl.col("updated_at").cast(TIME), item_id=ids[stock["item"]])
    _write_csv(folder / "items.csv", [_plain_items(items.filter("listed"))])
    _write_csv(folder / "stock.csv", [stock.select(STOCK.names())])
    _write_csv(folder / "events.csv", map(_keyed_events, read_named_events(connection)))
    _write_csv(folder / "outfits.csv", [_plain_outfits(read_frame(connection, select(schema.outfits)), ids)])
    if len(turns := _plain_turns(read_frame(connection, select(schema.conversations)))):
        write_table(turns, folder / "conversations.jsonl")
    for part, vectors in enumerate(read_chunks(connection, select(schema.item_vectors), VECTORS_A_FILE)):
        if len(vectors):
            write_table(
                vectors.select(item_id=ids[vectors["item"]], vector="vector"), folder / f"vectors-{part}.parquet"
            )
    for name in (WORDS_FILE, SIZES_FILE):
        if (home / name).exists():
            shutil.copyfile(home / name, folder / name)

    manifest = Manifest.of_shop(connection).model_copy(update={"photos": _copy_photos(items, home, folder / "photos")})
    private = os.open(folder / MANIFEST_FILE, os.O_WRONLY | os.O_CREAT, 0o600)  # it holds the key to the email hashes
    with os.fdopen(private, "w", encoding="utf-8") as file:
        file.write(manifest.model_dump_json(indent=1))


def _write_csv(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    for rows in filter(len, frames):
        with path.open("ab") as file:
            write_table(rows, file, header=not file.tell())


def _plain_items(items: pl.DataFrame) -> pl.DataFrame:
    pairs = items.select("item_id", "attributes").explode("attributes").unnest("attributes").drop_nulls()
    plain = items.select(ITEMS.names())
    if len(pairs):
        plain = plain.join(pairs.pivot("name", index="item_id", sort_columns=True), on="item_id", how="left")
    return plain.sort("item_id")


def _plain_events(events: pl.DataFrame) -> pl.DataFrame:
    return events.with_columns(
        pl.col("timestamp").cast(TIME),
        pl.col("kind").replace_strict(_KIND_NAMES, return_dtype=pl.String),
        quantity=pl.col("quantity").replace(WITHDRAWN, None),
        cancelled=pl.col("quantity") == WITHDRAWN,
    )


def _keyed_events(events: pl.DataFrame) -> pl.DataFrame:
    """With their keys, so that the shop's own files still count once after these rows have been imported."""
    key = EXPORTED_KEY + pl.col("key").cast(pl.String)
    return _plain_events(events).with_columns(pl.col("event_id").fill_null(key)).drop("key")


def _plain_outfits(outfits: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    rows = outfits.with_columns(pl.col("pieces").str.json_decode(pl.List(pl.Int64))).explode("pieces")
    return rows.with_columns(item_id=ids[rows["pieces"]]).select(OUTFITS.names())


def _plain_turns(conversations: pl.DataFrame) -> pl.DataFrame:
    rows = [
        {"conversation_id": name, "turn": place, **turn}
        for name, turns in conversations.select("conversation_id", "turns").iter_rows()
        for place, turn in enumerate(json.loads(turns))
    ]
    return pl.DataFrame(rows, TURNS)


def _copy_photos(items: pl.DataFrame, home: Path, folder: Path) -> dict[str, str]:
    """A file is named by its item's id where every file system allows that and tells it from the others."""
    files: dict[str, str] = {}
    clashing = items["item_id"].str.to_lowercase().is_duplicated()
    for item_id, photo, clashes in items.select("item_id", "photo", clashes=clashing).drop_nulls().iter_rows():
        stem = item_id if re.fullmatch(r"\w[\w.-]{0,99}", item_id, re.ASCII) and not clashes else photo
        files[item_id] = stem + photo_suffix(photo_path(home, photo))
        folder.mkdir(exist_ok=True)
        shutil.copyfile(photo_path(home, photo), folder / files[item_id])
    return files
