"""Which items a request allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from modiste.catalog import AUDIENCES, SLOTS, Audience
from modiste.content import Mask
from modiste.engine.sizes import skus_in_sizes
from modiste.engine.view import View
from modiste.requests import Filters, ListRequest


@dataclass(frozen=True)
class Allowed:
    items: Mask
    prices: NDArray[np.float64]  # the lowest among the sizes that were asked for
    conditions: dict[str, Mask]  # by what a user would call it

    def narrowed(self, name: str, condition: Mask) -> "Allowed":
        return Allowed(self.items & condition, self.prices, self.conditions | {name: condition})

    def shortfall(self, found: int, wanted: int) -> str | None:
        """Why a list is short: the conditions without any one of which it would be longer."""
        if found >= wanted:
            return None
        start = f"Only {found} of the {wanted} asked for qualify" if found else "Nothing qualifies"
        binding = [name for name in self.conditions if self._count_without(name) > found]
        causes = " or ".join(binding) or " and ".join(name for name, mask in self.conditions.items() if not mask.all())
        return f"{start}: the others are ruled out by {causes}." if causes else f"{start}: the shop has no more."

    def _count_without(self, name: str) -> int:
        others = (mask for other, mask in self.conditions.items() if other != name)
        return int(np.count_nonzero(reduce(np.logical_and, others, np.ones_like(self.items))))


def allowed_by(view: View, filters: Filters) -> Allowed:
    stock, prices = view.state.stock, view.state.stock.prices
    conditions = {"availability": view.available}
    if filters.sizes:
        conditions["sizes"], prices = stock.offers(skus_in_sizes(view, filters.sizes))
    conditions.update(_conditions(view, filters, prices))
    return Allowed(reduce(np.logical_and, conditions.values()), prices, conditions)


def suits(view: View, audience: Audience) -> Mask:
    """What is for anyone suits women and men, but does not come in children's sizes."""
    audiences = view.model.traits.audience
    theirs = audiences == AUDIENCES.index(audience)
    return theirs if audience == "children" else theirs | (audiences == AUDIENCES.index("anyone"))


def _conditions(view: View, filters: Filters, prices: NDArray[np.float64]) -> Iterator[tuple[str, Mask]]:
    if filters.category:
        yield "category", view.state.catalog.in_categories(filters.category)
    if filters.slot:
        yield "slot", view.model.wardrobe.in_slots(*map(SLOTS.index, filters.slot))
    if filters.audience:
        yield "audience", suits(view, filters.audience)
    if filters.min_price is not None:
        yield "min_price", prices >= filters.min_price
    if filters.max_price is not None:
        yield "max_price", prices <= filters.max_price
    if filters.exclude:
        yield "exclude", ~view.state.stock.marked(filters.exclude)
    if isinstance(filters, ListRequest) and filters.among is not None:
        yield "among", view.state.stock.marked(filters.among)
