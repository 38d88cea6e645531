"""The few pieces that make the most good outfits."""

from dataclasses import dataclass

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.nearest import Focus
from modiste.outfits import Matcher
from modiste.ranking import top
from modiste.styling.objections import worn_pair_scores
from modiste.styling.orders import Order
from modiste.styling.search import Likeness
from modiste.styling.wardrobe import BOTTOM, ONE_PIECE, OUTER, SHOES, SUMMER, TOP

GOOD_SHARE = 0.1  # an outfit is good if it scores as well as this share of random ones that keep the rules

_CANDIDATES = {TOP: 22, BOTTOM: 16, ONE_PIECE: 8, SHOES: 10, OUTER: 8}  # grows with the capsule
_CONSIDERED = 120  # of each slot, by appeal
_RANDOM = 14  # items of each slot, whose outfits set the bar
_MOST_OWNED = 6  # of each slot, the latest
_MOST_OUTFITS = 40_000
_STARTS = 6
_TOO_ALIKE = 0.75
_ONE_PIECE_WORTH = (
    0.5  # a dress in other shoes is less of a new outfit, and a capsule of dresses alone is of little use
)
_SECOND_THOUGHTS = 3


@dataclass(frozen=True)
class Counted:
    """Some pieces, and the good outfits that they make with what is owned, the best first."""

    pieces: list[int]
    outfits: list[list[int]]


