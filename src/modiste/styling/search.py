"""A beam search over whole outfits.

The catalog is first cut down to a pool of a few hundred items, and every pair in the pool is scored once. The pool
always holds the cheapest way to finish an outfit, and a partial outfit stays in the beam only while it can be finished,
so a tight budget costs quality but never the answer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.outfits import Matcher
from modiste.ranking import top
from modiste.styling.objections import worn_pair_scores
from modiste.styling.orders import Money, Order
from modiste.styling.shortlists import shortlists
from modiste.styling.wardrobe import ACCESSORY, COLD, MAIN_SLOTS, OUTER, SUMMER, Bits, bits_of

Likeness = Callable[[Numbers, Numbers], Floats]  # of some items to others, at most 1

# How much each slot counts in an outfit, in the order of catalog.SLOTS.
SLOT_WEIGHTS = np.array([1, 1, 1, 2, 0.8, 0.5, 0.3, 0.3], np.float32)

_BEAM, _BEAM_FOR_EXTRAS = 96, 12
_SAVING = 1.5  # what spending the whole budget costs while pieces are still to come
_EXTRA_SHARE = 0.55  # an extra must score this share of what the essentials do
_COAT_IN_THE_COLD = 4.0
_SHOWN_BEFORE = 20.0
_FREE_LIKENESS, _LIKENESS_COST = 0.25, 5.0


def search_outfits(order: Order, matcher: Matcher, k: int, *, styles: Numbers, likeness: Likeness) -> list[list[int]]:
    """Up to k outfits, each of which has a main piece that differs from any other's. `styles` groups colourways."""
    if not order.is_possible:
        return []
    pool = _Pool(order, matcher, k)
    appeal, outfits, cores = order.appeal[pool.items], [], set[frozenset[int]]()
    staleness = np.zeros(len(pool.items), np.float32)
    for _ in range(k):
        if (found := pool.best(appeal - staleness, cores)) is None:
            break
        cores.add(pool.core(found))
        outfits.append(pool.items[found].tolist())
        added = pool.items[found[len(order.given) :]]
        if not len(added):
            break
        rivals = order.wardrobe.slot[added][:, None] == pool.slots
        alike = _LIKENESS_COST * np.maximum(likeness(added, pool.items) - _FREE_LIKENESS, 0) * rivals
        staleness += (alike + _SHOWN_BEFORE * (styles[added][:, None] == styles[pool.items])).max(axis=0)
    return outfits


@dataclass(frozen=True)
class _Beam:
    """One row to a partial outfit."""

    pieces: Numbers  # places in the pool; the last place stands for no piece
    settings: Bits
    spare: Money
    pair_total: Floats  # weighted sums over the pairs and the pieces that the search has added
    pair_weight: Floats
    appeal_total: Floats
    value: Floats

    def take(self, rows: np.ndarray) -> "_Beam":
        return _Beam(*(getattr(self, column.name)[rows] for column in fields(self)))


