"""Everything that the ensemble learns from one set of trails, and the signals that those give for a query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from modiste.content import Content, Floats, Mask, Numbers
from modiste.recommend.base import Job, Query
from modiste.recommend.ensemble.company import company_features
from modiste.recommend.ensemble.demand import ERA, LATENESS, TOTAL, TREND, Demand
from modiste.recommend.ensemble.history import History
from modiste.recommend.ensemble.pairs import pair_features
from modiste.recommend.ensemble.walks import Peers, Reach, edge_weights, reach_from
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.graph import Graph, item_graph
from modiste.recommend.likeness import shared_words, word_profile
from modiste.recommend.popular import TREND_HALF_LIFE, popularity
from modiste.records import padded

FADE = 0.7
WALK_STARTS = 40  # the latest items of a history
MOST_EDGES = 200
SPREAD_PRIOR = (0.3, 0.15, 0.3, 0.1, 1.5)


class Signals(NamedTuple):
    history: History
    vectors: list[Floats]
    reach: Reach
    words: Floats  # how much of the history's words each item shares


@dataclass(frozen=True)
class Sources:
    content: Content
    factors: tuple[FactorModel, ...]
    graph: Graph
    edge_weights: Floats
    company: Floats
    peers: Peers
    demand: Demand
    trend: Floats
    last_day: float

    @classmethod
    def of(cls, job: Job, factors: tuple[FactorModel, ...]) -> Self:
        liked, count = job.trails.liked(), job.item_count
        graph = item_graph(liked, count, fade=FADE, most=MOST_EDGES)
        counts = popularity(liked, count)
        return cls(
            job.content,
            factors,
            graph,
            edge_weights(graph, counts),
            company_features(graph, job.content, counts),
            Peers.of(liked, count),
            Demand.of(job.trails, job.content),
            popularity(liked, count, TREND_HALF_LIFE),
            job.trails.last_day,
        )

    def with_items(self, content: Content, changed: Numbers) -> Self:
        return replace(
            self,
            content=content,
            factors=tuple(model.with_items(content, changed) for model in self.factors),
            company=padded(self.company, len(content)),
            demand=self.demand.with_items(content, changed),
        )

    @cached_property
    def met(self) -> Mask:
        return np.asarray(self.demand.own.any(axis=1))

    @cached_property
    def spaces(self) -> list[Floats]:
        return [*(model.targets.vectors for model in self.factors), *self._looks]

    def standing(self, items: Numbers | slice) -> Floats:
        """A row to an item, of what does not depend on the query."""
        parts = [part[items] for part in (self.demand.own, self.demand.expected, self.company)]
        return np.hstack([*parts, np.ones((len(parts[0]), 1), np.float32)])

    @property
    def personal_count(self) -> int:
        """How many of the linear features depend on the query. They come first."""
        return len(self.spaces) + len(SPREAD_PRIOR)

    @property
    def prior_weights(self) -> Floats:
        """How to weigh the linear features before any evidence."""
        standing = np.zeros(self.standing(slice(0)).shape[1])
        standing[[TOTAL, TREND]] = 0.1, 0.4
        return np.array([*[0.3] * len(self.spaces), *SPREAD_PRIOR, *standing], np.float32)

    def vectors(self, query: Query, history: History) -> list[Floats]:
        """One for each of `spaces`, to be multiplied by an item's."""
        looks = (history.profile @ look[history.items] for look in self._looks)
        return [*(model.vector(query) for model in self.factors), *looks]

    def signals(self, query: Query) -> Signals:
        history, content = History.of(query.trail), self.content
        starts = history.items[:WALK_STARTS]
        reach = reach_from(
            self.graph, self.edge_weights, self.peers, query.shopper, starts, history.recent, len(content)
        )
        np.arcsinh(reach.arrived, out=reach.arrived)
        words = shared_words(content, word_profile(content, history.items, history.profile))
        return Signals(history, self.vectors(query, history), reach, words)

    def linear_features(self, signals: Signals, items: Numbers) -> Floats:
        """What the blend weighs, a column to an item."""
        products = [space[items] @ vector for space, vector in zip(self.spaces, signals.vectors, strict=True)]
        spread = signals.reach.arrived[signals.reach.rows[items]]
        return np.vstack([*products, spread.T, signals.words[items], self.standing(items).T])

    def features(self, query: Query, signals: Signals, candidates: Numbers, base: Floats) -> Floats:
        """What the reranker sees, a row to a candidate. They come best first, with their `base` scores."""
        linear = self.linear_features(signals, candidates)
        personal = linear[: self.personal_count]
        spaces = [*self.spaces, *(model.sources.vectors for model in self.factors[-1:])]
        pairs = pair_features(signals.history, candidates, self.graph, self.content, spaces)
        trail = query.trail
        idle = np.log1p(max(0, self.last_day - trail.days[-1])) if not np.isnan(trail.days[-1]) else 0
        usual = self.standing(signals.history.items[:5]).mean(axis=0)
        shopper = np.array(
            [
                np.log(len(trail.items)),
                np.log1p(trail.steps[-1]),
                trail.weights[-1],
                idle,
                *usual[[TOTAL, LATENESS, ERA]],
            ]
        )
        rows = np.vstack(
            [
                base - base[0],
                base - base.mean(),
                np.log1p(np.arange(len(base))),
                linear,
                personal - personal.max(axis=1, keepdims=True),
                pairs,
                np.broadcast_to(shopper[:, None], (len(shopper), len(base))),
            ],
            dtype=np.float32,
        )
        return np.arcsinh(rows.T, where=np.arange(len(rows)) > 0, out=rows.T.copy())

    @cached_property
    def _looks(self) -> list[Floats]:
        return [look for look in (self.content.photos, self.content.colours) if look.shape[1]]
