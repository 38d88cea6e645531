"""Giving ids their numbers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from sqlalchemy import Column, Connection, Table, func, select
from xxhash import xxh3_64_intdigest

from modiste.store.frames import Query, among, rows_among, write_columns


def next_number(connection: Connection, table: Table) -> int:
    return int(connection.execute(_next_number(table)).scalar_one())


@cache
def _next_number(table: Table) -> Query:
    return select(func.coalesce(func.max(table.c.number) + 1, 0))


@cache
def _numbers_of(ids: Column[str]) -> Query:
    return select(ids, ids.table.c.number).where(among(ids))


def shuffled(ids: Iterable[str]) -> list[str]:
    """An order that owes nothing to the file's or the alphabet's, so that neither can leak into a ranking."""
    return sorted(ids, key=lambda name: xxh3_64_intdigest(name.encode()))


class Numbering:
    """The numbers of one table's ids during one write."""

    def __init__(self, connection: Connection, ids: Column[str], new_row: Mapping[str, object]) -> None:
        self._connection, self._ids, self._new_row = connection, ids, new_row
        self._known: dict[str | None, int] = {}

    def numbers(self, ids: Sequence[str | None], default: int = -1) -> list[int]:
        """The number of each id, with a row added for every new one, and `default` for None."""
        known, table = self._known, self._ids.table
        unseen = sorted({name for name in ids if name not in known and name is not None})
        known.update(rows_among(self._connection, _numbers_of(self._ids), unseen))
        if new := shuffled(name for name in unseen if name not in known):
            first = next_number(self._connection, table)
            numbers = range(first, first + len(new))
            constants = {name: [value] * len(new) for name, value in self._new_row.items()}
            write_columns(self._connection, table, {self._ids.name: new, "number": numbers, **constants})
            known.update(zip(new, numbers, strict=True))
        return [known.get(name, default) for name in ids]