class CapsuleSearch:
    """`order.given` is empty, and `owned` pieces are free to use. An outfit counts only if it has a new piece."""

    def __init__(self, order: Order, matcher: Matcher, owned: Numbers) -> None:
        self._order, self._matcher, wardrobe = order, matcher, order.wardrobe
        self._slots = [slot for slot in _CANDIDATES if slot != SHOES or order.with_shoes]
        suited = wardrobe.suiting(order.settings)
        owned = owned[suited[owned]]
        self._owned = np.concatenate([owned[wardrobe.slot[owned] == slot][-_MOST_OWNED:] for slot in self._slots])
        self._open = order.allowed & suited & wardrobe.in_slots(*self._slots)
        self._open[owned] = False
        rng = np.random.default_rng(0)
        sample = np.concatenate([rng.permutation(self._rail(slot))[:_RANDOM] for slot in self._slots])
        scores = self._outfits(sample)[1]
        self.bar = float(np.quantile(scores, 1 - GOOD_SHARE, method="lower")) if len(scores) else -np.inf

    def counted(self, pieces: Numbers) -> Counted:
        items = np.concatenate([pieces, self._owned])
        outfits = self._good(items, len(pieces))[0]
        return Counted(pieces.tolist(), [items[places[places < len(items)]].tolist() for places in outfits])

    def most_popular(self, like: Numbers, popularity: Floats) -> Numbers:
        """The best sellers, as many of each slot as `like` has."""
        slots = self._order.wardrobe.slot
        return np.concatenate(
            [top(popularity, self._open & (slots == s), (slots[like] == s).sum()) for s in self._slots]
        )

    def best(self, count: int, *, styles: Numbers, likeness: Likeness) -> Numbers:
        """Grown greedily from several first outfits, then improved by exchanging one piece at a time."""
        candidates = self._candidates(count)
        items = np.concatenate([candidates, self._owned])
        outfits, scores = (found[:_MOST_OUTFITS] for found in self._good(items, len(candidates)))
        needs = (outfits < len(candidates)).sum(axis=1)
        outfits, scores = outfits[needs <= count], scores[needs <= count]
        if not len(outfits):
            return candidates[:0]
        slots = self._order.wardrobe.slot[items]
        alike = (styles[items][:, None] == styles[items]) | (likeness(items, items) > _TOO_ALIKE)
        # Among capsules that make as many outfits, the one with the better outfits and the more appealing pieces.
        worth = scores + np.append(self._order.appeal[items], 0)[outfits].mean(axis=1)
        weights = 1 + 0.2 * (worth - worth.min()) / (np.ptp(worth) or 1)
        weights[slots[outfits[:, 0]] == ONE_PIECE] *= _ONE_PIECE_WORTH
        packing = _Packing(outfits, weights, alike & (slots[:, None] == slots), len(candidates))
        firsts = outfits[np.sort(np.unique(outfits[:, 0], return_index=True)[1])[:_STARTS]]
        held = max((packing.grown(first, count) for first in firsts), key=packing.worth)
        return candidates[held[: len(candidates)]]

    def _rail(self, slot: int) -> Numbers:
        rail = self._order.wardrobe.rails[slot]
        return rail[self._open[rail]]

    def _candidates(self, count: int) -> Numbers:
        """The appealing items that go with many of the others, and with what is owned."""
        order = self._order
        rails = tuple(self._open & (order.wardrobe.slot == slot) for slot in self._slots)
        appealing = np.concatenate([top(order.appeal, rail, _CONSIDERED) for rail in rails])
        promise = order.appeal + self._matcher.scores(self._owned, Focus(rails, _CONSIDERED, appealing))
        items = np.concatenate([top(promise, rail, _CONSIDERED) for rail in rails])
        if not len(items):
            return items
        pairs = worn_pair_scores(order, self._matcher, items)
        settings, slots = order.wardrobe.settings[items] & order.settings, order.wardrobe.slot[items]
        pairs[(settings[:, None] & settings) == 0] = -np.inf
        best = -np.sort(-pairs, axis=1)[:, : 1 + len(items) // 8]
        worth = (promise[items] / 2 + best.clip(-5).mean(axis=1)).astype(np.float32)
        return np.concatenate([items[top(worth, slots == s, _CANDIDATES[s] + count // 2)] for s in self._slots])

    def _good(self, items: Numbers, new: int) -> tuple[Numbers, Floats]:
        outfits, scores = self._outfits(items)
        rows = np.flatnonzero((scores >= self.bar) & (outfits < new).any(axis=1))
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        return outfits[rows], scores[rows]

    def _outfits(self, items: Numbers) -> tuple[Numbers, Floats]:
        """Every outfit of these that keeps the rules, as places in `items` or one past them, and its mean pair score.

        An outer layer makes a further outfit, which scores no more than what is under it.
        """
        order, nothing = self._order, len(items)
        if not nothing:
            return np.zeros((0, 4), np.int32), np.zeros(0, np.float32)
        places = {slot: np.flatnonzero(order.wardrobe.slot[items] == slot) for slot in _CANDIDATES}
        shoes, outers = places[SHOES] if order.with_shoes else [nothing], [nothing, *places[OUTER]]
        bodies = ((places[TOP], places[BOTTOM]), (places[ONE_PIECE], [nothing]))
        grids = [np.stack(np.meshgrid(*body, shoes, outers), axis=-1).reshape(-1, 4) for body in bodies]
        outfits = np.concatenate(grids).astype(np.int32)
        settings = np.append(order.wardrobe.settings[items], order.settings)
        settings[places[OUTER]] &= ~SUMMER
        outfits = outfits[np.bitwise_and.reduce(settings[outfits], axis=1) & order.settings != 0]
        pairs, worn = np.pad(worn_pair_scores(order, self._matcher, items), (0, 1)), (outfits[:, :3] < nothing).sum(1)
        first, second, third, outer = outfits.T
        scores = (pairs[first, second] + pairs[first, third] + pairs[second, third]) / np.maximum(
            worn * (worn - 1) / 2, 1
        )
        layered = (pairs[outer, first] + pairs[outer, second] + pairs[outer, third]) / worn
        scores = np.where(outer < nothing, np.minimum(scores, layered), scores).astype(np.float32)
        return outfits[np.isfinite(scores)], scores[np.isfinite(scores)]


@dataclass(frozen=True)
class _Packing:
    """Choosing candidates, which are the first `open` places, to complete the most outfits."""

    outfits: Numbers
    weights: Floats
    alike: Mask  # a capsule has no use for two of these
    open: int

    def worth(self, held: Mask) -> float:
        return float(self.weights @ held[self.outfits].all(axis=1))

    def grown(self, first: Numbers, count: int) -> Mask:
        held = np.arange(len(self.alike) + 1) >= self.open
        held[first] = True
        while held[: self.open].sum() < count and (piece := self._next(held)) is not None:
            held[piece] = True
        for _ in range(_SECOND_THOUGHTS):
            before = held.copy()
            for leaving in np.flatnonzero(held[: self.open]):
                other = held.copy()
                other[leaving] = False
                if (piece := self._next(other)) is not None:
                    other[piece] = True
                    held = max(held, other, key=self.worth)
            if (held == before).all():
                break
        return held

    def _next(self, held: Mask) -> int | None:
        """The piece that completes the most outfits. Those that it nearly completes settle ties."""
        lacking = sum((~held[column]).astype(np.int8) for column in self.outfits.T)
        near = np.flatnonzero((lacking == 1) | (lacking == 2))
        credit = self.weights[near] * np.where(np.take(lacking, near) == 1, 1, 1e-4)
        gains = np.bincount(self.outfits[near].ravel(), credit.repeat(4), len(held))[: self.open]
        gains[held[: self.open]] = 0
        fresh = gains * ~self.alike[: self.open, held[:-1]].any(axis=1)
        gains = fresh if fresh.max() >= 1 else gains
        return int(gains.argmax()) if gains.any() else None
