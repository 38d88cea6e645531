"""The items, their photos, and what the shop has made of them."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import polars as pl
from fastapi import Path as InPath
from fastapi import Query, Response

from modiste.catalog import Audience, Slot
from modiste.errors import BadFileError
from modiste.images import open_photo
from modiste.intake.report import ImportReport
from modiste.server import bodies, replies
from modiste.server.limits import MAX_ID_LENGTH, MAX_K
from modiste.server.problems import Refusal
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.store.photos import photo_path

PHOTO_SIDES = (160, 320, 480, 640, 960, 1280)
THUMBNAILS_KEPT = 500

route = Routes("Catalog", "ask", "styling")


@dataclass
class Category:
    name: str
    items: int


@dataclass
class Categories:
    categories: list[Category]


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


@route("POST /browse")
def browse(shop: Shop, body: bodies.Browse) -> replies.Catalog:
    """What is on sale, page by page, in the catalog's own order."""
    page = shop.browse(body, k=body.k, after=body.cursor)
    picks = list(map(replies.Pick.of, page.picks))
    return replies.Catalog(shop.answers.new_id("browse"), picks, page.total or 0, page.next)


@route("GET /categories")
def categories(shop: Shop) -> Categories:
    """How many items of each category are on sale, the largest first."""
    return Categories([Category(name, count) for name, count in shop.categories().items()])


@route("GET /items/{name:path}")
def item(shop: Shop, name: str) -> replies.Product:
    """The item with this id, handle or SKU."""
    return replies.Product.of(shop.products([name])[0])


@route("GET /photos/{photo}", lane="photos", media_type="image/jpeg")
def photo(
    shop: Shop,
    photo: Annotated[str, InPath(pattern="^[0-9a-f]{32}$")],
    size: Annotated[int, Query(ge=1, le=PHOTO_SIDES[-1], description=f"Rounded up to one of {PHOTO_SIDES}.")] = 480,
) -> Response:
    """A photo that fits a square of `size` pixels. Its address is a hash of its content, so it can be kept for good."""
    try:
        thumbnail = _thumbnail(photo_path(shop.folder, photo), next(side for side in PHOTO_SIDES if side >= size))
    except BadFileError:
        raise Refusal(404, "unknown-photo", "The shop has no such photo, or it is broken. Import it again.") from None
    return Response(
        thumbnail, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=31536000, immutable"}
    )


@route("GET /slots", role="admin", lane="office")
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


@route("POST /corrections", role="admin", lane="writes")
def correct(shop: Shop, body: bodies.Corrections) -> ImportReport:
    """Say where items are worn, or who they are for."""
    return shop.correct(**body.options())


@route("POST /judgements", role="admin", lane="writes")
def judge_outfit(shop: Shop, body: bodies.Verdict) -> ImportReport:
    """Save or reject an outfit, for the next training to learn from."""
    return shop.judge_outfit(**body.options())


@lru_cache(THUMBNAILS_KEPT)
def _thumbnail(path: Path, side: int) -> bytes:
    """Always made anew from the pixels, so nothing else that a file holds is ever served."""
    encoded = io.BytesIO()
    open_photo(path, side=side).save(encoded, "JPEG", quality=85)
    return encoded.getvalue()
