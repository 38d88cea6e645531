"""The items in memory."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from modiste.catalog import CATALOG
from modiste.content import Mask, Numbers

ROWS_REMEMBERED = 8_000


class Catalog:
    """The items as of one change. An item's number is its row."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows
        self.frame = frame = rows.select(CATALOG.names())
        # Answers show the same items again and again, and a row of a frame is slow to read. Do not write to one.
        self.row = lru_cache(ROWS_REMEMBERED)(lambda number: frame.row(number, named=True))

    def __reduce__(self) -> tuple[type, tuple[pl.DataFrame]]:
        """So that it can travel to a cluster: what it remembers cannot."""
        return Catalog, (self.rows,)

    def __len__(self) -> int:
        return len(self.rows)

    def updated(self, written: pl.DataFrame) -> "Catalog":
        if not len(written):
            return self
        catalog = Catalog(with_rows(self.rows, written))
        if len(catalog) == len(self):  # an item keeps its id
            vars(catalog).update(ids=self.ids, numbers=self.numbers)
        return catalog

    @cached_property
    def ids(self) -> list[str]:
        return self.rows["item_id"].to_list()

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {item_id: number for number, item_id in enumerate(self.ids)}

    @cached_property
    def listed(self) -> Mask:
        """Items that only events have named count as listed in a shop that has no catalog."""
        listed = self.rows["listed"].to_numpy()
        return listed if listed.any() else ~listed

    @cached_property
    def shown(self) -> Mask:
        return self.listed & ~(self.rows["hidden"].fill_null(False) | self.rows["departed"]).to_numpy()

    @cached_property
    def styles(self) -> Numbers:
        """The lowest number among each item's colours."""
        return self._first_sharing("style_id")

    @cached_property
    def twins(self) -> Numbers:
        """The lowest number among the items that are one garment in one colour, where a feed lists each size apart."""
        return self._first_sharing("style_id", "colour")

    @cached_property
    def currency(self) -> str | None:
        """The one that most items are priced in."""
        return min(self.rows["currency"].drop_nulls().mode(), default=None)

    @cached_property
    def foreign(self) -> Numbers:
        """The items that are priced in another."""
        return np.flatnonzero((self.rows["currency"] != (self.currency or "")).fill_null(False)).astype(np.int32)

    def unlike(self, items: Numbers) -> Mask:
        """All but these items and their twins."""
        unlike = np.ones(len(self), bool)
        unlike[self.twins[items]] = False
        unlike[self._later_twins] = unlike[self.twins[self._later_twins]]
        return unlike

    def changed_since(self, change: int) -> Numbers:
        return np.flatnonzero(self.rows["change"].to_numpy() > change).astype(np.int32)

    def with_handle(self, handle: str) -> Numbers:
        return np.flatnonzero(self.rows["handle"].eq_missing(handle).to_numpy()).astype(np.int32)

    def in_categories(self, names: Iterable[str]) -> Mask:
        """A category such as "Women > Shoes" answers to its whole name and to each of its levels, in any case."""
        wanted = {name.strip().lower() for name in names}
        codes, levels = self._categories
        return np.array([not wanted.isdisjoint(names) for names in levels], bool)[codes]

    @cached_property
    def _categories(self) -> tuple[Numbers, list[set[str]]]:
        names = self.rows["category"].fill_null("").str.to_lowercase()
        levels = [{name, *map(str.strip, name.replace("|", ">").split(">"))} for name in names.unique().sort()]
        return (names.rank("dense") - 1).to_numpy().astype(np.int32), levels

    @cached_property
    def _later_twins(self) -> Numbers:
        return np.flatnonzero(self.twins != np.arange(len(self))).astype(np.int32)

    def _first_sharing(self, *columns: str) -> Numbers:
        number = pl.col("number")
        first = pl.when(pl.col("style_id").is_null()).then(number).otherwise(number.min().over(columns))
        return self.rows.select(first.cast(pl.Int32)).to_series().to_numpy(writable=True)


def with_rows(rows: pl.DataFrame, written: pl.DataFrame) -> pl.DataFrame:
    """Both are in order of `number`. Written rows take their number's place, or go on the end."""
    if rows.is_empty():
        return written
    numbers = written["number"].to_numpy()
    places = np.arange(max(len(rows), numbers[-1] + 1))
    places[numbers] = len(rows) + np.arange(len(written))
    if len(places) > len(rows):
        return pl.concat([rows, written])[places]
    # Most writes change a column or two, and the others need no copy.
    changed = [old.name for old in rows[numbers] if not old.equals(written[old.name])]
    return rows.with_columns(pl.concat([rows[changed], written[changed]])[places]) if changed else rows
