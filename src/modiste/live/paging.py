"""Lists page by page, with no repeats or gaps whatever happens between the pages.

A cursor holds what was shown, and which items the shopper's history had at the first page. So nothing is stored, any
process can give the next page, and an item that the shopper looks at meanwhile does not drop out of the list.
"""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from modiste.answers import Answer, Pick
from modiste.content import Numbers
from modiste.errors import BadValueError
from modiste.events import Trail
from modiste.live.catalog import Catalog

MAX_DEPTH = 10_000  # items, over all the pages of one list


@dataclass(frozen=True)
class Page:
    picks: list[Pick]
    note: str | None = None
    next: str | None = None  # the cursor of the next page, if there is one
    total: int | None = None  # over all pages, where that is known


@dataclass(frozen=True)
class Cursor:
    shown: list[int] = field(default_factory=list)
    history: Numbers = field(default_factory=lambda: np.zeros(0, np.int32))

    @classmethod
    def read(cls, text: str | None) -> Self:
        if not text:
            return cls()
        try:
            numbers = np.frombuffer(base64.b64decode(text, b"-_", validate=True), "<i4")
            if not 0 < numbers[0] < min(len(numbers), MAX_DEPTH):
                raise ValueError
        except (ValueError, IndexError):
            raise BadValueError("cursor", "is not the `next` of a page. Leave it out to start again.") from None
        return cls(numbers[1 : numbers[0] + 1].tolist(), numbers[numbers[0] + 1 :])

    def __str__(self) -> str:
        numbers = np.concatenate([[len(self.shown)], self.shown, self.history]).astype("<i4")
        return base64.urlsafe_b64encode(numbers.tobytes()).decode()

    def trail_at_first(self, trail: Trail) -> Trail:
        if not self.shown:
            return trail
        known = np.isin(trail.items, self.history)
        return trail.take(known)

    def page(self, first: Callable[[int], Answer[Pick]], k: int, catalog: Catalog, trail: Trail) -> Page:
        """`first` gives the start of the list, at any length, and makes it from `trail`."""
        numbers, shown = catalog.numbers, set(self.shown)
        answer = first(len(shown) + k + 1)  # one more tells whether a page follows
        fresh = [pick for pick in answer if numbers[pick.item_id] not in shown]
        if len(fresh) <= k:
            return Page(fresh, None if shown else first(k).note)  # the note of a short list counts what was asked for
        after = Cursor(self.shown + [numbers[pick.item_id] for pick in fresh[:k]], trail.items)
        return Page(fresh[:k], None if shown else answer.note, str(after) if len(after.shown) < MAX_DEPTH else None)
