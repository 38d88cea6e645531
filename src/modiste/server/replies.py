"""What responses hold."""

from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field

from modiste import answers
from modiste.catalog import Item, Slot
from modiste.live import products

AnswerId = Annotated[
    str, Field(description="For events to quote as `answer_id`.", examples=["recommend.20513.5f2c9a61d07be384"])
]
Note = Annotated[str | None, Field(description="Why the answer is empty, short or a fallback.")]
Next = Annotated[str | None, Field(description="The `cursor` of the next page, or null on the last.")]
PhotoPath = Annotated[
    str | None, Field(description="The shop's own copy.", examples=["/v1/photos/0f343b0931126a20f133d67c2b018a3b"])
]


def photo_address(photo: str | None) -> str | None:
    return photo and f"/v1/photos/{photo}"


@dataclass(slots=True)
class Pick:
    item_id: str
    score: float
    reason: str | None
    name: Annotated[str, Field(description="Its title, or else what it is.", examples=["Linen shirt"])]
    slot: Slot
    photo: PhotoPath
    item: Item

    @classmethod
    def of(cls, pick: answers.Pick, *, reason: bool = False) -> Self:
        item, photo = pick.item, pick.photo
        why = pick.reason if reason else None
        name = pick.name
        return cls(pick.item_id, pick.score, why, name, pick.slot, photo_address(photo.name if photo else None), item)


@dataclass
class Picks:
    answer_id: AnswerId
    items: list[Pick]
    note: Note
    next: Next


@dataclass
class Catalog:
    answer_id: AnswerId
    items: list[Pick]
    total: int
    next: Next


@dataclass
class Outfit:
    items: list[Pick]
    price: float | None
    score: float
    reason: str

    @classmethod
    def of(cls, outfit: answers.Outfit) -> Self:
        return cls([Pick.of(pick, reason=True) for pick in outfit.items], outfit.price, outfit.score, outfit.reason)


@dataclass
class Outfits:
    answer_id: AnswerId
    outfits: list[Outfit]
    note: Note


@dataclass
class Scores:
    scores: list[float]


@dataclass
class Capsule:
    answer_id: AnswerId
    items: Annotated[list[Pick], Field(description="A pick's score is how many of the outfits hold it.")]
    owned: list[Pick]
    outfits: Annotated[list[Outfit], Field(description="A varied few.")]
    outfit_count: int
    popular_outfit_count: Annotated[int, Field(description="The same for the most popular pieces.")]
    price: float | None
    note: Note


@dataclass
class Style:
    name: str
    size: int
    items: list[Pick]
    points: Annotated[list[tuple[float, float]], Field(description="Where each of the items is on the style map.")]
    outfit: Outfit | None


@dataclass
class Styles:
    answer_id: AnswerId
    styles: list[Style]
    note: Note


@dataclass
class Product:
    item_id: str
    name: str
    slot: Slot
    photo: PhotoPath
    item: Item
    description: str | None
    available: bool
    other_colours: list[str]

    @classmethod
    def of(cls, found: products.Product) -> Self:
        item = found.item
        name, photo = found.name, photo_address(found.photo)
        return cls(item.item_id, name, found.slot, photo, item, found.description, found.available, found.other_colours)
