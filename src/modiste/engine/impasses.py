"""Why no outfit fits."""

from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np

from modiste.content import Mask, Numbers
from modiste.engine.view import View
from modiste.styling.orders import Order
from modiste.styling.wardrobe import NO_SLOT

_PLURALS = ("outerwear", "tops", "bottoms", "one-pieces", "shoes", "bags", "accessories", "items")


def clash_among(view: View, given: Numbers) -> str | None:
    """Why the given items cannot be in one outfit."""
    wardrobe, blocked = view.model.wardrobe, view.state.rules.blocked_pairs
    for item in given[wardrobe.slot[given] == NO_SLOT].tolist():
        return f"{view.name(item)} has no slot in an outfit. If it should, correct it with: modiste slots"
    for first, second in combinations(given.tolist(), 2):
        cause = "are a blocked pair" if second in blocked.get(first, ()) else wardrobe.conflict(first, second)
        if cause:
            return f"{view.name(first)} and {view.name(second)} {cause}. Keep one of them."
    return None if wardrobe.shared(given) else "the given items have no season or use in common. Keep fewer."


def binding(view: View, order: Order, conditions: dict[str, Mask]) -> str:
    """Why a search found nothing: the constraint without which it would have."""
    if not order.wardrobe.settings.any():
        return "no item has a slot. Import a catalog with titles or categories, and see: modiste slots"
    if order.is_possible:
        return "the pairs that are blocked rule out what is left."
    if order.budget is not None and replace(order, budget=None).is_possible:
        total = order.least_cost + order.costs(order.given).sum()
        if np.isfinite(total):
            return f"the budget of {order.budget:,.2f} binds. The cheapest that meets the rest costs {total:,.2f}."
        unpriced = [view.name(item) for item in order.given[np.isinf(order.costs(order.given))].tolist()]
        lacking = f"{unpriced[0]} has" if unpriced else "the pieces that could complete it have"
        currency = f" in {view.state.catalog.currency}" if len(view.state.catalog.foreign) else ""
        return f"the budget binds, since {lacking} no price{currency}. Import prices, or give no budget."
    order = replace(order, budget=None)

    def without(*names: str) -> Order:
        masks = (mask for name, mask in conditions.items() if name not in names)
        return replace(order, allowed=reduce(np.logical_and, masks, np.ones(len(order.allowed), bool)))

    if replace(order, blocked={}).is_possible:
        return f"the pairs that are blocked leave {_lack(order)}."
    # Stock is the last thing to blame, since the shopper cannot change it.
    names = sorted(conditions, key=lambda name: name == "availability")
    for count in range(1, len(names) + 1):
        if causes := next((some for some in combinations(names, count) if without(*some).is_possible), None):
            return f"{' and '.join(causes)} {'bind' if count > 1 else 'is what binds'}, leaving {_lack(order)}."
    company = "the given items" if len(order.given) else "this audience and season"
    return f"the shop has {_lack(order)} for {company}."


def _lack(order: Order) -> str:
    empty = [{rail.slot for rail in plan if not len(rail.items)} for plan in order.plans]
    if not all(empty):
        return "no pieces that go together"
    return f"no {' or '.join(_PLURALS[slot] for slot in sorted(set.intersection(*empty) or set.union(*empty)))}"
