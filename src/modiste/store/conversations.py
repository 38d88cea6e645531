"""Conversations: their turns, whose they are, and what resumes them."""

import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from modiste.errors import BadValueError
from modiste.store.database import Write
from modiste.store.schema import conversations, shoppers
from modiste.store.shoppers import Shoppers
from modiste.turns import TAKEN, Line

_ID_BYTES = 16


class UnknownConversationError(BadValueError):
    def __init__(self) -> None:
        super().__init__("id", "the shop has no such conversation. Check the id and the user, or start a new one.")


@dataclass(frozen=True)
class Conversation:
    id: str
    user: str | None  # as the store keeps it
    lines: list[Line]
    memory: str


def start_conversation(write: Write, user: str | None, memory: str) -> str:
    people, name = Shoppers(write.connection), secrets.token_hex(_ID_BYTES)
    shopper = None if user is None else people.numbers([people.stored_id(user)])[0]
    row = {"conversation_id": name, "shopper": shopper, "turns": "[]", "memory": memory}
    write.connection.execute(insert(conversations), row)
    return name


def read_conversation(connection: Connection, name: str, user: str | None = None) -> Conversation:
    """With `user`, only if it is theirs. One that was imported as a transcript has no memory, and cannot be resumed."""
    if not (isinstance(name, str) and name.isascii() and name.isalnum()):
        raise UnknownConversationError
    owned = conversations.outerjoin(shoppers, shoppers.c.number == conversations.c.shopper)
    query = select(shoppers.c.user_id, conversations.c.turns, conversations.c.memory).select_from(owned)
    row = connection.execute(query.where(conversations.c.conversation_id == name)).first()
    if row is None or row.memory is None:
        raise UnknownConversationError
    people = Shoppers(connection)
    if user is not None and (row.user_id is None or people.find(user) != people.find(row.user_id)):
        raise UnknownConversationError
    return Conversation(name, row.user_id, _lines(row.turns), row.memory)


def extend_conversation(write: Write, before: Conversation, lines: Sequence[Line], memory: str) -> bool:
    """False if it has changed since it was read."""
    turns = json.dumps([line._asdict() for line in (*before.lines, *lines)], ensure_ascii=False)
    unchanged = (conversations.c.conversation_id == before.id, conversations.c.memory == before.memory)
    return bool(
        write.connection.execute(update(conversations).where(*unchanged).values(turns=turns, memory=memory)).rowcount
    )


def read_dialogues(connection: Connection, *, most: int | None = None) -> Iterator[list[Line]]:
    """Those in which something was taken. Ids are random, so the first few are a fair sample."""
    taken = select(conversations.c.turns).where(conversations.c.turns.contains(TAKEN))
    return map(_lines, connection.scalars(taken.order_by(conversations.c.conversation_id).limit(most)))


def _lines(turns: str) -> list[Line]:
    return [Line(t["speaker"], t["text"], tuple(t["shown"] or ()), tuple(t["tags"] or ())) for t in json.loads(turns)]
