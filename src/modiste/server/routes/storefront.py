"""All that a publishable key reaches. Anyone can call it, so each body and reply lists the little that it may hold.

No reply has a score, a reason, a note or an attribute, which could tell of other shoppers or of the shop's own affairs.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from fastapi import Response
from pydantic import Field

from modiste import answers, requests
from modiste.catalog import Slot
from modiste.errors import UnknownItemError
from modiste.live.products import Product
from modiste.server import bodies, replies
from modiste.server.limits import MAX_PAGE_BODY_BYTES, MAX_PAGE_EVENTS, MAX_PAGE_K
from modiste.server.problems import Refusal
from modiste.server.routes import chat, photos
from modiste.server.routing import Routes
from modiste.server.service import Service
from modiste.server.visits import HEADERS, Visit
from modiste.shop import Shop
from modiste.store.answers import AnswerKind
from modiste.store.conversations import UnknownConversationError
from modiste.stylist import Chat

PREFIX = "/v1/storefront"
SECONDS_FOR_A_PREFLIGHT = 7_200  # the longest that Chromium keeps one

route = Routes("Storefront", "publishable", "styling", prefix=PREFIX, max_bytes=MAX_PAGE_BODY_BYTES)


class OnAPage(bodies.Body):
    item: bodies.Id | None = Field(None, description="The id or the handle of the product that the page shows.")
    sku: bodies.Id | None = Field(None, description="Chooses among a handle's colours.")


class ForYou(OnAPage):
    model_config = bodies.examples({"item": "shirt--white", "k": 8})
    k: int = Field(8, ge=1, le=MAX_PAGE_K)


class Looks(OnAPage):
    model_config = bodies.examples({"item": "shirt--white"})
    item: bodies.Id


class PageEvent(OnAPage):
    item: bodies.Id
    kind: Literal["view", "like", "cart", "dislike"]
    answer_id: bodies.Id | None = Field(None, description="One that was given to another visitor is ignored.")


class PageEvents(bodies.Body):
    model_config = bodies.examples({"events": [{"item": "shirt--white", "kind": "view"}]})
    events: list[PageEvent] = Field(max_length=MAX_PAGE_EVENTS)


class Words(bodies.Body):
    model_config = bodies.examples({"text": "Something for a rainy date"})
    text: requests.Text = ""
    drop: requests.Names = Field([], description="The keys of chips to take off the brief.")


@dataclass
class Label:
    handle: str | None
    colour: str | None
    sizes: tuple[str, ...]
    price: float | None
    currency: str | None
    link: str | None
    image: str | None


@dataclass
class Piece:
    item_id: str
    name: str
    slot: Slot
    photo: replies.PhotoPath
    item: Label

    @classmethod
    def of(cls, shown: replies.Pick | replies.Product) -> Self:
        item, photo = shown.item, shown.photo and shown.photo.replace("/v1", PREFIX)
        label = Label(item.handle, item.colour, item.sizes, item.price, item.currency, item.link, item.image)
        return cls(shown.item_id, shown.name, shown.slot, photo, label)


@dataclass
class Pieces:
    answer_id: replies.AnswerId
    items: list[Piece]


@dataclass
class Look:
    items: list[Piece]
    price: float | None


@dataclass
class LookList:
    answer_id: replies.AnswerId
    outfits: list[Look]


@dataclass
class PageReply:
    answer_id: replies.AnswerId
    text: str
    outfits: list[Look]
    suggestions: list[str]
    brief: chat.ChatBrief


@dataclass
class PageConversation:
    id: str
    turns: list[chat.Turn]
    brief: chat.ChatBrief
    items: Annotated[dict[str, Piece], Field(description="An outfit is left out once a piece of it is off sale.")]


@route("POST /visit", lane="chat", status=204)
def arrive(shop: Shop, visit: Visit) -> None:
    """Whether the shop can answer. With consent and a token, the visitor's history also passes to that shopper."""
    if shop.loaded_model() is None:
        raise Refusal(409, "not-ready", "No model is loaded. Train the shop.")
    if visit.consents and visit.shopper:
        shop.hand_over(visitor=visit.visitor, user=visit.shopper)


@route("POST /for-you", lane="lists")
def for_you(shop: Shop, visit: Visit, body: ForYou) -> Pieces:
    """What this visitor will want next."""
    viewed = _on_sale(shop, body)
    picks = shop.recommend(user=visit.user, seen=[viewed.item.item_id] if viewed else None, k=body.k)
    return Pieces(_answer_id(shop, visit, "recommend"), [Piece.of(replies.Pick.of(pick)) for pick in picks])


