"""From whole rails to the few items of each that are worth a search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.nearest import Focus
from modiste.outfits import Matcher
from modiste.ranking import top
from modiste.styling.orders import Order, Rail
from modiste.styling.wardrobe import bits_of

_ESSENTIALS, _EXTRAS, _PER_OUTFIT = 44, 20, 3  # items of each rail
_THRIFT = (6.0, 30.0)  # what spending the whole budget costs in appeal
_CONTENDERS, _MAY_CATCH_UP = 100, 4.0  # a good pairing makes up for this much less appeal than that many others have


@dataclass(frozen=True)
class _Choice:
    rail: Rail
    affordable: Mask  # of the rail's items
    count: int

    def best(self, order: Order, promise: Floats) -> Numbers:
        """Under a budget, the best at several degrees of thrift."""
        if not order.budget or np.count_nonzero(self.affordable) <= self.count:
            return self.rail.items[top(promise, self.affordable, self.count)]
        shares = (self.rail.costs / max(order.spare, 1e-9)).astype(np.float32)
        chosen, left = [], self.affordable.copy()
        for thrift in (0.0, *_THRIFT):
            chosen.append(top(promise - thrift * shares, left, -(-self.count // (1 + len(_THRIFT)))))
            left[chosen[-1]] = False
        return self.rail.items[np.concatenate(chosen)]

    def contenders(self) -> Numbers:
        appeal = self.rail.appeal
        bar = appeal[top(appeal, self.affordable, _CONTENDERS)].min(initial=np.inf) - _MAY_CATCH_UP
        return self.rail.items[np.flatnonzero(self.affordable & (appeal >= bar))]


def shortlists(
    order: Order, plans: Sequence[Sequence[Rail]], matcher: Matcher, k: int
) -> tuple[list[list[Numbers]], list[Numbers]]:
    """For each rail of each plan, and for each of the order's extras. A plan's hold the cheapest way to finish it."""
    more, left = _PER_OUTFIT * k, order.spare - order.least_cost
    essentials = [
        [_Choice(rail, _affordable(order, rail, plan), _ESSENTIALS + more) for rail in plan] for plan in plans
    ]
    extras = [_Choice(rail, rail.costs <= left, _EXTRAS + more) for rail in order.extras]
    choices = [*(choice for plan in essentials for choice in plan), *extras]
    fit = matcher.scores(order.given, _focus(order, choices)) if len(order.given) and choices else None

    def best(choice: _Choice) -> Numbers:
        rail = choice.rail
        return choice.best(order, rail.appeal if fit is None else rail.appeal + fit.take(rail.items))

    cheapest = [order.floors(plan) <= order.spare for plan in plans]
    return [
        [np.union1d(best(choice), choice.rail.cheapest[settings]) for choice in plan]
        for plan, settings in zip(essentials, cheapest, strict=True)
    ], list(map(best, extras))


def _affordable(order: Order, rail: Rail, plan: Sequence[Rail]) -> Mask:
    """What leaves enough for the plan's other pieces."""
    others = order.floors([other for other in plan if other is not rail])
    rest = np.where(bits_of(order.wardrobe.kinds[1]), others, np.inf).min(axis=1)
    return rail.costs + rest.take(rail.kinds) <= order.spare


def _focus(order: Order, choices: Sequence[_Choice]) -> Focus:
    """In a large catalog, the matcher scores only the most appealing items, and its own favourites of each slot."""
    by_slot = {choice.rail.slot: np.zeros(len(order.wardrobe), bool) for choice in choices}
    for choice in choices:
        by_slot[choice.rail.slot][choice.contenders()] = True
    appealing = np.concatenate([choice.best(order, choice.rail.appeal) for choice in choices])
    return Focus(tuple(by_slot.values()), max(choice.count for choice in choices), appealing)
