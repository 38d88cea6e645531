"""Columns of text as small numbers, so that each distinct value is worked on once."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sqlalchemy import Connection

from modiste.events import NO_TIME
from modiste.store.event_keys import text_hashes
from modiste.store.events import ANONYMOUS
from modiste.store.shoppers import Shoppers

FEW_ROWS = 200  # below this, a dict is quicker than a call to polars
UNNUMBERED = -2


def has_values(rows: pl.DataFrame, name: str) -> bool:
    return name in rows.columns and rows[name].null_count() < len(rows)


class Coded(NamedTuple):
    """A column of text as its distinct values, and which of them each row has."""

    values: list[Any]
    codes: NDArray[np.integer]

    @classmethod
    def of(cls, rows: pl.DataFrame, *names: str) -> "Coded":
        """Each row's first value among these columns."""
        given = [name for name in names if has_values(rows, name)]
        if not given:
            return cls([None], np.zeros(len(rows), np.int8))
        texts = rows[given[0]] if len(given) == 1 else rows.select(pl.coalesce(given)).to_series()
        if len(texts) < FEW_ROWS:
            places: dict[str | None, int] = {}
            codes = np.array([places.setdefault(text, len(places)) for text in texts.to_list()])
            return cls(list(places), codes)
        values = texts.unique()
        return cls(values.to_list(), texts.replace_strict(values, np.arange(len(values))).to_numpy())

    def spread(self, per_value: Any) -> NDArray[np.int64]:
        return np.asarray(per_value, np.int64)[self.codes]

    def hashes(self) -> NDArray[np.int64]:
        return self.spread(text_hashes(self.values))


class ShopperCodes:
    """The shoppers that an import has met. A code is a place in `hashes` and `erased_at`, and holds for every batch."""

    def __init__(self, connection: Connection) -> None:
        self._shoppers = Shoppers(connection)
        self._given = pl.Series(dtype=pl.String)
        self._stored: list[str | None] = []
        self._numbers = np.zeros(0, np.int32)
        self.hashes = np.zeros(0, np.int64)
        self.erased_at = np.zeros(0, np.int64)  # or NO_TIME

    def codes(self, rows: pl.DataFrame) -> NDArray[np.integer]:
        count = len(self._stored)
        if not count:
            return self._add(Coded.of(rows, "user_id"))
        if "user_id" not in rows.columns:
            rows = rows.with_columns(user_id=pl.lit(None, pl.String))
        codes = rows["user_id"].replace_strict(self._given, np.arange(count), default=-1).to_numpy(writable=True)
        new = codes < 0
        if new.any():
            codes[new] = self._add(Coded.of(rows.select("user_id").filter(new), "user_id"))
        return codes

    def numbers(self, codes: NDArray[np.integer]) -> NDArray[np.int32]:
        """Only now is a shopper stored, so one whose rows were all left out never is."""
        new = np.unique(codes[self._numbers[codes] == UNNUMBERED])
        self._numbers[new] = self._shoppers.numbers([self._stored[code] for code in new.tolist()], ANONYMOUS)
        return self._numbers[codes]

    def _add(self, new: Coded) -> NDArray[np.integer]:
        first, stored = len(self._stored), self._shoppers.stored_ids(new.values)
        erased = self._shoppers.erased_at(stored)
        self._given.append(pl.Series(new.values, dtype=pl.String))
        self._stored += stored
        self._numbers = np.append(self._numbers, np.full(len(stored), UNNUMBERED, np.int32))
        self.hashes = np.append(self.hashes, text_hashes(stored))
        self.erased_at = np.append(self.erased_at, [erased.get(name or "", NO_TIME) for name in stored])
        return first + new.codes.astype(np.int64)