class _Pool:
    def __init__(self, order: Order, matcher: Matcher, k: int) -> None:
        self._order = order
        plans = [plan for plan in order.plans if order.floors(plan).min() <= order.spare]
        essentials, extras = shortlists(order, plans, matcher, k)
        self.items = np.unique(np.concatenate([order.given, *extras, *(rail for plan in essentials for rail in plan)]))
        self.slots = order.wardrobe.slot[self.items]
        self._plans = [
            [(self._places(items), order.floors(plan[step + 1 :])) for step, items in enumerate(rails)]
            for plan, rails in zip(plans, essentials, strict=True)
        ]
        self._extra_places = [self._places(items) for items in extras if len(items)]
        self._settings, self._costs = order.wardrobe.settings[self.items], order.costs(self.items)
        self._weights = np.append(SLOT_WEIGHTS[self.slots], np.float32(0))
        pairs = worn_pair_scores(order, matcher, self.items) * self._weights[:-1, None]
        self._pairs = np.vstack([pairs, np.zeros(len(self.items), np.float32)])
        self._free_main = np.isin(self.slots, MAIN_SLOTS) & ~np.isin(self.items, order.given)

    def core(self, pieces: Numbers) -> frozenset[int]:
        """What makes an outfit a different one: the main pieces that were free to choose, or else all."""
        return frozenset(pieces[self._free_main[pieces]].tolist() or pieces.tolist())

    def best(self, appeal: Floats, shown: set[frozenset[int]]) -> Numbers | None:
        """The places of the best outfit's pieces, the given ones first."""
        finished = []
        for plan in self._plans:
            beam = self._start()
            for step, (places, floors) in enumerate(plan):
                beam = self._with_essential(beam, places, appeal, floors, last=step == len(plan) - 1)
            if self._free_main.any():
                new = (row for row, pieces in enumerate(beam.pieces) if self.core(pieces) not in shown)
                beam = beam.take(np.array([row for row, _ in zip(new, range(_BEAM_FOR_EXTRAS), strict=False)], int))
            if len(beam.value):
                finished.append(beam)
        if not finished:
            return None
        beam = max(finished, key=lambda beam: beam.value[0])
        bar = _EXTRA_SHARE * max(float(beam.pair_total[0] / beam.pair_weight[0]), 0)
        for places in self._extra_places:
            beam = self._with_extra(beam, places, appeal, bar)
        outfits = (pieces[pieces < len(self.items)] for pieces in beam.pieces)
        return next((pieces for pieces in outfits if self.core(pieces) not in shown), None)

    def _start(self) -> _Beam:
        order, nothing = self._order, np.zeros(1, np.float32)
        given, settings = self._places(order.given)[None], np.array([order.open_settings])
        return _Beam(given, settings, np.array([order.spare]), nothing, nothing + 1e-6, nothing, nothing)

    def _with_essential(self, beam: _Beam, places: Numbers, appeal: Floats, floors: Money, *, last: bool) -> _Beam:
        """`floors` is what the pieces after this one cost at least, in each setting."""
        weights, worn = self._weights[places], self._weights[beam.pieces].sum(axis=1, keepdims=True)
        settings, spare = beam.settings[:, None] & self._settings[places], beam.spare[:, None] - self._costs[places]
        pair_total = beam.pair_total[:, None] + weights * self._pairs[:, places][beam.pieces].sum(axis=1)
        pair_weight = beam.pair_weight[:, None] + weights * worn
        appeal_total = beam.appeal_total[:, None] + weights * appeal[places]
        added = self._weights[beam.pieces[:, len(self._order.given) :]].sum(axis=1, keepdims=True) + weights
        value = pair_total / pair_weight + appeal_total / added
        ranked = value + (0 if last or not self._order.budget else _SAVING * spare / self._order.budget)
        can_finish = np.isfinite(value) & (_least(floors, beam.settings, self._settings[places]) <= spare)
        chosen = _best_of(ranked, can_finish, _BEAM)
        rows, columns = np.divmod(chosen, len(places))
        grown: Iterator[np.ndarray] = (
            table.ravel()[chosen] for table in (settings, spare, pair_total, pair_weight, appeal_total, value)
        )
        return _Beam(np.column_stack([beam.pieces[rows], places[columns]]), *grown)

    def _with_extra(self, beam: _Beam, places: Numbers, appeal: Floats, bar: float) -> _Beam:
        slot, worn = self.slots[places[0]], self._weights[beam.pieces].sum(axis=1, keepdims=True)
        settings, spare = beam.settings[:, None] & self._settings[places], beam.spare[:, None] - self._costs[places]
        gain = self._pairs[:, places][beam.pieces].sum(axis=1) / worn + appeal[places] - bar
        if slot == OUTER:  # not over clothes for high summer, and always over those for the cold
            settings &= ~SUMMER
            gain += _COAT_IN_THE_COLD * (beam.settings & ~COLD == 0)[:, None]
        elif slot == ACCESSORY:  # a scarf or a woolly hat only with a coat
            coated = (np.append(self.slots, ACCESSORY)[beam.pieces] == OUTER).any(axis=1, keepdims=True)
            settings *= coated | (self._settings[places] & SUMMER != 0)
        value = np.column_stack([beam.value[:, None] + self._weights[places] * gain / worn, beam.value])
        possible = np.column_stack([(settings != 0) & (spare >= 0) & (gain > 0), np.ones(len(value), bool)])
        rows, columns = np.divmod(chosen := _best_of(value, possible, _BEAM_FOR_EXTRAS), len(places) + 1)
        return replace(
            beam.take(rows),
            pieces=np.column_stack([beam.pieces[rows], np.append(places, len(self.items))[columns]]),
            settings=np.column_stack([settings, beam.settings]).ravel()[chosen],
            spare=np.column_stack([spare, beam.spare]).ravel()[chosen],
            value=value.ravel()[chosen],
        )

    def _places(self, items: Numbers) -> Numbers:
        return np.searchsorted(self.items, items).astype(np.int32)


def _least(floors: Money, some: Bits, others: Bits) -> Money:
    """For each two sets of settings, the lowest floor among those in both."""
    (some, rows), (others, columns) = np.unique(some, return_inverse=True), np.unique(others, return_inverse=True)
    return np.where(bits_of(some[:, None] & others), floors, np.inf).min(axis=2)[rows][:, columns]


def _best_of(values: np.ndarray, possible: Mask, count: int) -> Numbers:
    return top(values.astype(np.float32).ravel(), possible.ravel(), count)
