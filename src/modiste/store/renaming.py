"""Handing all that belongs to an item on to another."""

from collections.abc import Mapping

from sqlalchemy import Column, delete, select

from modiste.store.database import Write
from modiste.store.events import move_events
from modiste.store.frames import read_frame, read_where, write_columns, write_frame
from modiste.store.items import item_numbering, set_fields
from modiste.store.keyed import move_pieces
from modiste.store.schema import item_vectors, items, rules, skus
from modiste.store.stock import StockMerge
from modiste.tables import now


def hand_over(write: Write, moves: Mapping[int, int]) -> None:
    """Give each item's events, places in outfits, rules and vector to another, and take it out of the catalog."""
    move_events(write, moves)
    move_pieces(write.connection, moves)
    for column in (rules.c.item, rules.c.other, item_vectors.c.item):
        _move_rows(write, column, moves)
    set_fields(write, list(moves), listed=False, departed=True)


def rename_items(write: Write, renames: Mapping[str, str], handle: str) -> None:
    """An item keeps its id, so another takes its place under `handle`, with its fields, photo and sizes."""
    if not renames:
        return
    connection, numbering = write.connection, item_numbering(write)
    moves = dict(zip(numbering.numbers(list(renames)), numbering.numbers(list(renames.values())), strict=True))
    for old, new in moves.items():
        was, stands = (connection.execute(select(items).where(items.c.number == n)).one()._asdict() for n in (old, new))
        own = {name: value for name, value in stands.items() if value is not None} if stands["listed"] else {}
        row = was | own | {"number": new, "item_id": stands["item_id"], "handle": handle, "change": write.change}
        if row["image"] != was["image"]:
            row["photo"] = stands["photo"]
        write_columns(connection, items, {name: [value] for name, value in row.items()}, overwrite=True)
        sizes = read_frame(connection, select(skus).where(skus.c.item == old).order_by(skus.c.number))
        StockMerge(write, now()).apply([size | {"item": new} for size in sizes.drop("number", "change").to_dicts()])
    hand_over(write, moves)


def _move_rows(write: Write, column: Column[int], moves: Mapping[int, int]) -> None:
    """A row that the other item has already stays as it is."""
    moving = read_where(write.connection, select(column.table), column, list(moves))
    if len(moving):
        write.connection.execute(delete(column.table).where(column.in_(moving[column.name].to_list())))
        write_frame(write.connection, column.table, moving.with_columns(moving[column.name].replace(moves)))