@route("POST /looks")
def looks(shop: Shop, visit: Visit, body: Looks) -> LookList:
    """Outfits that hold an item. There are none for one that is unknown, hidden or sold out."""
    kept = _on_sale(shop, body)
    found = list(shop.outfits(items=[kept.item.item_id], user=visit.user)) if kept else []
    return LookList(_answer_id(shop, visit, "outfits"), _looks(shop, found))


@route("POST /events", lane="writes", status=204)
def record_own(service: Service, visit: Visit, body: PageEvents) -> None:
    """What this visitor did just now. Items that are not on sale are ignored."""
    if not visit.consents:
        raise Refusal(403, "no-consent", "Nothing is stored without consent. Once given, send Modiste-Consent: yes.")
    events = [
        {
            "user_id": visit.user,
            "item_id": product.item.item_id,
            "kind": event.kind,
            "answer_id": event.answer_id and visit.unsealed(event.answer_id),
        }
        for event in body.events
        if (product := _on_sale(service.shop, event))
    ]
    if events:
        service.record(events)


@route("POST /conversations", lane="chat", status=201)
def start_own_conversation(shop: Shop, visit: Visit) -> PageConversation:
    """Start a conversation that only this visitor can continue. Without consent it is stored under nobody's name."""
    return _conversation(shop, visit, shop.chat(user=visit.user))


@route("GET /conversations/{id}", lane="chat")
def own_conversation(shop: Shop, visit: Visit, id: str) -> PageConversation:
    """The visitor's conversation so far."""
    return _conversation(shop, visit, _own_chat(shop, visit, id))


@route("POST /conversations/{id}/messages", lane="chat")
def say_in_own(shop: Shop, visit: Visit, id: str, body: Words) -> PageReply:
    """Send words, or chips to drop, and get the stylist's reply."""
    reply = _own_chat(shop, visit, id).say(**body.options())
    answer_id, brief = _answer_id(shop, visit, "chat"), chat.ChatBrief.of(reply.brief)
    return PageReply(answer_id, reply.text, _looks(shop, reply.outfits), reply.suggestions, brief)


route("GET /photos/{photo}", lane="photos", media_type="image/jpeg", name="page_photo")(photos.photo)
route("GET /photos/{photo}/cut-out", lane="photos", media_type="image/webp", name="page_cut_out")(photos.photo_cut_out)


@route.router.options("/{_:path}", include_in_schema=False, openapi_extra=route.terms())
async def preflight() -> Response:
    """A preflight has no headers of the page's, which is why the key is in the address."""
    allowed = {"Allow-Methods": "GET, POST", "Allow-Headers": ", ".join(("Content-Type", *HEADERS))}
    allowed["Max-Age"] = str(SECONDS_FOR_A_PREFLIGHT)
    return Response(status_code=204, headers={f"Access-Control-{name}": value for name, value in allowed.items()})


def _on_sale(shop: Shop, page: OnAPage) -> Product | None:
    """What is hidden cannot be told from what does not exist."""

    def named(name: str | None) -> Product | None:
        try:
            return shop.products([name])[0] if name else None
        except UnknownItemError:
            return None

    colour = named(page.sku)  # another product may have the same SKU
    product = colour if colour and colour.item.handle == page.item else named(page.item)
    return product if product and product.available else None


def _looks(shop: Shop, outfits: list[answers.Outfit]) -> list[Look]:
    """A conversation holds on to the pieces that the shopper chose, even once they are off sale."""
    return [
        Look([Piece.of(replies.Pick.of(pick)) for pick in outfit.items], outfit.price)
        for outfit in outfits
        if all(product.available for product in shop.products(outfit.item_ids))
    ]


def _answer_id(shop: Shop, visit: Visit, kind: AnswerKind) -> str:
    return visit.sealed(shop.answers.new_id(kind))


def _own_chat(shop: Shop, visit: Visit, sealed: str) -> Chat:
    """The seal ties it to a browser. One that has an owner also needs them to be there, and not signed out."""
    name = visit.unsealed(sealed)
    if name is None:
        raise UnknownConversationError
    found = shop.chat(id=name)
    if found.user is None:
        return found
    if visit.user is None:
        raise UnknownConversationError
    return shop.chat(id=name, user=visit.user)


def _conversation(shop: Shop, visit: Visit, own: Chat) -> PageConversation:
    whole = chat.Conversation.of(shop, own)
    items = {name: Piece.of(product) for name, product in whole.items.items() if product.available}
    turns = [
        chat.Turn(turn.speaker, turn.text, [outfit for outfit in turn.outfits if items.keys() >= set(outfit)])
        for turn in whole.turns
    ]
    return PageConversation(visit.sealed(own.id), turns, whole.brief, items)
