"""Merging items into the store, and reading them back."""

import json
from collections.abc import Sequence

import polars as pl
from sqlalchemy import Connection, select, update

from modiste.catalog import ATTRIBUTES
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.frames import batches, read_frame, read_where, write_frame
from modiste.store.numbering import Numbering
from modiste.store.schema import items
from modiste.tables import ITEMS

FIELDS = [name for name in ITEMS if name != "item_id"]


def item_numbering(write: Write) -> Numbering:
    return Numbering(write.connection, items.c.item_id, {"listed": False, "departed": False, "change": write.change})


def merge_items(write: Write, rows: pl.DataFrame, numbers: pl.Series) -> tuple[Changes, list[int]]:
    """Set the columns that `rows` has and leave the others. Also returns the stored items whose price changed."""
    rows = rows.with_columns(numbers.alias("\0number")).unique("\0number", keep="last").sort("\0number")
    before = read_where(write.connection, select(items), items.c.number, rows["\0number"].to_list()).sort("number")
    given = [rows[name] for name in FIELDS if name in rows.columns]
    after = before.with_columns(*given, listed=True, departed=False)
    if (attributes := rows.drop("\0number", *ITEMS, strict=False)).width:
        pairs = zip(before["attributes"], attributes.iter_rows(named=True), strict=True)
        after = after.with_columns(attributes=pl.Series([_merged(old, new) for old, new in pairs], dtype=pl.String))
    # A photo that came from another address is stale.
    moved = before["image"].is_not_null() & before["image"].ne_missing(after["image"])
    after = after.with_columns(photo=pl.when(~moved).then("photo"))

    differs = before.to_struct().ne_missing(after.to_struct())
    write_frame(write.connection, items, after.filter(differs).with_columns(change=write.change), overwrite=True)
    added, written = int((~before["listed"]).sum()), int(differs.sum())
    repriced = before.filter(before["listed"] & before["price"].ne_missing(after["price"]))["number"].to_list()
    return Changes(added, written - added, len(after) - written), repriced


def _merged(stored: str | None, given: dict[str, str | None]) -> str | None:
    values = {pair["name"]: pair["value"] for pair in json.loads(stored or "[]")} | given
    pairs = [{"name": name, "value": value} for name, value in sorted(values.items()) if value is not None]
    return json.dumps(pairs, ensure_ascii=False) if pairs else None


def set_fields(write: Write, numbers: Sequence[int], **values: object) -> None:
    for some in batches(numbers):
        write.connection.execute(update(items).where(items.c.number.in_(some)).values(**values, change=write.change))


def mark_departed(write: Write, staying: set[int]) -> Changes:
    """Take every other listed item off sale. Its history stays, and a later feed can bring it back."""
    on_sale = write.connection.scalars(select(items.c.number).where(items.c.listed, ~items.c.departed))
    departed = [number for number in on_sale if number not in staying]
    set_fields(write, departed, departed=True)
    return Changes(removed=len(departed))


def listed_among(connection: Connection, ids: Sequence[str]) -> list[str]:
    return read_where(connection, select(items.c.item_id).where(items.c.listed), items.c.item_id, ids)[
        "item_id"
    ].to_list()


def read_items(connection: Connection, *, since: int = 0) -> pl.DataFrame:
    """The items written after change `since`, by number."""
    rows = read_frame(connection, select(items).where(items.c.change > since))
    return rows.with_columns(pl.col("attributes").fill_null("[]").str.json_decode(ATTRIBUTES)).sort("number")
