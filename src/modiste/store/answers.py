"""How many answers of each kind were given, and what shoppers did with them.

An answer's id holds its day and its kind, so an event that quotes one can be counted with no record of the answer.
"""

import secrets
import threading
from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from sqlalchemy import Connection, func, insert, select, update

from modiste.store.database import Database
from modiste.store.events import COUNTS
from modiste.store.schema import answers, events
from modiste.store.times import DAY
from modiste.tables import EventKind, now

AnswerKind = Literal["recommend", "similar", "match", "outfits", "swap", "capsule", "styles", "chat", "browse"]


@dataclass(frozen=True)
class Outcome:
    """The events that quoted an answer of one kind."""

    kind: AnswerKind
    answers: int
    clicks: int
    likes: int
    carts: int
    purchases: int


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: Counter[tuple[int, str]] = Counter()
        self._counting = threading.Lock()

    def new_id(self, kind: AnswerKind) -> str:
        """The answer is counted in memory until the next `save`."""
        day = now() // DAY
        with self._counting:
            self._unsaved[day, kind] += 1
        return f"{kind}.{day}.{secrets.token_hex(8)}"

    def save(self) -> None:
        """If the write fails, the counts stay for the next."""
        with self._counting:
            unsaved = self._unsaved.copy()
        if not unsaved:
            return
        with self._database.writing() as write:
            for (day, kind), count in unsaved.items():
                stored = update(answers).where(answers.c.day == day, answers.c.kind == kind)
                if not write.connection.execute(stored.values(count=answers.c.count + count)).rowcount:
                    write.connection.execute(insert(answers).values(day=day, kind=kind, count=count))
        with self._counting:
            self._unsaved -= unsaved

    def outcomes(self, *, days: int = 30) -> list[Outcome]:
        """For the answers of the last `days`, today included."""
        today = now() // DAY
        with self._database.reading() as connection:
            return [self._outcome(connection, kind, today - days + 1, today) for kind in get_args(AnswerKind)]

    def _outcome(self, connection: Connection, kind: AnswerKind, first: int, last: int) -> Outcome:
        saved = select(func.sum(answers.c.count)).where(answers.c.kind == kind, answers.c.day >= first)
        with self._counting:
            unsaved = sum(count for (day, of), count in self._unsaved.items() if of == kind and day >= first)
        quoting = events.c.answer_id >= f"{kind}.{first}", events.c.answer_id < f"{kind}.{last + 1}"
        by_kind = select(events.c.kind, func.count()).where(*quoting, COUNTS).group_by(events.c.kind)
        done = Counter({event: count for event, count in connection.execute(by_kind)})  # noqa: C416 (a result has keys)
        counted = (EventKind.VIEW, EventKind.LIKE, EventKind.CART, EventKind.PURCHASE)
        return Outcome(kind, int(connection.scalar(saved) or 0) + unsaved, *(done[event] for event in counted))
