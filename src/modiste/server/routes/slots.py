"""Where items are worn, and correcting that."""

from dataclasses import dataclass
from typing import Annotated

import polars as pl
from fastapi import Query

from modiste.catalog import Audience, Slot
from modiste.intake.report import ImportReport
from modiste.server import bodies, replies
from modiste.server.limits import MAX_ID_LENGTH, MAX_K
from modiste.server.routing import Routes
from modiste.shop import Shop

route = Routes("Catalog", "admin", "office")


@dataclass
class SlotRow:
    item_id: str
    title: str | None
    category: str | None
    slot: Slot | None
    audience: Audience | None
    garment: str | None
    doubtful: bool
    photo: replies.PhotoPath


@dataclass
class Slots:
    items: list[SlotRow]
    total: int
    next: replies.Next


@route("GET /slots")
def slots(
    shop: Shop,
    doubtful: bool | None = None,
    slot: Slot | None = None,
    search: Annotated[str, Query(max_length=MAX_ID_LENGTH, description="A part of a title or an id.")] = "",
    k: Annotated[int, Query(ge=1, le=MAX_K)] = 50,
    cursor: str = "",
) -> Slots:
    """Each item's slot, audience and garment, and whether the slot is doubtful."""
    words = pl.concat_str("item_id", "title", separator=" ", ignore_nulls=True).str.to_lowercase()
    wanted = {name: value for name, value in (("doubtful", doubtful), ("slot", slot)) if value is not None}
    rows = shop.slots().filter(words.str.contains(search.lower(), literal=True), **wanted)
    rest = rows.filter(pl.col("item_id") > cursor).sort("item_id")
    page = rest.head(k).to_dicts()
    photos = (replies.photo_address(found.photo) for found in shop.products([row["item_id"] for row in page]))
    items = [SlotRow(**row, photo=photo) for row, photo in zip(page, photos, strict=True)]
    return Slots(items, len(rows), items[-1].item_id if len(rest) > k else None)


@route("POST /corrections", lane="writes")
def correct(shop: Shop, body: bodies.Corrections) -> ImportReport:
    """Say where items are worn, or who they are for."""
    return shop.correct(**body.options())
