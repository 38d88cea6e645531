"""Adding events to the store, and reading them back."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl
from sqlalchemy import Connection, bindparam, case, delete, func, or_, select, update

from modiste.events import NO_TIME, Log
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.frames import read_chunks, write_frame
from modiste.store.schema import events, items, shoppers

ANONYMOUS = -1
MOVES_AT_ONCE = 2_000

_LOG_COLUMNS = (
    events.c.item,
    events.c.kind,
    func.coalesce(events.c.timestamp, int(NO_TIME)).label("timestamp"),
    func.coalesce(events.c.position, int(NO_TIME)).label("position"),
    events.c.quantity,
)
_ALIASES = select(shoppers.c.number).where(
    or_(shoppers.c.number == bindparam("shopper"), shoppers.c.alias_of == bindparam("shopper"))
)
_HISTORY = select(*_LOG_COLUMNS).where(events.c.shopper.in_(_ALIASES))


def add_events(write: Write, rows: pl.DataFrame) -> Changes:
    """Store rows with the table's columns, and withdraw those that are marked `cancelled`."""
    new = rows.filter(~pl.col("cancelled")).select(events.columns.keys()).sort("shopper", "key")
    always_null = [column.name for column in new if column.null_count() == len(new)]
    added = write_frame(write.connection, events, new.drop(always_null))
    removed = 0
    for event in rows.filter("cancelled").iter_rows(named=True):
        names = ("shopper", "key") if event["event_id"] is None else ("event_id",)
        removed += write.connection.execute(delete(events).where(*(events.c[n] == event[n] for n in names))).rowcount
    return Changes(added, 0, len(new) - added, removed)


def move_events(write: Write, moves: Mapping[int, int]) -> None:
    """Hand each item's events to another item."""
    pairs = list(moves.items())
    for start in range(0, len(pairs), MOVES_AT_ONCE):
        some = dict(pairs[start : start + MOVES_AT_ONCE])
        write.connection.execute(
            update(events).where(events.c.item.in_(some)).values(item=case(some, value=events.c.item))
        )


def read_history(connection: Connection, shopper: int) -> Log:
    """The events of one shopper and their aliases, as shopper zero."""
    rows = connection.execute(_HISTORY, {"shopper": shopper}).all()
    return _log(np.zeros(len(rows)), np.array([tuple(row) for row in rows], np.int64).reshape(-1, 5).T)


def read_log(connection: Connection, known: pl.DataFrame) -> tuple[Log, int]:
    """Every event, and how many shoppers there are: the `known` ones, then one for each anonymous order."""
    order = case((events.c.shopper == ANONYMOUS, events.c.order_id)).label("order")
    rows = pl.concat(read_chunks(connection, select(events.c.shopper, order, *_LOG_COLUMNS)))
    goes_by = known.select(pl.coalesce("alias_of", "number")).to_series().to_numpy()
    numbers = rows["shopper"].to_numpy().copy()
    anonymous = numbers == ANONYMOUS
    numbers[~anonymous] = goes_by[numbers[~anonymous]]
    orders = rows["order"].filter(anonymous).rank("dense")
    lone = np.cumsum(orders.is_null().to_numpy()) + orders.drop_nulls().n_unique()  # not even in an order
    numbers[anonymous] = len(known) - 1 + np.where(orders.is_null(), lone, orders.fill_null(0))
    return _log(numbers, rows.drop("shopper", "order").to_numpy().T), max(len(known), numbers.max(initial=-1) + 1)


def _log(numbers: np.ndarray, columns: np.ndarray) -> Log:
    item, kind, timestamp, position, quantity = columns
    return Log(
        numbers.astype(np.int32),
        item.astype(np.int32),
        kind.astype(np.int8),
        timestamp.copy(),
        position.copy(),
        quantity.astype(np.int32),
    )


def read_named_events(connection: Connection, shopper: int | None = None) -> Iterator[pl.DataFrame]:
    """Events with ids in place of numbers: all of them, or one shopper's."""
    rest = (column for column in events.c if column.name not in ("shopper", "key", "item"))
    named = events.join(items, items.c.number == events.c.item).outerjoin(
        shoppers, shoppers.c.number == events.c.shopper
    )
    query = select(shoppers.c.user_id, items.c.item_id, *rest).select_from(named)
    if shopper is not None:
        query = query.where(events.c.shopper.in_(_ALIASES)).params(shopper=shopper)
    return read_chunks(connection, query)
