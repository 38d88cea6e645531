"""Shoppers' ids: hashing emails, joining aliases and erasing."""

import hmac
import re
import secrets
from collections.abc import Iterable, Sequence

import polars as pl
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select, update

from modiste.errors import BadValueError
from modiste.store.database import LEAVE_NO_TRACE, Write
from modiste.store.frames import among, read_frame, rows_among, write_columns
from modiste.store.numbering import Numbering
from modiste.store.schema import conversations, erasures, events, shoppers, state
from modiste.store.shopify import Records

HASHED_EMAIL = "email:"
EMAIL = re.compile(r"[^\s<,;@]+@[^\s>,;@]+")

_NUMBER = select(func.coalesce(shoppers.c.alias_of, shoppers.c.number)).where(shoppers.c.user_id == bindparam("id"))
_ANY_ERASURE = select(erasures.c.digest).limit(1)
_ERASURES = select(erasures).where(among(erasures.c.digest))


class Shoppers:
    """The shoppers table, as one transaction sees it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._numbering = Numbering(connection, shoppers.c.user_id, {})
        self._secret: bytes | None = None

    def stored_id(self, user_id: str) -> str:
        """The id as the store keeps it: one that holds an email, even as `Name <address>`, is a keyed hash."""
        if not isinstance(user_id, str | int) or not (text := str(user_id).replace("\0", "").strip()):
            raise BadValueError("user", f"{user_id!r} is not an id. Give a shopper's id or email, as text.")
        text = text.encode(errors="replace").decode()
        email = EMAIL.search(text[-1000:]) if "@" in text else None
        return HASHED_EMAIL + self._digest(email[0].lower()) if email else text

    def stored_ids(self, user_ids: Iterable[str | None]) -> list[str | None]:
        """For ids that a reader has checked."""
        return [self.stored_id(user_id) if user_id and "@" in user_id else user_id for user_id in user_ids]

    def find(self, user_id: str) -> int | None:
        """The number that the shopper and all of their aliases go by."""
        return self._connection.scalar(_NUMBER, {"id": self.stored_id(user_id)})

    def numbers(self, stored_ids: Sequence[str | None], default: int = -1) -> list[int]:
        """Each id's own number, with new shoppers added."""
        return self._numbering.numbers(stored_ids, default)

    def find_or_add(self, user_id: str) -> int:
        number = self.find(user_id)
        return self.numbers([self.stored_id(user_id)])[0] if number is None else number

    def erased_at(self, stored_ids: Iterable[str | None]) -> dict[str, int]:
        """Those of these shoppers who were erased, and when."""
        if self._connection.scalar(_ANY_ERASURE) is None:
            return {}
        names = {self._digest(name): name for name in stored_ids if name is not None}
        return {names[digest]: time for digest, time in rows_among(self._connection, _ERASURES, list(names))}

    def join(self, alias: str, user_id: str) -> None:
        """Make `alias`, with its history and its own aliases, another name of `user_id`.

        An alias of another shopper leaves them: two people who sign in on one browser do not become one.
        """
        kept, (joining,) = self.find_or_add(user_id), self.numbers([self.stored_id(alias)])
        if joining != kept:
            self._connection.execute(update(shoppers).where(_goes_by(joining)).values(alias_of=kept))

    def unite(self, user_ids: Iterable[str]) -> None:
        """Make one shopper of all who go by these ids. The one known longest keeps their number."""
        kept, *others = sorted({self.find_or_add(user_id) for user_id in user_ids})
        for other in others:
            self._connection.execute(update(shoppers).where(_goes_by(other)).values(alias_of=kept))

    def hand_over(self, visitor: str, user_id: str) -> None:
        """Join a visitor to `user_id` under a name that nobody knows, so that `visitor` no longer leads to them."""
        self.join(visitor, user_id)
        named = update(shoppers).where(shoppers.c.user_id == self.stored_id(visitor), shoppers.c.alias_of.is_not(None))
        self._connection.execute(named.values(user_id=f"joined:{secrets.token_hex(16)}"))

    def erase(self, user_id: str, now: int) -> int:
        """Delete all that is known of a shopper, and say how many events that was.

        What stays is a keyed hash of each of their ids, by which a later import knows to skip their old events.
        """
        number = self.find(user_id)
        names = dict(aliases_of(self._connection, number)) if number is not None else {}
        digests = [self._digest(name) for name in {*names.values(), self.stored_id(user_id)}]
        # A time with no zone, or from a fast clock, may lie ahead of ours.
        last = self._connection.scalar(select(func.max(events.c.timestamp)).where(events.c.shopper.in_(names)))
        tombstones = {"digest": digests, "erased_at": [max(now, last or now)] * len(digests)}
        write_columns(self._connection, erasures, tombstones, overwrite=True)  # type: ignore[arg-type]
        self._connection.info[LEAVE_NO_TRACE] = True
        Records(self._connection).forget(list(names.values()))
        self._connection.execute(delete(conversations).where(conversations.c.shopper.in_(names)))
        self._connection.execute(
            update(shoppers).where(shoppers.c.number.in_(names)).values(user_id=None, alias_of=None)
        )
        return self._connection.execute(delete(events).where(events.c.shopper.in_(names))).rowcount

    def _digest(self, text: str) -> str:
        if self._secret is None:
            self._secret = read_secret(self._connection).encode()
        return hmac.digest(self._secret, text.encode(), "sha256")[:16].hex()


def _goes_by(number: int) -> ColumnElement[bool]:
    return or_(shoppers.c.number == number, shoppers.c.alias_of == number)


def aliases_of(connection: Connection, number: int) -> Sequence[tuple[int, str]]:
    return connection.execute(select(shoppers.c.number, shoppers.c.user_id).where(_goes_by(number))).all()


def read_shoppers(connection: Connection) -> pl.DataFrame:
    return read_frame(connection, select(shoppers).order_by(shoppers.c.number))


def read_secret(connection: Connection) -> str:
    return str(connection.scalar(select(state.c.secret)))


def set_secret(write: Write, secret: str) -> None:
    write.connection.execute(update(state).values(secret=secret))
