"""Questions with known answers, made by hiding the end of the shop's own history."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from modiste.content import Mask, Numbers
from modiste.events import Trail, Trails
from modiste.recommend.base import Query

LONGEST_WINDOW = 70.0  # days
WINDOW_SHARE = 0.15  # of the events, at most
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

    def questions(self, most: int, rng: np.random.Generator) -> list[Question]:
        """Each shopper is asked where their hidden part starts, and once more inside it, as a live shop would be."""
        trails, shoppers = self.trails, self.trails.shoppers
        opens_basket = np.diff(trails.baskets(), prepend=-1) > 0
        points = np.flatnonzero(self.hidden & opens_basket & (np.arange(len(shoppers)) > trails.starts[shoppers]))
        inside = rng.permutation(points[self.hidden[points - 1]])
        inside = inside[np.unique(shoppers[inside], return_index=True)[1]]
        points = rng.permutation(np.concatenate([points[~self.hidden[points - 1]], inside]))[:most]
        questions = (self._question(int(shoppers[point]), point, rng) for point in points.tolist())
        return [question for question in questions if len(question.answers)]

    def _question(self, shopper: int, point: int, rng: np.random.Generator) -> Question:
        whole, split = self.trails.of(shopper), point - self.trails.starts[shopper]
        later, weights = whole.items[split:], whole.weights[split:]
        answers = later[:1] if len(later) == 1 and weights[0] > 0 else _drawn(later, weights, rng)
        before = Trail(whole.items[:split], whole.weights[:split], whole.steps[:split], whole.days[:split])
        return Question(Query(before, shopper), answers, later[weights > 0])


def _drawn(items: Numbers, weights: np.ndarray, rng: np.random.Generator) -> Numbers:
    """A purchase is an answer more often than a view is."""
    return rng.permutation(items[rng.random(len(items)) * max(weights.max(), 0) < weights])[:MOST_ANSWERS]


def folds(trails: Trails) -> Iterator[Fold]:
    """From the latest backwards: the last weeks of all shoppers or, without times, each shopper's last basket."""
    while (hidden := _end_of(trails)).any() and not hidden.all():
        yield (fold := Fold(trails, hidden))
        trails = fold.past


def _end_of(trails: Trails) -> Mask:
    if not len(trails.items):
        return np.zeros(0, bool)
    if np.isnan(trails.days).mean() < 0.5:
        hidden = trails.days > max(trails.last_day - LONGEST_WINDOW, np.nanquantile(trails.days, 1 - WINDOW_SHARE))
        if hidden.any():
            return hidden
    shoppers, baskets = trails.shoppers, trails.baskets()
    first, last = baskets[trails.starts[shoppers]], baskets[trails.starts[shoppers + 1] - 1]
    return (baskets == last) & (last > first)
