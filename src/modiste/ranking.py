"""From scores to a list: the only code that takes the top k. Ties go to the lower item number."""

import heapq
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.kernels import kernel

VARIED_POOL = 100  # the best items that a diverse list is chosen from
_RUN = 128  # scores that are passed over together if none of them is good enough


def top(scores: Floats, allowed: Mask, k: int) -> Numbers:
    """The k allowed items that score highest, best first."""
    items = _unbeaten(scores, allowed, min(k, len(scores))) if k < len(scores) // 8 else np.flatnonzero(allowed)
    return items[np.lexsort((items, -scores[items]))[:k]].astype(np.int32)


@kernel(nogil=True)
def _unbeaten(scores: Floats, allowed: Mask, k: int) -> Numbers:
    """The top k in no order, by one pass and a heap that has the worst at its root."""
    heap = [(np.float32(-np.inf), -len(scores)) for _ in range(k)]
    floor = np.float32(-np.inf)
    for first in range(0, len(scores) if k else 0, _RUN):
        some, theirs, better = scores[first : first + _RUN], allowed[first : first + _RUN], np.int32(0)
        for place in range(len(some)):  # with no branch, the processor takes many at once
            better = np.int32(better + ((some[place] > floor) & theirs[place]))
        for place in range(len(some) if better else 0):
            if some[place] > floor and theirs[place]:
                heapq.heapreplace(heap, (some[place], -(first + place)))
                floor = heap[0][0]
    return np.array([-item for _, item in heap if -item < len(scores)], np.int32)


@dataclass(frozen=True)
class Display:
    """How a list departs from the order of its scores. The first k of a longer list are always the list of k."""

    styles: Numbers | None = None  # a style's second colour waits until every other style has been shown
    likeness: Callable[[Numbers], Floats] | None = None  # of each of some items to each other, for `diversity`
    diversity: float = 0
    new: Mask | None = None  # these get at least `new_share` of the places
    new_share: float = 0
    pins: Mapping[int, int] = field(default_factory=dict)  # item to place, counted from 1


def arrange(scores: Floats, allowed: Mask, k: int, display: Display) -> list[int]:
    """Exactly k allowed items, if there are that many."""
    shown, k = k, min(k + len(display.pins), len(scores))  # a pinned item may leave for a place further down
    varied = display.likeness is not None and display.diversity > 0
    items = _top_of_styles(scores, allowed, max(k, VARIED_POOL) if varied else k, display.styles)
    if varied:
        assert display.likeness is not None
        pool = items[:VARIED_POOL]
        items[:VARIED_POOL] = pool[_varied(scores[pool], display.likeness(pool), display.diversity)]
    listed = items.tolist()
    if display.new is not None and k * display.new_share >= 1:
        newcomers = _top_of_styles(scores, allowed & display.new, k, display.styles).tolist()
        listed = _with_newcomers(listed, newcomers, display)
    pins = sorted((place, item) for item, place in display.pins.items() if allowed[item])
    if pins:
        listed = [item for item in listed if item not in display.pins]
        after = 0
        for place, item in pins:
            after = max(place, after + 1)
            listed.insert(after - 1, item)
    return listed[:shown]


def _top_of_styles(scores: Floats, allowed: Mask, k: int, styles: Numbers | None) -> Numbers:
    if styles is None:
        return top(scores, allowed, k)
    depth = 2 * k
    while True:
        items = top(scores, allowed, depth)
        turns = _turns(styles[items])
        if len(items) < depth or (turns == 0).sum() >= k:
            return items[np.argsort(turns, kind="stable")[:k]]
        depth *= 4


def _turns(styles: Numbers) -> Numbers:
    """How many entries before each have its style."""
    turns, order = np.empty_like(styles), np.argsort(styles, kind="stable")
    turns[order] = np.arange(len(styles)) - np.searchsorted(styles[order], styles[order])
    return turns


def _varied(scores: Floats, likeness: Floats, diversity: float) -> list[int]:
    """Maximal marginal relevance: each next item pays for its likeness to those before it."""
    if not len(scores):
        return []
    gain = (1 - diversity) * (scores - scores.min()) / (np.ptp(scores) or 1)
    nearest, order = np.zeros(len(scores)), []
    for _ in scores:
        best = int(np.argmax(gain - nearest))
        order.append(best)
        gain[best] = -np.inf
        nearest = np.maximum(nearest, diversity * likeness[best])
    return order


def _with_newcomers(items: list[int], newcomers: list[int], display: Display) -> list[int]:
    assert display.new is not None
    listed: dict[int, None] = {}
    styles_shown: set[int] = set()
    style_of = display.styles.__getitem__ if display.styles is not None else int
    usual = (item for item in items if item not in listed)
    fresh = (item for item in newcomers if style_of(item) not in styles_shown)
    new_shown = 0
    while len(listed) < len(items):
        item = next(fresh, None) if new_shown < int((len(listed) + 1) * display.new_share) else None
        if item is None:
            item = next(usual)
        listed[item] = None
        styles_shown.add(style_of(item))
        new_shown += bool(display.new[item])
    return list(listed)
