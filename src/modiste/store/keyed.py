"""Tables whose rows are replaced whole, by key: outfits, conversations, rules and vectors."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from sqlalchemy import Connection, Table, select, update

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


def move_pieces(connection: Connection, moves: Mapping[int, int]) -> None:
    """Put other items in these items' places in every outfit."""
    for outfit_id, stored in connection.execute(select(outfits.c.outfit_id, outfits.c.pieces)).all():
        pieces = json.loads(stored)
        if not moves.keys().isdisjoint(pieces):
            moved = json.dumps(sorted({moves.get(piece, piece) for piece in pieces}), separators=(",", ":"))
            connection.execute(update(outfits).where(outfits.c.outfit_id == outfit_id).values(pieces=moved))


def read_outfits(connection: Connection, *, rejected: bool) -> Sequence[Numbers]:
    pieces = connection.scalars(select(outfits.c.pieces).where(outfits.c.rejected == rejected))
    return [np.array(numbers, np.int32) for numbers in sorted(map(json.loads, pieces))]
