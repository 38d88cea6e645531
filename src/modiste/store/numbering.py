"""Giving ids their numbers."""

from collections.abc import Iterable, Mapping

import polars as pl
from sqlalchemy import Column, Connection, Table, func, select
from xxhash import xxh3_64_intdigest

from modiste.store.frames import read_where, write_frame


def next_number(connection: Connection, table: Table) -> int:
    return int(connection.scalar(select(func.coalesce(func.max(table.c.number) + 1, 0))) or 0)


def shuffled(ids: Iterable[str]) -> list[str]:
    """An order that owes nothing to the file's or the alphabet's, so that neither can leak into a ranking."""
    return sorted(ids, key=lambda name: xxh3_64_intdigest(name.encode()))


class Numbering:
    """The numbers of one table's ids during one write."""

    def __init__(self, connection: Connection, ids: Column[str], new_row: Mapping[str, object]) -> None:
        self._connection, self._ids, self._new_row = connection, ids, new_row
        self._known: dict[str, int] = {}

    def unknown(self, ids: Iterable[str]) -> list[str]:
        """Those of `ids` that have no number yet."""
        unseen = [name for name in ids if name not in self._known]
        query = select(self._ids, self._ids.table.c.number)
        self._known.update(read_where(self._connection, query, self._ids, unseen).iter_rows())
        return [name for name in unseen if name not in self._known]

    def numbers(self, ids: pl.Series) -> pl.Series:
        """The number of each id, with a row added for every new one."""
        distinct = ids.drop_nulls().unique().to_list()
        if new := shuffled(self.unknown(distinct)):
            first = next_number(self._connection, self._ids.table)
            numbers = range(first, first + len(new))
            rows = pl.DataFrame({self._ids.name: new, "number": numbers})
            constants = (pl.lit(value).alias(name) for name, value in self._new_row.items())
            write_frame(self._connection, self._ids.table, rows.with_columns(constants))
            self._known.update(zip(new, numbers, strict=True))
        return ids.replace_strict(
            distinct, [self._known[name] for name in distinct], default=None, return_dtype=pl.Int64
        )
