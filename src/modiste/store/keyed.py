"""Tables whose rows are replaced whole, by key: outfits, conversations, rules and vectors."""

import json
from collections.abc import Sequence

import numpy as np
import polars as pl
from sqlalchemy import Connection, Table, select

from modiste.content import Numbers
from modiste.store.changes import Changes
from modiste.store.frames import read_where, write_frame
from modiste.store.schema import outfits


def merge_rows(connection: Connection, table: Table, rows: pl.DataFrame) -> Changes:
    """Set the columns that `rows` has, in a table with a key of one column."""
    (key,) = table.primary_key
    rows = rows.unique(key.name, keep="last")
    stored = read_where(connection, select(*(table.c[name] for name in rows.columns)), key, rows[key.name].to_list())
    different = rows.cast(stored.schema).join(stored, on=rows.columns, how="anti", nulls_equal=True)
    write_frame(connection, table, different, overwrite=True)
    added = len(rows) - len(stored)
    return Changes(added, len(different) - added, len(rows) - len(different))


def read_outfits(connection: Connection, *, rejected: bool) -> Sequence[Numbers]:
    pieces = connection.scalars(select(outfits.c.pieces).where(outfits.c.rejected == rejected))
    return [np.array(numbers, np.int32) for numbers in sorted(map(json.loads, pieces))]
