"""What opens the HTTP service: keys, one-time sign-in links and browser sessions. Only their hashes are stored.

A publishable key is a kind of its own, so that nothing which looks for a secret key can find one.
"""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from pydantic import HttpUrl
from sqlalchemy import bindparam, delete, insert, or_, select, update

from modiste.errors import BadValueError
from modiste.store.database import Database, Write
from modiste.store.schema import keys
from modiste.store.times import SECOND, moment
from modiste.tables import now

Role = Literal["ask", "admin", "publishable"]
Kind = Literal["key", "publishable", "link", "session"]

LINK_SECONDS = 3_600
SESSION_SECONDS = 7 * 86_400
MAX_NAME_LENGTH = 100
MAX_ORIGINS = 100
PUBLISHABLE_PREFIX = "modiste_publishable_"

_IS_A_KEY = keys.c.kind.in_(("key", "publishable"))
_VALID = select(keys.c.key_id, keys.c.role, keys.c.origins, keys.c.signing_secret).where(
    keys.c.digest == bindparam("hash"),
    keys.c.kind == bindparam("wanted"),
    or_(keys.c.ends_at.is_(None), keys.c.ends_at > bindparam("now")),
)


@dataclass(frozen=True)
class Caller:
    key_id: str
    role: Role


@dataclass(frozen=True)
class PageCaller(Caller):
    origins: frozenset[str]
    signing_secret: str = field(repr=False)


@dataclass(frozen=True)
class Key:
    key_id: str
    role: Role
    name: str
    created_at: datetime
    revoked: bool
    origins: list[str]


@dataclass(frozen=True)
class NewKey:
    key_id: str
    role: Role
    key: str  # shown this once
    signing_secret: str | None = None  # of a publishable key, and never for a page


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, role: Role, *, name: str = "", origins: Sequence[str] = ()) -> NewKey:
        if role not in get_args(Role):
            raise BadValueError("role", "is ask, admin or publishable.")
        if (role == "publishable") != bool(origins) or len(origins) > MAX_ORIGINS:
            raise BadValueError("origins", f"give 1 to {MAX_ORIGINS} for a publishable key, and none for any other.")
        listed = " ".join(dict.fromkeys(map(_origin, [origins] if isinstance(origins, str) else origins)))
        if len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise BadValueError("name", f"is one line of at most {MAX_NAME_LENGTH} characters.")
        self._database.require()
        with self._database.writing() as write:
            return _new_key(write, role, name, listed)

    def create_first(self) -> list[NewKey]:
        """A key of each secret role, if the shop has never had one."""
        if self._database.exists() and any(not key.origins for key in self.all()):  # with no wait for an import
            return []
        with self._database.writing() as write:
            if write.connection.scalar(select(keys.c.key_id).where(keys.c.kind == "key").limit(1)):
                return []
            return [_new_key(write, role, "first start") for role in ("ask", "admin")]

    def all(self) -> list[Key]:
        with self._database.reading() as connection:
            rows = connection.execute(select(keys).where(_IS_A_KEY).order_by(keys.c.created_at)).all()
        return [
            Key(
                row.key_id,
                row.role,
                row.name,
                moment(row.created_at),
                row.ends_at is not None,
                (row.origins or "").split(),
            )
            for row in rows
        ]

    def revoke(self, key_id: str) -> None:
        """The sessions that it opened end with it."""
        if key_id not in {key.key_id for key in self.all()}:
            raise BadValueError("key_id", "the shop has no such key. List them with: modiste keys list SHOP")
        with self._database.writing() as write:
            write.connection.execute(update(keys).where(keys.c.key_id == key_id).values(ends_at=0))

    def caller(self, secret: str, kind: Kind) -> Caller | None:
        with self._database.reading() as connection:
            row = connection.execute(_VALID, {"hash": _digest(secret), "wanted": kind, "now": now()}).first()
        if row and kind == "publishable":
            return PageCaller(row.key_id, row.role, frozenset(row.origins.split()), row.signing_secret)
        return Caller(row.key_id, row.role) if row else None

    def create_link(self) -> str:
        """A token that opens one administrator's session."""
        self._database.require()
        with self._database.writing() as write:
            return _issue(write, "link", Caller(secrets.token_hex(4), "admin"), seconds=LINK_SECONDS)

    def open_session(self, secret: str, kind: Kind) -> tuple[str, Caller] | None:
        """In exchange for a key, or for a link's token, which is used up."""
        if (caller := self.caller(secret, kind)) is None:  # a stranger does not get to hold the write lock
            return None
        with self._database.writing() as write:
            execute = write.connection.execute
            if not execute(_VALID, {"hash": _digest(secret), "wanted": kind, "now": now()}).first():
                return None
            spent = or_(keys.c.ends_at <= now(), keys.c.digest == _digest(secret))
            execute(delete(keys).where(~_IS_A_KEY, spent))
            return _issue(write, "session", caller, seconds=SESSION_SECONDS), caller

    def end_session(self, secret: str) -> None:
        with self._database.writing() as write:
            write.connection.execute(delete(keys).where(keys.c.kind == "session", keys.c.digest == _digest(secret)))


def _origin(address: str) -> str:
    """As a browser sends it: in lower case and punycode, with no default port."""
    try:
        url = HttpUrl(address)
    except ValueError:
        url = None
    if url is None or url.path != "/" or url.query or url.fragment or url.username or url.password or "*" in address:
        raise BadValueError("origins", f"{address!r} is not an origin. Write each in full, as https://shop.example")
    return str(url).removesuffix("/")


def _new_key(write: Write, role: Role, name: str, origins: str = "") -> NewKey:
    caller = Caller(secrets.token_hex(4), role)
    if role != "publishable":
        return NewKey(caller.key_id, role, _issue(write, "key", caller, name=name))
    signing_secret = f"modiste_signing_{secrets.token_hex(24)}"
    key = _issue(write, "publishable", caller, name=name, origins=origins, signing_secret=signing_secret)
    return NewKey(caller.key_id, role, key, signing_secret)


def _issue(write: Write, kind: Kind, caller: Caller, *, seconds: int | None = None, **columns: str) -> str:
    secret, time = f"modiste_{caller.role if kind == 'key' else kind}_{secrets.token_hex(24)}", now()
    row = {"digest": _digest(secret), "kind": kind, "name": "", "created_at": time, **vars(caller), **columns}
    write.connection.execute(insert(keys), row | {"ends_at": seconds and time + seconds * SECOND})
    return secret


def _digest(secret: str) -> str:
    """A secret is 192 random bits, so a quick hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
