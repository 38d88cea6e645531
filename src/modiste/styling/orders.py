"""What a search is asked for, and the least that an outfit for it can cost."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from modiste.content import Floats, Mask, Numbers
from modiste.kernels import kernel
from modiste.styling.wardrobe import (
    ACCESSORY,
    BAG,
    BOTTOM,
    ONE_PIECE,
    OUTER,
    SHOES,
    TOP,
    Wardrobe,
    bits_of,
)

Money = NDArray[np.float64]

ROUNDING = 1e-7  # so that pieces at 0.10 and 0.20 fit a budget of 0.30
_EXTRA_SLOTS = (OUTER, BAG, ACCESSORY, ACCESSORY)


@dataclass(frozen=True)
class Want:
    """An outfit must have one of these items, in this slot."""

    slot: int
    items: Mask


@dataclass(frozen=True)
class Rail:
    """The items that can fill one place of an outfit."""

    slot: int
    items: Numbers
    costs: Money  # of each of the items, as are the next two
    appeal: Floats
    kinds: NDArray[np.int16]
    floors: Money  # the lowest cost in each setting; infinite where there is no item
    cheapest: Numbers  # an item at that cost, for each setting


@dataclass(frozen=True)
class Order:
    wardrobe: Wardrobe
    given: Numbers  # these are in every outfit, and go together
    allowed: Mask  # what may be added
    settings: np.uint64
    appeal: Floats  # what each item adds by itself, on the scale of pair scores
    prices: Money
    budget: float | None = None
    wants: Sequence[Want] = ()
    with_shoes: bool = True
    only_wants: bool = False  # add nothing else, as in a swap
    blocked: Mapping[int, Sequence[int]] = field(default_factory=dict)
    printed: Callable[[Numbers], Mask] | None = None

    def asking(self, wants: Sequence[Want]) -> "Order":
        """The same order with other wants. What does not depend on them is worked out once for both."""
        order = replace(self, wants=wants)
        vars(order).update(_crowded=self._crowded, _addable=self._addable, _whole_rails=self._whole_rails)
        return order

    def costs(self, items: Numbers) -> Money:
        """With no budget all is free, and with one an unpriced item is beyond it."""
        return np.zeros(len(items)) if self.budget is None else np.nan_to_num(self.prices[items], nan=np.inf)

    @cached_property
    def spare(self) -> float:
        """What the given items leave of the budget."""
        return (self.budget or 0.0) + ROUNDING - float(self.costs(self.given).sum())

    @cached_property
    def open_settings(self) -> np.uint64:
        return self.settings & self.wardrobe.shared(self.given)

    @cached_property
    def plans(self) -> list[list[Rail]]:
        """The ways to complete the outfit. Each is the rails that must give one item each."""
        held = set(self.wardrobe.slot[self.given].tolist())
        if self.only_wants:
            return [[self._rail(want.slot, want.items) for want in self.wants]]
        named = [self._rail(want.slot, want.items) for want in self.wants if not self._is_taken(want)]
        filled = held | {rail.slot for rail in named}
        bodies: list[tuple[int, ...]] = [(TOP, BOTTOM), (ONE_PIECE,)]
        bodies = [body for body in bodies if filled.intersection(body)] or bodies
        shoes = [self._whole_rail(SHOES)] if self.with_shoes and SHOES not in filled else []
        plans = []
        for body in bodies:
            kept = [rail for rail in named if rail.slot in body or rail.slot not in (TOP, BOTTOM, ONE_PIECE)]
            rails = [*kept, *(self._whole_rail(slot) for slot in body if slot not in filled), *shoes]
            plans.append(sorted(rails, key=lambda rail: (rail.slot == OUTER, rail.slot)))
        return plans

    @cached_property
    def extras(self) -> list[Rail]:
        """The rails from which an item is added if it suits the rest, and there is money left."""
        if self.only_wants:
            return []
        slots = list(_EXTRA_SLOTS)
        for slot in (*self.wardrobe.slot[self.given], *(rail.slot for rail in self.plans[0])):
            if slot in slots:
                slots.remove(slot)
        rails = {slot: self._rail(slot, ~self.wardrobe.on_request) for slot in set(slots)}
        return [rails[slot] for slot in slots]

    def floors(self, rails: Sequence[Rail]) -> Money:
        """The least that one item from each rail costs, in each setting."""
        return sum((rail.floors for rail in rails), np.where(bits_of(self.open_settings), 0.0, np.inf))

    @cached_property
    def least_cost(self) -> float:
        """Of the items that have to be added. Infinite if no choice of them makes an outfit."""
        return min(float(self.floors(plan).min()) for plan in self.plans)

    @property
    def is_possible(self) -> bool:
        """Exact, but for pairs that are blocked among the items to be added."""
        return self.least_cost <= self.spare

    @cached_property
    def _addable(self) -> Mask:
        addable = self.allowed & ~self._crowded
        for item in self.given.tolist():
            addable[list(self.blocked.get(item, ()))] = False
        return addable

    def _is_taken(self, want: Want) -> bool:
        """A given item has the last word on its place."""
        if not len(self.given):
            return False
        wanted = want.items & (self.wardrobe.slot == want.slot)
        return bool(wanted[self.given].any() or (wanted.any() and not (wanted & ~self._crowded).any()))

    @cached_property
    def _crowded(self) -> Mask:
        return self.wardrobe.crowded_by(self.given)

    @cached_property
    def _whole_rails(self) -> dict[int, Rail]:
        return {}

    def _whole_rail(self, slot: int) -> Rail:
        if slot not in self._whole_rails:
            self._whole_rails[slot] = self._rail(slot)
        return self._whole_rails[slot]

    def _rail(self, slot: int, among: Mask | None = None) -> Rail:
        kinds, settings = self.wardrobe.kinds
        items, costs, appeal, kinds, best, lowest = _on_offer(
            self.wardrobe.rails[slot],
            self._addable if among is None else self._addable & among,
            kinds,
            settings & self.open_settings != 0,
            np.zeros(0) if self.budget is None else self.prices,
            self.appeal,
        )
        by_setting = np.where(bits_of(settings), lowest[:, None], np.inf)
        cheapest = best[by_setting.argmin(axis=0)]
        floors = np.where(np.isinf(by_setting.min(axis=0)), np.inf, self.costs(cheapest))
        return Rail(slot, items, costs, appeal, kinds, floors, cheapest)


@kernel(nogil=True)
def _on_offer(
    rail: Numbers, addable: Mask, kinds: NDArray[np.int16], suited: Mask, prices: Money, appeal: Floats
) -> tuple[Numbers, Money, Floats, NDArray[np.int16], Numbers, Money]:
    """The items that can be added, with their costs, appeal and kinds; then the cheapest of each kind, and its cost.

    With no `prices` all is free.
    """
    items, count = np.empty_like(rail), 0
    for item in rail:  # with no branch, which would go either way at random
        items[count] = item
        count += addable[item] & suited[kinds[item]] & (len(prices) == 0 or prices[item] < np.inf)
    costs, appeals, their_kinds = np.zeros(count), np.empty(count, np.float32), np.empty(count, np.int16)
    best, lowest = np.zeros(len(suited), np.int32), np.full(len(suited), np.inf)
    for place in range(count):
        item = items[place]
        appeals[place], their_kinds[place] = appeal[item], kinds[item]
        if len(prices):
            costs[place] = prices[item]
        key = costs[place] - 1e-10 * appeal[item]  # among the cheapest, the most appealing
        if key < lowest[kinds[item]]:
            best[kinds[item]], lowest[kinds[item]] = item, key
    return items[:count], costs, appeals, their_kinds, best, lowest
