"""The tables that readers produce and the store takes in. Ids are text in all of them."""

import time
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import polars as pl

Kind = Literal["items", "stock", "vectors", "outfits", "turns", "events"]


class EventKind(IntEnum):
    """The store keeps these numbers. Events at one moment are applied in this order."""

    VIEW = 0
    LIKE = 1
    CART = 2
    PURCHASE = 3
    RETURN = 4
    DISLIKE = 5


TIME = pl.Datetime("us", "UTC")
RECORDS = "records"  # the source of the parts that a program sent as dicts
VALUE_SEPARATOR = "|"  # between the values of an attribute that has several

ITEMS = pl.Schema(
    {
        "item_id": pl.String(),
        "style_id": pl.String(),  # shared by the colours of one style
        "handle": pl.String(),
        "title": pl.String(),
        "description": pl.String(),
        "category": pl.String(),
        "brand": pl.String(),
        "colour": pl.String(),
        "audience": pl.String(),  # in the shop's own words
        "slot": pl.String(),  # the shop's own say, which overrules the lexicon
        "price": pl.Float64(),
        "currency": pl.String(),
        "link": pl.String(),
        "image": pl.String(),  # a file name or a URL
        "hidden": pl.Boolean(),
    }
)
STOCK = pl.Schema(
    {
        "item_id": pl.String(),  # may be absent when the SKU is already known
        "sku": pl.String(),
        "size": pl.String(),
        "stock": pl.Int64(),  # null is untracked, and so available
        "price": pl.Float64(),
        "updated_at": TIME,
        "keeps_selling": pl.Boolean(),  # Shopify's inventory export, which only counts shelves, cannot sell it out
    }
)
VECTORS = pl.Schema({"item_id": pl.String(), "vector": pl.Binary()})  # little-endian float32
OUTFITS = pl.Schema(
    {
        "outfit_id": pl.String(),
        "item_id": pl.String(),
        "description": pl.String(),
        "rejected": pl.Boolean(),  # someone judged that these do not go together
    }
)
TURNS = pl.Schema(
    {
        "conversation_id": pl.String(),
        "turn": pl.Int64(),
        "speaker": pl.String(),  # shopper or stylist
        "text": pl.String(),
        "shown": pl.List(pl.String()),  # item ids
        "tags": pl.List(pl.String()),  # USER_SUCCESS and USER_FAIL say that the last items shown were taken or refused
    }
)
EVENTS = pl.Schema(
    {
        "user_id": pl.String(),  # null in an anonymous order; the store keeps only a keyed hash of an email
        "item_id": pl.String(),
        "sku": pl.String(),  # an order line with no item id is matched by SKU...
        "item_name": pl.String(),  # ...and then by name: "Title" or "Title - Option / Option"
        "kind": pl.String(),  # the lower-case name of an EventKind; null is a purchase
        "timestamp": TIME,
        "position": pl.Int64(),
        "event_id": pl.String(),
        "order_id": pl.String(),
        "quantity": pl.Int64(),
        "answer_id": pl.String(),
        "cancelled": pl.Boolean(),  # withdraws this event if an earlier import stored it
    }
)

# In the order that an import applies them, so that an order line can find an item of the same import.
SCHEMAS: dict[Kind, pl.Schema] = {
    "items": ITEMS,
    "stock": STOCK,
    "vectors": VECTORS,
    "outfits": OUTFITS,
    "turns": TURNS,
    "events": EVENTS,
}


@dataclass(frozen=True)
class Part:
    """Checked rows of one kind from one source. A large file comes as several parts in a row.

    `rows` has only those columns of the kind's schema that the source gives, so that the store leaves the others as
    they were. Empty cells are null. In a part of items, every further column is a text attribute, except that
    a `sku` column says that the source had no ids and its SKUs stand in for them. In a part of stock, a `counted`
    column says that the source counts shelves and does not know which SKUs keep selling.
    """

    kind: Kind
    rows: pl.DataFrame
    source: str


def completed(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Exactly the schema's columns, null where `rows` lacks one."""
    missing = [pl.lit(None, dtype).alias(name) for name, dtype in schema.items() if name not in rows.columns]
    return rows.with_columns(missing).select(schema.names())


def now() -> int:
    """Microseconds since 1970, as times are stored."""
    return time.time_ns() // 1000
