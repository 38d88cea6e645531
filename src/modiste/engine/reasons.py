"""Why an item is recommended. Each reason states a fact of the shop's data."""

import numpy as np

from modiste.engine.view import View
from modiste.events import PURCHASE, STRENGTH, Trail
from modiste.recommend.graph import AFTER, SHARED, TOGETHER
from modiste.recommend.likeness import likeness_to

RECENT_ITEMS = 50
OFTEN = 3  # shoppers
ALIKE = 0.4


def recommendation_reason(view: View, trail: Trail, item: int) -> str:
    if item in view.state.rules.pins:
        return "picked by the shop"
    liked = np.flatnonzero((trail.weights > 0) & (trail.items != item))[::-1][:RECENT_ITEMS]
    sales = view.model.sales
    if reason := _bought_with(view, trail, liked, item) or _alike(view, trail, liked, item):
        return reason
    if sales.is_popular(item):
        return "popular in the shop" if np.isnan(sales.last_day) else "trending now"
    if not sales.met[item] and sales.met.any():
        return "not discovered by other shoppers yet"
    return "picked from what you have bought or looked at" if len(liked) else "from the shop's range"


def _bought_with(view: View, trail: Trail, liked: np.ndarray, item: int) -> str | None:
    pairs = [(view.model.sales.pair_counts(int(trail.items[entry]), item), entry) for entry in liked]
    known = [(counts, entry) for counts, entry in pairs if counts is not None]
    if not known:
        return None
    counts, entry = max(known, key=lambda pair: pair[0][SHARED])
    other = _called(view, trail, entry)
    if max(counts[AFTER], counts[TOGETHER]) >= OFTEN:
        return f"often bought {'after' if counts[AFTER] >= counts[TOGETHER] else 'with'} {other}"
    return f"bought by others who chose {other}"


def _alike(view: View, trail: Trail, liked: np.ndarray, item: int) -> str | None:
    content = view.model.content
    likeness = likeness_to(content.take(np.array([item], np.int32)), content.take(trail.items[liked]))
    return f"similar to {_called(view, trail, liked[likeness.argmax()])}" if likeness.max(initial=0) >= ALIKE else None


def _called(view: View, trail: Trail, entry: int) -> str:
    name = view.name(int(trail.items[entry]))
    return f"your {name}" if trail.weights[entry] == STRENGTH[PURCHASE] else f"the {name} that you looked at"
