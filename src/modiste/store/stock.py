"""Merging sizes, stock and prices into the store, and reading them back."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl
from sqlalchemy import Connection, select, update

from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.frames import batches, read_frame, read_where, write_frame
from modiste.store.numbering import next_number
from modiste.store.schema import skus

Row = dict[str, Any]


def merge_stock(write: Write, rows: pl.DataFrame, now: int) -> tuple[Changes, set[int]]:
    """Apply rows of `item` and any of the SKU's columns, and return the numbers of the SKUs that they name.

    A row with no time is as of `now`. An older update never overwrites a newer one.
    """
    stored = read_where(write.connection, select(skus), skus.c.item, rows["item"].unique().to_list())
    by_item: dict[int, list[Row]] = defaultdict(list)
    for sku in stored.iter_rows(named=True):
        by_item[sku["item"]].append(sku)
    before = {sku["number"]: sku for sku in stored.iter_rows(named=True)}
    named: dict[int, Row] = {}
    number = next_number(write.connection, skus)

    for row in rows.iter_rows(named=True):
        stated = row.pop("updated_at", None)
        row = {name: value for name, value in row.items() if value is not None or name in ("stock", "price")}
        matches = _matching(by_item[row["item"]], row, named)
        if not matches:
            matches = [dict.fromkeys(stored.columns) | {"number": number, "updated_at": stated or now}]
            by_item[row["item"]] += matches
            number += 1
        for sku in matches:
            named[sku["number"]] = sku
            if stated is not None and stated >= sku["updated_at"]:
                sku |= row | {"updated_at": stated}
            elif stated is None and sku != sku | row:
                sku |= row | {"updated_at": now}

    written = [sku | {"change": write.change} for sku in named.values() if sku != before.get(sku["number"])]
    write_frame(write.connection, skus, pl.DataFrame(written, stored.schema), overwrite=True)
    added = len(named.keys() - before.keys())
    return Changes(added, len(written) - added, len(named) - len(written)), set(named)


def _matching(stored: list[Row], row: Row, named: dict[int, Row]) -> list[Row]:
    """The SKUs that a row means: those with the code and size that it gives, so all of them if it gives neither."""
    keys = [key for key in ("sku", "size") if key in row]
    if same := [sku for sku in stored if all(sku[key] == row[key] for key in keys)]:
        return same
    # A stored SKU may be getting its first code or size. One that has neither stood for the whole item.
    unclaimed = (sku for sku in stored if sku["number"] not in named)
    return [sku for sku in unclaimed if all(sku[key] in (None, row[key]) for key in keys)][:1]


def sell_out_others(write: Write, staying: set[int], now: int) -> Changes:
    """Set the stock of every other SKU to zero."""
    on_sale = write.connection.scalars(select(skus.c.number).where(skus.c.stock.is_distinct_from(0)))
    gone = [number for number in on_sale if number not in staying]
    for some in batches(gone):
        sold_out = update(skus).where(skus.c.number.in_(some)).values(stock=0, updated_at=now, change=write.change)
        write.connection.execute(sold_out)
    return Changes(removed=len(gone))


def clear_prices(write: Write, items: Sequence[int]) -> None:
    """Let these items' own prices stand for all of their sizes."""
    for some in batches(items):
        write.connection.execute(update(skus).where(skus.c.item.in_(some)).values(price=None, change=write.change))


def read_stock(connection: Connection, *, since: int = 0) -> pl.DataFrame:
    """The SKUs written after change `since`, by number."""
    return read_frame(connection, select(skus).where(skus.c.change > since)).sort("number")
