"""What a shop sells."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import polars as pl

from modiste.tables import ITEMS

Slot = Literal["outer", "top", "bottom", "one-piece", "shoes", "bag", "accessory", "none"]
Audience = Literal["anyone", "women", "men", "children"]

# Arrays of slots and audiences hold positions in these.
SLOTS: tuple[Slot, ...] = get_args(Slot)
AUDIENCES: tuple[Audience, ...] = get_args(Audience)

ATTRIBUTES = pl.List(pl.Struct({"name": pl.String(), "value": pl.String()}))

# The catalog in memory. An item's number is its row, and never changes.
CATALOG = pl.Schema({**ITEMS, "attributes": ATTRIBUTES, "photo": pl.String()})  # photo is a content hash


@dataclass(frozen=True)
class Item:
    """One style in one colour, as a shopper sees it."""

    item_id: str
    title: str | None = None
    category: str | None = None
    brand: str | None = None
    colour: str | None = None
    link: str | None = None
    image: str | None = None
    price: float | None = None
    currency: str | None = None
    sizes: tuple[str, ...] = ()
    attributes: dict[str, str] = field(default_factory=dict)
    handle: str | None = None
