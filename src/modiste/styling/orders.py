"""What a search is asked for, and the least that an outfit for it can cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from modiste.content import Floats, Mask, Numbers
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

    @cached_property
    def costs(self) -> Money:
        """With no budget all is free, and with one an unpriced item is beyond it."""
        return np.zeros(len(self.prices)) if self.budget is None else np.nan_to_num(self.prices, nan=np.inf)

    @cached_property
    def spare(self) -> float:
        """What the given items leave of the budget."""
        return (self.budget or 0.0) + ROUNDING - float(self.costs[self.given].sum())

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
        shoes = [self._rail(SHOES)] if self.with_shoes and SHOES not in filled else []
        plans = []
        for body in bodies:
            kept = [rail for rail in named if rail.slot in body or rail.slot not in (TOP, BOTTOM, ONE_PIECE)]
            rails = [*kept, *(self._rail(slot) for slot in body if slot not in filled), *shoes]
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
        addable = self.allowed & self.wardrobe.suiting(self.open_settings) & np.isfinite(self.costs)
        addable &= ~self.wardrobe.crowding(self.given).any(axis=0)
        for item in self.given.tolist():
            addable[list(self.blocked.get(item, ()))] = False
        return addable

    def _is_taken(self, want: Want) -> bool:
        """A given item has the last word on its place."""
        items = self.wardrobe.rails[want.slot]
        items = items[want.items[items]]
        crowded = self.wardrobe.crowding(self.given, items).any(axis=0)
        return bool(np.isin(self.given, items).any() or (len(items) and crowded.all()))

    def _rail(self, slot: int, among: Mask | None = None) -> Rail:
        items = self.wardrobe.rails[slot]
        items = items[self._addable[items] if among is None else self._addable[items] & among[items]]
        if not len(items):
            return Rail(slot, items, np.full(64, np.inf), np.zeros(64, np.int32))
        kinds, suited = self.wardrobe.kinds
        # Among the cheapest of a kind, the most appealing.
        keys, lowest = self.costs[items] - 1e-10 * self.appeal[items], np.full(len(suited), np.inf)
        np.minimum.at(lowest, kinds[items], keys)
        winners, best = items[keys == lowest[kinds[items]]][::-1], np.zeros(len(suited), np.int32)
        best[kinds[winners]] = winners
        by_setting = np.where(suited, lowest[:, None], np.inf)
        cheapest = best[by_setting.argmin(axis=0)]
        return Rail(slot, items, np.where(np.isinf(by_setting.min(axis=0)), np.inf, self.costs[cheapest]), cheapest)
