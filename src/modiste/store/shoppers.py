"""Shoppers' ids: hashing emails, joining aliases and erasing."""

import hmac
import re
from collections.abc import Sequence

import polars as pl
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select, update

from modiste.store.database import Write
from modiste.store.frames import read_frame, write_frame
from modiste.store.numbering import Numbering
from modiste.store.schema import conversations, erasures, events, shoppers, state

HASHED_EMAIL = "email:"
EMAIL = r"^[^@\s]+@[^@\s]+$"

_NUMBER = select(func.coalesce(shoppers.c.alias_of, shoppers.c.number)).where(shoppers.c.user_id == bindparam("id"))


class Shoppers:
    """The shoppers table, as one transaction sees it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._numbering = Numbering(connection, shoppers.c.user_id, {})
        self._secret: bytes | None = None

    def stored_id(self, user_id: str) -> str:
        """The id as the store keeps it: an email becomes a keyed hash."""
        return HASHED_EMAIL + self._digest(user_id.lower()) if re.match(EMAIL, user_id) else user_id

    def stored_ids(self, user_ids: pl.Series) -> pl.Series:
        emails = user_ids.filter(user_ids.str.contains(EMAIL)).unique()
        return user_ids.replace({email: self.stored_id(email) for email in emails}) if len(emails) else user_ids

    def find(self, user_id: str) -> int | None:
        """The number that the shopper and all of their aliases go by."""
        return self._connection.scalar(_NUMBER, {"id": self.stored_id(user_id)})

    def numbers(self, stored_ids: pl.Series) -> pl.Series:
        """Each id's own number, with new shoppers added."""
        return self._numbering.numbers(stored_ids)

    def find_or_add(self, user_id: str) -> int:
        number = self.find(user_id)
        return int(self.numbers(pl.Series([self.stored_id(user_id)]))[0]) if number is None else number

    def erased_at(self, stored_ids: pl.Series) -> pl.Series:
        """When each of these was erased, or null."""
        times: dict[str, int] = dict(self._connection.execute(select(erasures)).all())
        distinct = stored_ids.drop_nulls().unique().to_list() if times else []
        erased = {name: times[digest] for name in distinct if (digest := self._digest(name)) in times}
        return stored_ids.replace_strict(erased, default=None, return_dtype=pl.Int64)

    def join(self, alias: str, user_id: str) -> None:
        """Make `alias`, with its history and its own aliases, another name of `user_id`."""
        joining, kept = self.find_or_add(alias), self.find_or_add(user_id)
        if joining != kept:
            self._connection.execute(update(shoppers).where(_goes_by(joining)).values(alias_of=kept))

    def erase(self, user_id: str, now: int) -> int:
        """Delete all that is known of a shopper, and say how many events that was.

        What stays is a keyed hash of each of their ids, by which a later import knows to skip their old events.
        """
        number = self.find(user_id)
        names = dict(aliases_of(self._connection, number)) if number is not None else {}
        digests = [self._digest(name) for name in {*names.values(), self.stored_id(user_id)}]
        tombstones = pl.DataFrame({"digest": digests}).with_columns(erased_at=pl.lit(now))
        write_frame(self._connection, erasures, tombstones, overwrite=True)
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
