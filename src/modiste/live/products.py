"""Items with all that a page about one shows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from modiste.catalog import SLOTS, Item, Slot
from modiste.live.catalog import Catalog
from modiste.live.state import State

if TYPE_CHECKING:
    from modiste.language import Traits


@dataclass(frozen=True)
class Product:
    item: Item
    slot: Slot
    name: str
    photo: str | None  # content hash
    description: str | None
    available: bool
    other_colours: list[str]  # the ids of those on sale


def product(state: State, traits: "Traits", number: int) -> Product:
    stock, catalog = state.stock, state.catalog
    same_style = np.flatnonzero((catalog.styles == catalog.styles[number]) & stock.available).tolist()
    return Product(
        stock.item(number),
        SLOTS[traits.slot[number]],
        name_of(catalog, traits, number),
        catalog.frame["photo"][number],
        catalog.frame["description"][number],
        bool(stock.available[number]) and number not in state.rules.blocks,
        [catalog.ids[other] for other in same_style if other != number and other not in state.rules.blocks],
    )


def name_of(catalog: Catalog, traits: "Traits", number: int) -> str:
    """An item's title, or else what it is: "navy coat"."""
    title: str | None = catalog.row(number)["title"]
    if title or not traits.garment[number]:
        return title or f"item {catalog.ids[number]}"
    return f"{traits.colour[number]} {traits.garment[number]}".strip()


def categories(state: State) -> dict[str, int]:
    """How many items of each category are on sale, the largest first."""
    counts = state.catalog.frame["category"].filter(state.stock.available).drop_nulls().value_counts()
    return dict(counts.sort("count", "category", descending=[True, False]).iter_rows())
