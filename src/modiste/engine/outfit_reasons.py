"""Why pieces go together, and why no outfit fits. Each reason is evidence that the score was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np

from modiste.content import Mask, Numbers
from modiste.engine.view import View
from modiste.outfits import Evidence
from modiste.styling.orders import Order
from modiste.styling.search import SLOT_WEIGHTS
from modiste.styling.wardrobe import NO_SLOT

_PLURALS = ("outerwear", "tops", "bottoms", "one-pieces", "shoes", "bags", "accessories", "items")
_TOGETHER = {"outfits": "styled", "baskets": "bought"}
_PAIRS_TOLD = 2


def pair_reason(view: View, item: int, others: Numbers) -> str | None:
    told = (_told(view, evidence) for evidence in view.model.matcher.evidence(item, others))
    return next(told, None)


def outfit_reason(view: View, items: Sequence[int]) -> Iterator[str]:
    """The strongest evidence, each kind and each pair once. Garments count for more than what is worn with them."""
    slots, found = view.model.traits.slot, []
    for item in items:
        others = np.array([other for other in items if other != item], np.int32)
        found += [(item, evidence) for evidence in view.model.matcher.evidence(item, others)]
    found.sort(key=lambda pair: -pair[1].strength * SLOT_WEIGHTS[slots[[pair[0], pair[1].other]]].clip(0, 1).prod())
    kinds, pairs = set[str](), set[frozenset[int]]()
    for item, evidence in found:
        pair = frozenset((item, evidence.other))
        if evidence.kind not in kinds and pair not in pairs and len(pairs) < _PAIRS_TOLD:
            kinds.add(evidence.kind)
            pairs.add(pair)
            yield f"{view.name(item)}: {_told(view, evidence)}"


def _told(view: View, evidence: Evidence) -> str:
    other, verb = view.name(evidence.other), _TOGETHER.get(view.model.compatibility.source, "styled or bought")
    match evidence.kind:
        case "together":
            return f"{verb} with {other} {'once' if evidence.count == 1 else f'{evidence.count} times'}"
        case "company":
            return f"{verb} with pieces like {other}"
        case "style":
            return f"in the same style as {other}"
        case "look":
            return f"echoes the look of {other}"
        case "words":
            name, _, value = view.model.encoder.terms[evidence.term or 0].rpartition("=")
            return f"the same {name.replace('_', ' ')} as {other}" if name else f'"{value}", like {other}'
        case "colours":
            mine, theirs = evidence.colours
            return f"picks up the {mine} of {other}" if mine == theirs else f"{mine} suits the {theirs} of {other}"
        case "season":
            return f"for the same season as {other}"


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
    if order.is_possible:
        return "the pairs that are blocked rule out what is left."
    if order.budget is not None and replace(order, budget=None).is_possible:
        total = order.least_cost + order.costs[order.given].sum()
        if np.isfinite(total):
            return f"the budget of {order.budget:,.2f} binds. The cheapest that meets the rest costs {total:,.2f}."
        unpriced = [view.name(item) for item in order.given[np.isinf(order.costs[order.given])].tolist()]
        lacking = f"{unpriced[0]} has" if unpriced else "the pieces that could complete it have"
        return f"the budget binds, since {lacking} no price. Import prices, or give no budget."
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
    company = "the given items" if len(order.given) else "one audience and season"
    return f"the shop has {_lack(order)} for {company}."


def _lack(order: Order) -> str:
    empty = (dict.fromkeys(rail.slot for rail in plan if not len(rail.items)) for plan in order.plans)
    slots = min(empty, key=len)
    return f"no {' or '.join(_PLURALS[slot] for slot in slots)}" if slots else "no pieces that go together"
