"""Keeping up with the store."""

import json
import threading
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, func, select

from modiste.events import NO_TRAIL, Trail, trails_of
from modiste.live.catalog import Catalog
from modiste.live.rules import Rules
from modiste.live.stock import Stock
from modiste.store.database import Database
from modiste.store.events import read_history
from modiste.store.items import read_items
from modiste.store.schema import items, rules, skus, state
from modiste.store.shoppers import Shoppers
from modiste.store.stock import read_stock

_STATE = select(state.c.change, state.c.model, state.c.settings)
_LAST_WRITTEN = select(*(select(func.max(table.c.change)).scalar_subquery() for table in (items, skus)))
_RULES = select(rules)


@dataclass(frozen=True)
class State:
    """The shop as of one change. It never changes, so a request can hold it with no lock.

    A write that leaves all of this as it was, such as an event, makes no new state, so what is cached on one lasts.
    """

    change: int
    model: int | None
    settings: dict[str, Any]
    stock: Stock
    rules: Rules

    @property
    def catalog(self) -> Catalog:
        return self.stock.catalog


class Live:
    """Reads only what was written since it last looked, whichever process wrote it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._state: State | None = None
        self._seen = -1  # the last change that the state is known to hold for
        self._catching_up = threading.Lock()

    def state(self) -> State:
        with self._database.reading() as connection:
            return self.state_in(connection)

    def state_and_trail(self, user: str | None) -> tuple[State, int | None, Trail]:
        """With the shopper's number and trail.

        Histories stay in the store, where one is a single short read: a process starts without loading them, and its
        memory does not grow with them.
        """
        with self._database.reading() as connection:
            current = self.state_in(connection)
            shopper = None if user is None else Shoppers(connection).find(user)
            trail = NO_TRAIL if shopper is None else trails_of(read_history(connection, shopper), 1).of(0)
        return current, shopper, trail

    def state_in(self, connection: Connection) -> State:
        """A state at least as new as what the connection sees."""
        change, model, settings = connection.execute(_STATE).one()
        if self._seen < change:
            with self._catching_up:
                if self._seen < change:
                    said = Rules.of(connection.execute(_RULES))
                    new = State(change, model, json.loads(settings), self._stock(connection), said)
                    if self._state is None or new != replace(self._state, change=change):
                        self._state = new
                    self._seen = change
        assert self._state is not None
        return self._state

    def _stock(self, connection: Connection) -> Stock:
        if self._state is None:
            return Stock(Catalog(read_items(connection)), read_stock(connection))
        since, stock, catalog = self._seen, self._state.stock, self._state.catalog
        items_written, skus_written = ((last or 0) > since for last in connection.execute(_LAST_WRITTEN).one())
        if items_written:
            catalog = catalog.updated(read_items(connection, since=since))
        return stock.updated(catalog, read_stock(connection, since=since)) if items_written or skus_written else stock
