"""Questions with known answers, made by hiding the end of the shop's own history."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modiste.content import Mask, Numbers
from modiste.events import Trails
from modiste.recommend.base import Query

LONGEST_WINDOW = 70.0  # days
WINDOW_SHARE = 0.15  # of the events, at most
MOST_HIDDEN = 300_000  # events
LEAST_ASKED = 0.03  # questions for each shopper who has two items or more
MOST_ANSWERS = 12  # to one question


class Question(NamedTuple):
    query: Query
    answers: Numbers  # some of what the shopper went on to choose
    later: Numbers  # all of it: none of these is a wrong answer


@dataclass(frozen=True)
class Fold:
    trails: Trails
    hidden: Mask

    @property
    def past(self) -> Trails:
        return self.trails.keep(~self.hidden)

    @property
    def points(self) -> NDArray[np.intp]:
        """The entries that open a hidden basket, of shoppers who had something before it."""
        trails = self.trails
        opens_basket = np.diff(trails.baskets(), prepend=-1) > 0
        return np.flatnonzero(
            self.hidden & opens_basket & (np.arange(len(opens_basket)) > trails.starts[trails.shoppers])
        )

    def questions(self, most: int, rng: np.random.Generator) -> list[Question]:
        """Each shopper is asked where their hidden part starts, and once more inside it, as a live shop would be."""
        points, shoppers = self.points, self.trails.shoppers
        inside = rng.permutation(points[self.hidden[points - 1]])
        inside = inside[np.unique(shoppers[inside], return_index=True)[1]]
        points = rng.permutation(np.concatenate([points[~self.hidden[points - 1]], inside]))[:most]
        questions = (self._question(int(shoppers[point]), point, rng) for point in points.tolist())
        return [question for question in questions if len(question.answers)]

    def _question(self, shopper: int, point: int, rng: np.random.Generator) -> Question:
        whole, split = self.trails.of(shopper), point - self.trails.starts[shopper]
        later, weights = whole.items[split:], whole.weights[split:]
        answers = later[:1] if len(later) == 1 and weights[0] > 0 else _drawn(later, weights, rng)
        return Question(Query(whole.take(slice(split)), shopper), answers, later[weights > 0])


def _drawn(items: Numbers, weights: np.ndarray, rng: np.random.Generator) -> Numbers:
    """A purchase is an answer more often than a view is."""
    return rng.permutation(items[rng.random(len(items)) * max(weights.max(), 0) < weights])[:MOST_ANSWERS]


def folds(trails: Trails, rng: np.random.Generator) -> Iterator[Fold]:
    """From the latest backwards, each by the first way of hiding events that leaves enough to ask about."""
    while len(trails.items):
        in_order = (hide(trails) for hide in (_last_weeks, _last_baskets))
        enough = LEAST_ASKED * min(int(np.count_nonzero(trails.lengths > 1)), MOST_HIDDEN)
        fold = next((fold for fold in in_order if len(fold.points) > enough), None) or _one_of_each(trails, rng)
        if not len(fold.points):
            return
        if (share := MOST_HIDDEN / np.count_nonzero(fold.hidden)) < 1:
            fold = Fold(fold.trails, fold.hidden & (rng.random(trails.shopper_count) < share)[trails.shoppers])
        yield fold
        trails = fold.past


def _last_weeks(trails: Trails) -> Fold:
    if np.isnan(trails.days).mean() > 0.5:
        return Fold(trails, np.zeros(len(trails.items), bool))
    share = min(WINDOW_SHARE, MOST_HIDDEN / len(trails.items))
    return Fold(trails, trails.days > max(trails.last_day - LONGEST_WINDOW, np.nanquantile(trails.days, 1 - share)))


def _last_baskets(trails: Trails) -> Fold:
    shoppers, baskets = trails.shoppers, trails.baskets()
    first, last = baskets[trails.starts[shoppers]], baskets[trails.starts[shoppers + 1] - 1]
    return Fold(trails, (baskets == last) & (last > first))


def _one_of_each(trails: Trails, rng: np.random.Generator) -> Fold:
    """Where hardly anyone has a second basket: one item of the last, moved to a basket of its own."""
    order = np.lexsort((rng.random(len(trails.items)), trails.baskets()))
    hidden = np.zeros(len(order), bool)
    hidden[trails.starts[1:][trails.lengths > 1] - 1] = True
    shuffled = trails._replace(items=trails.items[order], weights=trails.weights[order], steps=trails.steps + hidden)
    return Fold(shuffled, hidden)
