"""Merging items into the store, and reading them back."""

import json
from collections.abc import Mapping, Sequence

import polars as pl
from sqlalchemy import Connection, bindparam, select, update

from modiste.catalog import ATTRIBUTES
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.frames import among, batches, read_frame, read_where, rows_among, write_columns
from modiste.store.numbering import Numbering
from modiste.store.schema import items, skus
from modiste.tables import ITEMS

ITEMS_AT_ONCE = 20_000

_NAMES = items.c.keys()
_TITLES = select(items.c.item_id, items.c.title).where(among(items.c.item_id), items.c.title.is_not(None))
_NUMBERED = select(items).where(among(items.c.number))
_HANDLES = (
    select(items.c.handle)
    .join(skus, skus.c.item == items.c.number)
    .where(among(skus.c.sku), items.c.listed, items.c.handle.is_not(None))
)
_WITH_SKUS = (
    select(
        *items.c["item_id", "handle", "style_id", "audience", "departed"],
        *skus.c["sku", "size", "stock", "keeps_selling", "updated_at"],
    )
    .outerjoin(skus, skus.c.item == items.c.number)
    .where(items.c.listed)
)


def item_numbering(write: Write) -> Numbering:
    return Numbering(write.connection, items.c.item_id, {"listed": False, "departed": False, "change": write.change})


def merge_items(
    write: Write, rows: pl.DataFrame, numbers: Sequence[int], departed: Sequence[bool] | None, *, restate_prices: bool
) -> tuple[Changes, dict[int, float | None]]:
    """Set the columns that `rows` has and leave the others. Also returns the old prices of repriced items."""
    fields = [name for name in rows.columns if name in ITEMS]
    attributes = [name for name in rows.columns if name not in ITEMS]
    changes, old_prices = Changes(), {}
    for start in range(0, len(rows), ITEMS_AT_ONCE):
        some = numbers[start : start + ITEMS_AT_ONCE]
        before = {row[0]: dict(zip(_NAMES, row, strict=True)) for row in rows_among(write.connection, _NUMBERED, some)}
        after = dict(before)
        for place, row in enumerate(rows.slice(start, ITEMS_AT_ONCE).iter_rows(named=True), start):
            old = after[numbers[place]]
            new = after[numbers[place]] = old | {name: row[name] for name in fields} | {"listed": True}
            new["departed"] = departed[place] if departed else old["listed"] and old["departed"]
            if attributes:
                new["attributes"] = _merged(old["attributes"], {name: row[name] for name in attributes})
            if old["image"] is not None and old["image"] != new["image"]:
                new["photo"] = None  # it came from another address
            if old["listed"] and "price" in row and (restate_prices or old["price"] != new["price"]):
                old_prices[old["number"]] = old["price"]
        written = [item | {"change": write.change} for number, item in after.items() if item != before[number]]
        columns = {name: [item[name] for item in written] for name in _NAMES}
        write_columns(write.connection, items, columns, overwrite=True)
        added = sum(not item["listed"] for item in before.values())
        changes += Changes(added, len(written) - added, len(after) - len(written))
    return changes, old_prices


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


def name_unlisted(write: Write, titles: Mapping[int, str]) -> None:
    """Keep the names that order lines give to unknown items, to match them by when their products come."""
    if titles:
        untitled = update(items).where(items.c.number == bindparam("item"), ~items.c.listed, items.c.title.is_(None))
        named = [{"item": item, "title": title} for item, title in titles.items()]
        write.connection.execute(untitled.values(change=write.change), named)


def titles_of(connection: Connection, ids: Sequence[str]) -> dict[str, str]:
    return dict(rows_among(connection, _TITLES, ids))


def handles_with_skus(connection: Connection, codes: Sequence[str]) -> list[str]:
    return sorted({handle for (handle,) in rows_among(connection, _HANDLES, codes)})


def read_under_handles(connection: Connection, handles: Sequence[str]) -> pl.DataFrame:
    """The listed items with these handles, in a row for each of their SKUs, or one row if they have none."""
    return read_where(connection, _WITH_SKUS, items.c.handle, handles)


def read_unlisted(connection: Connection) -> Sequence[tuple[int, str, str | None]]:
    """The number, id and name of each item that only events, outfits or stock have named."""
    named = select(items.c.number, items.c.item_id, items.c.title)
    return connection.execute(named.where(~items.c.listed, ~items.c.departed)).all()


def read_items(connection: Connection, *, since: int = 0) -> pl.DataFrame:
    """The items written after change `since`, by number."""
    rows = read_frame(connection, select(items).where(items.c.change > since))
    return rows.with_columns(pl.col("attributes").fill_null("[]").str.json_decode(ATTRIBUTES)).sort("number")
