"""Asking a ranker what shoppers will want, and marking its answers against what they then did."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.errors import NotReadyError
from modiste.events import Trails, trails_of
from modiste.metrics import aucs, ndcg
from modiste.progress import Progress, silent
from modiste.ranking import Display, arrange
from modiste.recommend.base import Query
from modiste.splits import Split

COLD_UNDER = 5  # shoppers who liked the item in training
SHORT_LIST, LONG_LIST = 10, 20
MARKS = ("auc", "cold auc", "hit@10", "hit@20", "ndcg@10")


@dataclass(frozen=True)
class Ranker:
    scores: Callable[[Query, Mask], Floats]  # for every item, given those that are eligible
    display: Display = field(default_factory=Display)


@dataclass(frozen=True)
class Marks:
    """Each has an entry for each shopper who was asked."""

    by_metric: dict[str, np.ndarray]  # NaN where a metric does not apply
    lists: list[Numbers]
    seconds: np.ndarray


@dataclass(frozen=True)
class Exam:
    trails: Trails  # all that a model may know
    shoppers: Numbers
    wanted: Trails  # what they liked later, and had not met before
    pool: Mask  # the items to rank
    twins: Numbers
    cold: Mask
    tie_order: Numbers

    @classmethod
    def of(
        cls, split: Split, shopper_count: int, twins: Numbers, *, most: int, seed: int, pool: Mask | None = None
    ) -> Self:
        """Asks shoppers who have a history, since all models give a stranger the same list."""
        pool = np.ones(len(twins), bool) if pool is None else pool
        trails, later = trails_of(split.training, shopper_count), trails_of(split.held_out, shopper_count).liked()
        met, liked = (some.shoppers.astype(np.int64) << 32 | twins[some.items] for some in (trails, later))
        wanted = later.keep(pool[later.items] & ~np.isin(liked, met))
        able = np.flatnonzero((wanted.lengths > 0) & (trails.lengths > 0)).astype(np.int32)
        if not len(able):
            raise NotReadyError(
                "No shopper has both earlier events and a new item among the held-out ones, so there is nothing to "
                "score recommendations on. Import more events, hold out more, or choose the random split."
            )
        rng = np.random.default_rng(seed)
        cold = np.bincount(trails.liked().items, minlength=len(twins)) < COLD_UNDER
        tie_order = rng.permutation(len(twins)).astype(np.int32)
        return cls(trails, rng.permutation(able)[:most], wanted, pool, twins, cold, tie_order)

    def mark(self, ranker: Ranker, progress: Progress = silent) -> Marks:
        order, display = self.tie_order, _in_order(ranker.display, self.tie_order)
        rows, lists, seconds = [], [], []
        for done, shopper in enumerate(self.shoppers.tolist(), 1):
            started, trail = time.perf_counter(), self.trails.of(shopper)
            unmet = ~self._with_twins(trail.items)
            scores, allowed = ranker.scores(Query(trail, shopper), unmet), unmet & self.pool
            listed = order[arrange(scores[order], allowed[order], LONG_LIST, display)]
            seconds.append(time.perf_counter() - started)
            rows.append(self._marks(scores, allowed, listed, self.wanted.of(shopper).items))
            lists.append(listed[:SHORT_LIST])
            progress("Asking", done, len(self.shoppers))
        return Marks(dict(zip(MARKS, np.array(rows).T, strict=True)), lists, np.array(seconds))

    def _marks(self, scores: Floats, allowed: Mask, listed: Numbers, wanted: Numbers) -> tuple[Any, ...]:
        is_wanted = self._with_twins(wanted)
        wins = aucs(scores[wanted], scores[allowed & ~is_wanted])
        cold_wins = wins[self.cold[wanted]]
        hits = np.zeros(len(listed), bool)
        firsts = np.unique(self.twins[listed], return_index=True)[1]  # a second size is not a second hit
        hits[firsts] = is_wanted[listed[firsts]]
        gain = ndcg(hits, len(set(self.twins[wanted])), SHORT_LIST)
        return wins.mean(), cold_wins.mean() if len(cold_wins) else np.nan, hits[:SHORT_LIST].any(), hits.any(), gain

    def _with_twins(self, items: Numbers) -> Mask:
        marked = np.zeros(len(self.twins), bool)
        marked[self.twins[items]] = True
        return marked[self.twins]


def _in_order(display: Display, order: Numbers) -> Display:
    """For a shuffled catalog. Lists give a tie to the lower number, and numbers may give away an item's age."""
    styles, new, likeness = display.styles, display.new, display.likeness
    return replace(
        display,
        styles=None if styles is None else styles[order],
        new=None if new is None else new[order],
        likeness=None if likeness is None else lambda items: likeness(order[items]),
    )
