"""Conversations with the stylist."""

from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field

from modiste.server import bodies, replies
from modiste.server.limits import MAX_PHOTO_BODY_BYTES
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.stylist import Chat
from modiste.stylist.chips import ChatBrief as Brief

route = Routes("Chat", "ask", "chat")


@dataclass
class Chip:
    key: str
    label: str


@dataclass
class ChatBrief:
    chips: list[Chip]

    @classmethod
    def of(cls, brief: Brief) -> Self:
        return cls([Chip(chip.key, chip.label) for chip in brief.chips])


@dataclass
class Turn:
    speaker: Annotated[str, Field(examples=["shopper", "stylist"])]
    text: str
    outfits: Annotated[list[list[str]], Field(description="The keys of `items` that each outfit held.")]


@dataclass
class Conversation:
    id: str
    turns: list[Turn]
    brief: ChatBrief
    items: Annotated[dict[str, replies.Product], Field(description="Those that were shown, as they are now.")]

    @classmethod
    def of(cls, shop: Shop, chat: Chat) -> Self:
        turns = [Turn(turn.speaker, turn.text, turn.outfits) for turn in chat.turns()]
        shown = list({item: None for turn in turns for outfit in turn.outfits for item in outfit})
        items = dict(zip(shown, map(replies.Product.of, shop.products(shown)), strict=True))
        return cls(chat.id, turns, ChatBrief.of(chat.brief), items)


@dataclass
class Reply:
    answer_id: replies.AnswerId
    text: str
    outfits: list[replies.Outfit]
    suggestions: Annotated[list[str], Field(description="Each can be sent as the next message.")]
    language: Annotated[str, Field(examples=["en", "ko"])]
    brief: ChatBrief


@route("POST /conversations", status=201)
def start_conversation(shop: Shop, body: bodies.Opening) -> Conversation:
    """Start a conversation. It is empty until its first message."""
    return Conversation.of(shop, shop.chat(user=body.user))


@route("GET /conversations/{id}")
def conversation(shop: Shop, id: str, user: bodies.Id | None = None) -> Conversation:
    """A conversation so far. If `user` is given, it must be theirs."""
    return Conversation.of(shop, shop.chat(id=id, user=user))


@route("POST /conversations/{id}/messages", max_bytes=MAX_PHOTO_BODY_BYTES)
def say(shop: Shop, id: str, body: bodies.Message) -> Reply:
    """Send words, a photo or chips to drop, and get the stylist's reply."""
    reply = shop.chat(id=id, user=body.user).say(**body.options("user"))
    outfits, answer_id = list(map(replies.Outfit.of, reply.outfits)), shop.answers.new_id("chat")
    return Reply(answer_id, reply.text, outfits, reply.suggestions, reply.language, ChatBrief.of(reply.brief))
