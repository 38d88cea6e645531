"""Sizes, stock and prices in memory."""

import math
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modiste.catalog import Item
from modiste.content import Mask, Numbers
from modiste.errors import UnknownItemError
from modiste.kernels import kernel
from modiste.live.catalog import Catalog, with_rows

Prices = NDArray[np.float64]


class Stock:
    """What can be bought from a catalog, as of one change. An SKU's number is its row."""

    def __init__(self, catalog: Catalog, rows: pl.DataFrame) -> None:
        self.catalog, self.rows = catalog, rows
        self.items: Numbers = rows["item"].to_numpy().astype(np.int32)
        self.in_stock: Mask = (rows["stock"].fill_null(1) > 0).to_numpy()

    def updated(self, catalog: Catalog, written: pl.DataFrame) -> "Stock":
        if not len(written) and catalog is self.catalog:
            return self
        stock = Stock(catalog, with_rows(self.rows, written) if len(written) else self.rows)
        # Most writes change counts and prices only, and leave these as they were.
        if len(stock.rows) == len(self.rows):
            before = self.rows.select("item", "size")[written["number"]]
            same = {
                "sizes": before["size"].equals(written["size"]),
                "_by_item": before["item"].equals(written["item"]) and len(catalog) == len(self.catalog),
            }
            vars(stock).update({name: vars(self)[name] for name in same if same[name] and name in vars(self)})
        return stock

    @cached_property
    def available(self) -> Mask:
        return self.catalog.shown & self._all_offers[0]

    @property
    def prices(self) -> Prices:
        return self._all_offers[1]

    @cached_property
    def sizes(self) -> tuple[list[str], Numbers]:
        """The distinct size labels, "" for none, and which of them each SKU has."""
        labels = self.rows["size"].fill_null("")
        return labels.unique().sort().to_list(), (labels.rank("dense") - 1).to_numpy().astype(np.int32)

    def offers(self, skus: Mask) -> tuple[Mask, Prices]:
        """The items that have one of these SKUs in stock, or no stock data at all, and each item's lowest price among
        those SKUs, else its own price, else NaN."""
        return _offers(self._by_item[0], self.items, self.in_stock & skus, *self._stated_prices)

    def item(self, number: int, price: float | None = None) -> Item:
        row = self.catalog.row(number)
        starts, order = self._by_item
        skus = order[starts[number] : starts[number + 1]].tolist()
        labels, codes = self.sizes
        price = float(self.prices[number]) if price is None else price
        return Item(
            **{name: row[name] for name in ("item_id", "title", "category", "brand", "colour", "link", "image")},
            price=None if math.isnan(price) else price,
            currency=row["currency"],
            sizes=tuple(filter(None, dict.fromkeys(labels[codes[sku]] for sku in skus if self.in_stock[sku]))),
            attributes={pair["name"]: pair["value"] for pair in row["attributes"]},
            handle=row["handle"],
        )

    def named(self, name: str) -> Numbers:
        """The items with this id, else this handle, else this SKU. Those on sale come first."""
        number = self.catalog.numbers.get(name)
        if number is not None and self.catalog.listed[number]:
            return np.array([number], np.int32)
        found = self.catalog.with_handle(name)
        if not len(found):
            found = np.unique(self.items[self.rows["sku"].eq_missing(name).to_numpy()])
        if not len(found) and number is not None:  # last, since an order may have named a SKU before its product came
            return np.array([number], np.int32)
        return found[np.argsort(~self.available[found], kind="stable")]

    def numbers(self, names: list[str]) -> Numbers:
        """One item for each name, which is an id, a handle or an SKU."""
        return np.array([self._first_named(name) for name in names], np.int32)

    def marked(self, names: list[str]) -> Mask:
        """Every item that these names stand for: all the colours under a handle."""
        numbers, marked = self.numbers(names), np.zeros(len(self.catalog), bool)
        marked[numbers] = True
        for name in {name for name, number in zip(names, numbers, strict=True) if self.catalog.ids[number] != name}:
            marked[self.named(name)] = True
        return marked

    def _first_named(self, name: str) -> int:
        if (number := self.catalog.numbers.get(name)) is not None and self.catalog.listed[number]:
            return number
        found = self.named(name)
        if not len(found):
            raise UnknownItemError(name)
        return int(found[0])

    @cached_property
    def _all_offers(self) -> tuple[Mask, Prices]:
        return self.offers(self.in_stock)

    @cached_property
    def _stated_prices(self) -> tuple[Prices, Prices]:
        """The SKUs' and the items' own."""
        return self.rows["price"].to_numpy(writable=True), self.catalog.frame["price"].to_numpy(writable=True)

    @cached_property
    def _by_item(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        order = np.argsort(self.items, kind="stable")
        return np.searchsorted(self.items[order], np.arange(len(self.catalog) + 1)), order


@kernel(nogil=True)
def _offers(
    starts: NDArray[np.intp], items: Numbers, chosen: Mask, sku_prices: Prices, own_prices: Prices
) -> tuple[Mask, Prices]:
    offered, lowest = starts[1:] == starts[:-1], np.full(len(own_prices), np.inf)
    for sku in range(len(items)):
        item = np.uint32(items[sku])
        price = own_prices[item] if np.isnan(sku_prices[sku]) else sku_prices[sku]
        offered[item] |= chosen[sku]
        lowest[item] = price if chosen[sku] & (price < lowest[item]) else lowest[item]
    for number in range(len(lowest)):
        lowest[number] = own_prices[number] if lowest[number] == np.inf else lowest[number]
    return offered, lowest
