"""Rows in and out of the database in bulk, past SQLAlchemy's per-row work."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, Select, Table
from sqlalchemy.dialects import postgresql, sqlite

Query = Select[*tuple[Any, ...]]

ROWS_AT_ONCE = 100_000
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


def batches(values: Sequence[object]) -> Iterator[Sequence[object]]:
    """At least one batch, each within the databases' limits on parameters."""
    for start in range(0, max(len(values), 1), VALUES_IN_ONE_QUERY):
        yield values[start : start + VALUES_IN_ONE_QUERY]


def write_frame(connection: Connection, table: Table, rows: pl.DataFrame, *, overwrite: bool = False) -> int:
    """Insert rows, and say how many were written. One whose key is taken is skipped, or overwrites the other."""
    if rows.is_empty():
        return 0
    insert = {"sqlite": sqlite, "postgresql": postgresql}[connection.dialect.name].insert(table)
    if overwrite:
        values = {name: insert.excluded[name] for name in rows.columns if not table.c[name].primary_key}
        insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    else:
        insert = insert.on_conflict_do_nothing()
    statement = insert.compile(connection, column_keys=rows.columns, for_executemany=True)
    chunks = rows.select(statement.positiontup).iter_slices(ROWS_AT_ONCE)
    return sum(connection.exec_driver_sql(str(statement), chunk.rows()).rowcount for chunk in chunks)
