"""Merging sizes, stock and prices into the store, and reading them back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import Any

import polars as pl
from sqlalchemy import Connection, bindparam, select, update

from modiste.errors import BadValueError
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.frames import among, batches, read_frame, rows_among, write_columns
from modiste.store.numbering import next_number
from modiste.store.schema import skus

Row = dict[str, Any]

MAX_SKUS = 2_048  # of one item, as in Shopify. Each row is compared with all of its item's

_NAMES = skus.c.keys()
_OF_ITEMS = select(skus).where(among(skus.c.item)).order_by(skus.c.number)


class StockMerge:
    """The stock rows of one write. A row with no time is as of `now`. An older row never overwrites a newer one."""

    def __init__(self, write: Write, now: int) -> None:
        self._write, self._now = write, now
        self.named: set[int] = set()  # the numbers of the SKUs that rows have named
        self.current: set[int] = set()  # the items that had a row which was not too old
        self.stale = 0
        self.has_new_codes = False

    def apply(self, rows: Sequence[Row]) -> Changes:
        """Each row has `item` and any of the SKU's other columns.

        A `counted` row gives what is on the shelves, which does not sell out a SKU that keeps selling.
        """
        connection = self._write.connection
        stored = rows_among(connection, _OF_ITEMS, list({row["item"] for row in rows}))
        before = {sku[0]: dict(zip(_NAMES, sku, strict=True)) for sku in stored}
        by_item: dict[int, list[Row]] = defaultdict(list)
        for sku in before.values():
            by_item[sku["item"]].append(dict(sku))
        named: dict[int, Row] = {}
        number = next_number(connection, skus)
        for given in rows:
            row = {name: value for name, value in given.items() if value is not None or name in ("stock", "price")}
            stated, counted = row.pop("updated_at", None), row.pop("counted", False)
            if row.get("keeps_selling"):
                row.setdefault("stock", None)
            matches = _matching(by_item[row["item"]], row, named)
            if not matches:
                matches = [dict.fromkeys(_NAMES) | {"number": number, "updated_at": stated or self._now}]
                by_item[row["item"]] += matches
                number += 1
                if len(by_item[row["item"]]) > MAX_SKUS:
                    name = row.get("sku") or row.get("size")
                    cause = f"{name!r} takes its item over the limit of {MAX_SKUS:,} SKUs. Check the item ids."
                    raise BadValueError("stock", cause)
            for sku in matches:
                named[sku["number"]] = sku
                self._update(sku, row | {"stock": None} if counted and sku["keeps_selling"] else row, stated)

        written = [sku | {"change": self._write.change} for sku in named.values() if sku != before.get(sku["number"])]
        columns = {name: [sku[name] for sku in written] for name in _NAMES}
        write_columns(connection, skus, columns, overwrite=True)
        self.named.update(named)
        self.has_new_codes |= any(sku["sku"] != before.get(sku["number"], {}).get("sku") for sku in written)
        added = len(named.keys() - before.keys())
        return Changes(added, len(written) - added, len(named) - len(written))

    def sell_out_others(self, spared_items: Set[int], spared_codes: Set[str]) -> Changes:
        """Set the stock of every SKU that no row named to zero."""
        connection, sold_out = self._write.connection, {"stock": 0, "change": self._write.change}
        on_sale = select(skus.c.number, skus.c.item, skus.c.sku).where(skus.c.stock.is_distinct_from(0))
        gone = [
            number
            for number, item, code in connection.execute(on_sale)
            if number not in self.named and item not in spared_items and code not in spared_codes
        ]
        for some in batches(gone):
            connection.execute(update(skus).where(skus.c.number.in_(some)).values(**sold_out, updated_at=self._now))
        return Changes(removed=len(gone))

    def _update(self, sku: Row, row: Row, stated: int | None) -> None:
        differs = sku != sku | row
        if stated is not None and stated < sku["updated_at"]:
            self.stale += differs
            return
        self.current.add(row["item"])
        if stated is not None or differs:
            sku |= row | {"updated_at": self._now if stated is None else stated}


def _matching(stored: list[Row], row: Row, named: dict[int, Row]) -> list[Row]:
    """The SKUs that a row means: those with the code and size that it gives, so all of them if it gives neither."""
    keys = [key for key in ("sku", "size") if key in row]
    if same := [sku for sku in stored if all(sku[key] == row[key] for key in keys)]:
        return same
    # A stored SKU may be getting its first code or size. One that has neither stood for the whole item.
    unclaimed = (sku for sku in stored if sku["number"] not in named)
    return [sku for sku in unclaimed if all(sku[key] in (None, row[key]) for key in keys)][:1]


def clear_prices(write: Write, items: Sequence[int]) -> Changes:
    """Let these items' own prices stand for all of their sizes."""
    cleared = 0
    for some in batches(items) if items else ():
        priced = update(skus).where(skus.c.item.in_(some), skus.c.price.is_not(None))
        cleared += write.connection.execute(priced.values(price=None, change=write.change)).rowcount
    return Changes(changed=cleared)


def keep_prices(write: Write, prices: Mapping[int, float | None]) -> None:
    """Give each item's price to those of its sizes that have none of their own."""
    if kept := [{"owner": item, "price": price} for item, price in prices.items() if price is not None]:
        unpriced = update(skus).where(skus.c.item == bindparam("owner"), skus.c.price.is_(None))
        write.connection.execute(unpriced.values(change=write.change), kept)


def read_stock(connection: Connection, *, since: int = 0) -> pl.DataFrame:
    """The SKUs written after change `since`, by number."""
    return read_frame(connection, select(skus).where(skus.c.change > since)).sort("number")
