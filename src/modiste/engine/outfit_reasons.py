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
_TIMES = {1: "once", 2: "twice"}
_PAIRS_TOLD = 2
_FEWEST_BUYERS = 3  # a smaller count would tell any visitor what one shopper's basket held
_INTEREST = {"words": 0.25, "season": 0.5}  # a shared word or season is true, but tells a shopper little


def pair_reason(view: View, item: int, others: Numbers) -> str | None:
    best = max(view.model.matcher.evidence(item, others), key=_interest, default=None)
    return None if best is None else _told(view, best)


def outfit_reason(view: View, items: Sequence[int]) -> Iterator[str]:
    """The strongest evidence for the main pieces, each kind and each pair once."""
    weights, found = SLOT_WEIGHTS[view.model.traits.slot[items]].clip(0, 1), []
    weight_of = dict(zip(items, weights.tolist(), strict=True))
    for item in sorted(items, key=lambda item: -weight_of[item])[:_PAIRS_TOLD]:
        others = np.array([other for other in items if other != item], np.int32)
        found += [(item, evidence) for evidence in view.model.matcher.evidence(item, others)]
    kinds, pairs = set[str](), set[frozenset[int]]()
    for item, evidence in sorted(found, key=lambda pair: -_interest(pair[1]) * weight_of[pair[1].other]):
        pair = frozenset((item, evidence.other))
        if evidence.kind not in kinds and pair not in pairs and len(pairs) < _PAIRS_TOLD:
            kinds.add(evidence.kind)
            pairs.add(pair)
            yield f"{_called(view, item)}: {_told(view, evidence)}"


def _interest(evidence: Evidence) -> float:
    return evidence.strength * _INTEREST.get(evidence.kind, 1)


def _called(view: View, item: int) -> str:
    """Titles can be long, or mere codes, and an outfit has one of each garment."""
    traits = view.model.traits
    words = [str(traits.colour[item]), str(traits.garment[item])]
    return f"the {' '.join(filter(None, words)) if words[1] else view.name(item)}"


def _told(view: View, evidence: Evidence) -> str:
    other, verb = _called(view, evidence.other), _TOGETHER.get(view.model.compatibility.source, "styled or bought")
    match evidence.kind:
        case "together" if verb != "styled" and evidence.count < _FEWEST_BUYERS:
            return f"a good match for {other}"
        case "together":
            return f"{verb} with {other} {_TIMES.get(evidence.count, f'{evidence.count} times')}"
        case "company":
            return f"{verb} with pieces like {other}"
        case "style":
            return f"in the same style as {other}"
        case "look":
            return f"close in look to {other}"
        case "words":
            name, _, value = view.model.encoder.terms[evidence.term or 0].rpartition("=")
            return f"the same {name.replace('_', ' ')} as {other}" if name else f'described as "{value}", like {other}'
        case "colours":
            return f"{'in the colour of' if len(set(evidence.colours)) == 1 else 'a colour that suits'} {other}"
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
    company = "the given items" if len(order.given) else "this audience and season"
    return f"the shop has {_lack(order)} for {company}."


def _lack(order: Order) -> str:
    empty = [{rail.slot for rail in plan if not len(rail.items)} for plan in order.plans]
    if not all(empty):
        return "no pieces that go together"
    return f"no {' or '.join(_PLURALS[slot] for slot in sorted(set.intersection(*empty) or set.union(*empty)))}"
