"""Rows in and out of the database in bulk, past SQLAlchemy's per-row work."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, Dialect, Select, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite

Query = Select[*tuple[Any, ...]]

ROWS_AT_ONCE = 100_000
ROWS_IN_ONE_INSERT = 100
VALUES_IN_ONE_QUERY = 10_000
POLARS_TYPES: Mapping[type, pl.DataType] = {
    int: pl.Int64(),
    float: pl.Float64(),
    str: pl.String(),
    bytes: pl.Binary(),
    bool: pl.Boolean(),
}


def read_chunks(connection: Connection, query: Query, size: int = ROWS_AT_ONCE) -> Iterator[pl.DataFrame]:
    """The query's rows, as at least one frame."""
    schema = {name: POLARS_TYPES[column.type.python_type] for name, column in query.selected_columns.items()}
    with connection.execute(query) as result:
        assert result.cursor is not None
        while True:
            rows = result.cursor.fetchmany(size)
            yield pl.DataFrame(rows, schema, orient="row", strict=False)
            if len(rows) < size:
                return


def read_frame(connection: Connection, query: Query) -> pl.DataFrame:
    return pl.concat(read_chunks(connection, query), rechunk=True)


def read_where(
    connection: Connection, query: Query, column: ColumnElement[Any], values: Sequence[object]
) -> pl.DataFrame:
    """The query's rows whose `column` is one of `values`."""
    return pl.concat(read_frame(connection, query.where(column.in_(some))) for some in batches(values))


def among(column: ColumnElement[Any]) -> ColumnElement[bool]:
    """The condition of a query for `rows_among`. Such a query is built once, which is most of a small one's cost."""
    return column.in_(bindparam("values", expanding=True))


def rows_among(connection: Connection, query: Query, values: Sequence[object]) -> Iterator[Any]:
    for some in batches(values) if values else ():
        yield from connection.execute(query, {"values": some}).all()


def batches(values: Sequence[object]) -> Iterator[Sequence[object]]:
    """At least one batch, each within the databases' limits on parameters."""
    for start in range(0, max(len(values), 1), VALUES_IN_ONE_QUERY):
        yield values[start : start + VALUES_IN_ONE_QUERY]


def write_frame(connection: Connection, table: Table, rows: pl.DataFrame, *, overwrite: bool = False) -> int:
    """Insert rows, and say how many were written. One whose key is taken is skipped, or overwrites the other."""
    return sum(
        write_columns(connection, table, chunk.to_dict(as_series=False), overwrite=overwrite)
        for chunk in rows.iter_slices(ROWS_AT_ONCE)
    )


def write_columns(
    connection: Connection, table: Table, columns: Mapping[str, Sequence[object]], *, overwrite: bool = False
) -> int:
    """`write_frame` for lists. Many rows go in one statement, which halves the driver's work."""
    names = tuple(name for name in table.columns.keys() if name in columns)  # noqa: SIM118 (iterating gives columns)
    values: list[object] = [None] * sum(map(len, columns.values()))
    for place, name in enumerate(names):
        values[place :: len(names)] = columns[name]
    start, written = 0, 0
    for count in (ROWS_IN_ONE_INSERT, 1):
        step = count * len(names)
        if groups := [tuple(values[first : first + step]) for first in range(start, len(values) - step + 1, step)]:
            statement = _insert(connection.dialect, table, names, count, overwrite)
            written += connection.exec_driver_sql(statement, groups).rowcount
            start += step * len(groups)
    return written


@lru_cache(maxsize=256)
def _insert(dialect: Dialect, table: Table, names: tuple[str, ...], count: int, overwrite: bool) -> str:
    """With a parameter for each value, row after row, in the table's order of columns."""
    insert = {"sqlite": sqlite, "postgresql": postgresql}[dialect.name].insert(table)
    insert = insert.values([dict.fromkeys(names, 0)] * count)
    if overwrite:
        values = {name: insert.excluded[name] for name in names if not table.c[name].primary_key}
        insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    else:
        insert = insert.on_conflict_do_nothing()
    return str(insert.compile(dialect=dialect))
