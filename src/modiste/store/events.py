"""Adding events to the store, and reading them back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl
from sqlalchemy import Connection, bindparam, case, delete, func, or_, select, update

from modiste.events import NO_TIME, Log
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.frames import ROWS_AT_ONCE, batches, read_chunks, write_frame
from modiste.store.schema import events, items, shoppers
from modiste.tables import EventKind

ANONYMOUS = -1
WITHDRAWN = 0  # the quantity of a cancelled event, whose row stays so that an older export cannot bring it back
MAX_QUANTITY = 2**31 - 1
BYTES_SORTED_AT_ONCE = 500_000_000
ROWS_FETCHED_AT_ONCE = 5_000
MOVES_AT_ONCE = 2_000
COUNTS = events.c.quantity != WITHDRAWN

_LOG_ROW = np.dtype("i4, i4, i1, i8, i8, i4")  # the fields of a Log
_LOG_COLUMNS = (
    events.c.item,
    events.c.kind,
    func.coalesce(events.c.timestamp, int(NO_TIME)),
    func.coalesce(events.c.position, int(NO_TIME)),
    events.c.quantity,
)
_ALIASES = select(shoppers.c.number).where(
    or_(shoppers.c.number == bindparam("shopper"), shoppers.c.alias_of == bindparam("shopper"))
)
_HISTORY = select(*_LOG_COLUMNS).where(events.c.shopper.in_(_ALIASES), COUNTS)


def add_events(write: Write, frames: Iterable[pl.DataFrame]) -> Changes:
    """Store rows with the table's columns. A withdrawn one takes the place of the event that it names."""
    changes, held = Changes(), []
    for rows in filter(len, frames):
        if (withdrawn := rows["quantity"].to_numpy() == WITHDRAWN).any():
            changes += _withdraw(write, rows.filter(withdrawn))
            rows = rows.filter(~withdrawn)
        held.append(rows)
        if sum(frame.estimated_size() for frame in held) > BYTES_SORTED_AT_ONCE:
            changes += _insert(write, held)
    return changes + _insert(write, held) if held else changes


def _insert(write: Write, held: list[pl.DataFrame]) -> Changes:
    """Empties `held` into the table, in the table's own order, so that each of its pages is written once."""
    rows = pl.concat(held, how="diagonal")
    held.clear()
    order = np.argsort((rows["shopper"].to_numpy().astype(np.int64) << 32) + (rows["key"].to_numpy() >> 32))
    chunks = (order[start : start + ROWS_AT_ONCE] for start in range(0, len(order), ROWS_AT_ONCE))
    added = sum(write_frame(write.connection, events, rows[chunk]) for chunk in chunks)
    return Changes(added, unchanged=len(rows) - added)


def _withdraw(write: Write, rows: pl.DataFrame) -> Changes:
    removed = write_frame(write.connection, events, rows)
    for event in rows.iter_rows(named=True):
        same = (
            events.c[name] == event[name] for name in (["event_id"] if event.get("event_id") else ["shopper", "key"])
        )
        removed += write.connection.execute(update(events).where(*same, COUNTS).values(quantity=WITHDRAWN)).rowcount
    return Changes(removed=removed, unchanged=len(rows) - removed)


def drop_events(write: Write, event_ids: Sequence[str]) -> None:
    """Make room for a later word on these events. A withdrawn purchase is final, and stays."""
    open_to_change = COUNTS | (events.c.kind != int(EventKind.PURCHASE))
    for some in batches(event_ids):
        write.connection.execute(delete(events).where(events.c.event_id.in_(some), open_to_change))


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
    rows = np.array([(0, *row) for row in connection.execute(_HISTORY, {"shopper": shopper})], _LOG_ROW)
    return Log(*(rows[name].copy() for name in _LOG_ROW.names or ()))


def read_log(connection: Connection, known: pl.DataFrame) -> tuple[Log, int]:
    """Every event, and how many shoppers there are: the `known` ones, then one for each anonymous order."""
    count = connection.execute(select(func.count()).select_from(events).where(COUNTS)).scalar_one()
    columns = {name: np.empty(count, _LOG_ROW[name]) for name in _LOG_ROW.names or ()}
    order = len(known) - 1 + func.dense_rank().over(order_by=events.c.order_id)
    filled = 0
    for shopper, whose in ((events.c.shopper, events.c.shopper > ANONYMOUS), (order, events.c.shopper == ANONYMOUS)):
        with connection.execute(select(shopper, *_LOG_COLUMNS).where(whose, COUNTS)) as result:
            assert result.cursor is not None
            while len(rows := np.array(result.cursor.fetchmany(ROWS_FETCHED_AT_ONCE), _LOG_ROW)):
                for name, column in columns.items():
                    column[filled : filled + len(rows)] = rows[name]
                filled += len(rows)
    log = Log(*columns.values())
    goes_by = np.arange(max(len(known), log.shoppers.max(initial=-1) + 1), dtype=np.int32)
    goes_by[: len(known)] = known.select(pl.coalesce("alias_of", "number")).to_series().to_numpy()
    log.shoppers[:] = goes_by[log.shoppers]
    return log, len(goes_by)


def read_named_events(connection: Connection, shopper: int | None = None) -> Iterator[pl.DataFrame]:
    """Events with ids in place of numbers, withdrawn ones too: all of them, or one shopper's."""
    rest = (column for column in events.c if column.name not in ("shopper", "item"))
    named = events.join(items, items.c.number == events.c.item).outerjoin(
        shoppers, shoppers.c.number == events.c.shopper
    )
    item_name = case((~items.c.listed, items.c.title)).label("item_name")  # to be matched by, some day
    query = select(shoppers.c.user_id, items.c.item_id, item_name, *rest).select_from(named)
    if shopper is not None:
        query = query.where(events.c.shopper.in_(_ALIASES)).params(shopper=shopper)
    return read_chunks(connection, query)
