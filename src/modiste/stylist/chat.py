"""A conversation with the stylist. All of it lives in the store, so any process can take it up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import Field

from modiste.answers import Outfit
from modiste.checked import Checked
from modiste.engine import Engine
from modiste.errors import BadValueError
from modiste.images import Photo
from modiste.language import Brief
from modiste.language.phrasebook import Language
from modiste.requests import Names, Text
from modiste.requests import Photo as CheckedPhoto
from modiste.store.conversations import Conversation, extend_conversation, read_conversation, start_conversation
from modiste.store.database import Database
from modiste.stylist.chips import ChatBrief, chat_brief, check_keys
from modiste.stylist.exchange import Exchange
from modiste.stylist.memory import Memory
from modiste.turns import OFFERED, RESTARTED, Line

MAX_MESSAGES = 100  # of the shopper's, in one conversation
MAX_DROPS = 100


class Message(Checked):
    text: Text = ""
    photo: CheckedPhoto | None = None
    drop: Names = Field([], max_length=MAX_DROPS)


@dataclass(frozen=True)
class Reply:
    text: str
    outfits: list[Outfit]
    suggestions: list[str]  # each can be sent as the next message
    language: Language
    brief: ChatBrief


@dataclass(frozen=True)
class Turn:
    speaker: str  # shopper or stylist
    text: str
    outfits: list[list[str]]  # item ids


class Chat:
    """Starts a conversation, or resumes the one with this `id`. Given a `user` too, it must be theirs."""

    def __init__(self, database: Database, engine: Engine, *, user: str | None = None, id: str | None = None) -> None:
        self._database, self._engine = database, engine
        if id is None:
            memory = Memory(brief=Brief(language=engine.view().settings.chat_language))
            with database.writing() as write:
                id = start_conversation(write, user, memory.model_dump_json())
        self.id = id
        stored = self._read(user)
        self.user = stored.user if user is None else user

    @property
    def brief(self) -> ChatBrief:
        return chat_brief(self._engine.view(), Memory.model_validate_json(self._read().memory))

    def say(self, text: str = "", *, photo: Photo | None = None, drop: Sequence[str] = ()) -> Reply:
        """`drop` takes the keys of the brief's chips. With nothing at all, the stylist opens the conversation."""
        message = Message.of(text=_encodable(text), photo=photo, drop=drop)
        while True:  # until no other message has come in between; MAX_MESSAGES bounds it
            stored = self._read()
            reply, lines, memory = self._answer(stored, message)
            with self._database.writing() as write:
                if extend_conversation(write, stored, lines, memory.model_dump_json()):
                    return reply

    def turns(self) -> list[Turn]:
        turns: list[Turn] = []
        for line in self._read().lines:
            if line.text is not None:
                turns.append(Turn(line.speaker, line.text, []))
            elif OFFERED in line.tags:
                turns[-1].outfits.append(list(line.shown))
        return turns

    def _read(self, user: str | None = None) -> Conversation:
        with self._database.reading() as connection:
            return read_conversation(connection, self.id, user)

    def _answer(self, stored: Conversation, message: Message) -> tuple[Reply, list[Line], Memory]:
        memory = Memory.model_validate_json(stored.memory)
        if memory.messages >= MAX_MESSAGES:
            raise BadValueError("id", f"this conversation has reached {MAX_MESSAGES} messages. Start a new one.")
        view, query = self._engine.view_and_query(stored.user)
        check_keys(view, memory, message.drop)
        exchange = Exchange(view, query, memory, message.text)
        exchange.answer(message.photo, message.drop)
        voice, memory = exchange.voice, exchange.memory
        question, suggestions = exchange.question.worded(voice, memory) if exchange.question else ("", [])
        text = " ".join([*exchange.sentences, question]).strip()
        reply = Reply(text, exchange.outfits, suggestions, voice.language, chat_brief(view, memory))
        return reply, list(_lines(message, exchange, reply)), memory


def _lines(message: Message, exchange: Exchange, reply: Reply) -> Iterator[Line]:
    # A verdict comes first, since the words that go with it ask for what is shown next.
    yield from (Line("shopper", None, tuple(items), (tag,)) for tag, items in exchange.verdicts)
    if message.text.strip():
        yield Line("shopper", message.text, tags=(RESTARTED,) if "restart" in exchange.heard.cues else ())
    yield Line("stylist", reply.text, tags=(OFFERED,))
    yield from (Line("stylist", None, tuple(outfit.item_ids), (OFFERED,)) for outfit in reply.outfits)


def _encodable(text: object) -> object:
    """JSON can carry half a surrogate pair."""
    return text.encode(errors="replace").decode() if isinstance(text, str) else text
