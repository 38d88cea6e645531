"""A merchandiser's say over what is shown."""

import math

import numpy as np

from modiste.errors import BadValueError
from modiste.live import Live
from modiste.store.database import Database
from modiste.store.rules import NO_ITEM, Rule, RuleKind, put_rule, read_rules, remove_rules


class Merchandising:
    """Rules hold from the next answer on, with no training. A handle names all of its colours."""

    def __init__(self, database: Database, live: Live) -> None:
        self._database, self._live = database, live

    def pin(self, item: str, *, place: int = 1) -> None:
        """Show an item at this place in every recommendation that it qualifies for."""
        if not isinstance(place, int) or place < 1:
            raise BadValueError("place", "is a whole number, counted from 1.")
        self._put("pin", self._named(item)[:1], amount=place)

    def boost(self, item: str, *, factor: float = 2.0) -> None:
        """Multiply an item's odds of being chosen. A factor under 1 buries it."""
        if not 0 < factor < math.inf:
            raise BadValueError("factor", "must be above 0. To remove an item, block it.")
        self._put("boost", self._named(item), amount=factor)

    def block(self, item: str) -> None:
        """Never show an item."""
        self._put("block", self._named(item))

    def block_pair(self, item: str, other: str) -> None:
        """Never show two items as going together."""
        for second in self._named(other):
            self._put("block-pair", self._named(item), second)

    def clear(self, item: str) -> int:
        """Remove every rule about an item, and return how many there were."""
        numbers = self._named(item)
        with self._database.writing() as write:
            return remove_rules(write, numbers)

    def all(self) -> list[Rule]:
        with self._database.reading() as connection:
            return read_rules(connection)

    def _named(self, name: str) -> list[int]:
        return np.flatnonzero(self._live.state().stock.marked([name])).tolist()

    def _put(self, kind: RuleKind, items: list[int], other: int = NO_ITEM, amount: float | None = None) -> None:
        with self._database.writing() as write:
            for item in items:
                put_rule(write, kind, item, other, amount)
