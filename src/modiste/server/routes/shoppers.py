"""Who the shop knows, and their rights over it."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query

from modiste.server import bodies, replies
from modiste.server.limits import MAX_ID_LENGTH, MAX_K
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.store.directory import Shopper

route = Routes("Shoppers", "admin", "office")

Count = Annotated[int, Query(ge=1, le=MAX_K)]
Words = Annotated[str, Query(max_length=MAX_ID_LENGTH)]


@dataclass
class Shoppers:
    shoppers: list[Shopper]
    next: replies.Next


@dataclass
class PastEvent:
    kind: str
    timestamp: str | None
    product: replies.Product


@dataclass
class History:
    events: list[PastEvent]
    total: int


@dataclass
class ShopperExport:
    ids: list[str]
    events: list[dict[str, Any]]
    conversations: list[dict[str, Any]]


@dataclass
class Erased:
    events: int


@route("GET /shoppers")
def shoppers(shop: Shop, search: Words = "", k: Count = 50, cursor: Words = "") -> Shoppers:
    """By id. `search` is a part of an id, or a whole email."""
    found = shop.shoppers(search=search, after=cursor, k=k + 1)
    return Shoppers(found[:k], found[k - 1].user if len(found) > k else None)


@route("GET /history")
def history(shop: Shop, user: bodies.Id, k: Count = 50) -> History:
    """A shopper's latest events, the newest first, with their items."""
    events = [event for event in shop.export(user=user)["events"] if not event["cancelled"]]
    latest = events[::-1][:k]
    products = map(replies.Product.of, shop.products([event["item_id"] for event in latest]))
    past = [PastEvent(event["kind"], event["timestamp"], item) for event, item in zip(latest, products, strict=True)]
    return History(past, len(events))


@route("GET /shoppers/{user:path}")
def export_shopper(shop: Shop, user: bodies.Id) -> ShopperExport:
    """All that is stored about one shopper."""
    return ShopperExport(**shop.export(user=user))


@route("DELETE /shoppers/{user:path}")
def erase_shopper(shop: Shop, user: bodies.Id) -> Erased:
    """Forget a shopper. Importing their old events again does not bring them back."""
    return Erased(shop.erase(user))
