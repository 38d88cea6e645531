"""Everything that the ensemble learns from one set of trails, and the signals that those give for a query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from modiste.content import Content, Floats, Mask, Numbers
from modiste.recommend.base import Job, Query
from modiste.recommend.ensemble.company import company_features
from modiste.recommend.ensemble.demand import ERA, LATENESS, TOTAL, TREND, Demand
from modiste.recommend.ensemble.history import History
from modiste.recommend.ensemble.pairs import pair_features
from modiste.recommend.ensemble.walks import HOPS, Peers, edge_weights, follow_peers, walk
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.graph import Graph, item_graph
from modiste.recommend.popular import TREND_HALF_LIFE, popularity
from modiste.recommend.vectors import Sparse, add_sparse, padded, sparse_parts

FADE = 0.7
WALK_STARTS = 40  # the latest items of a history
MOST_EDGES = 200
_SPREAD_PRIOR = (0.3, 0.15, 0.3, 0.1, 1.5)
_SPREAD_SCALES = np.array([100, 300, 1000, 100], np.float32)[:, None]  # where each walk's logarithm sets in


class Signals(NamedTuple):
    history: History
    vectors: list[Floats]  # one for each of `Sources.spaces`, to be multiplied by an item's
    spread: Floats  # a column to an item: the hops of the walk, the peers, and shared words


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

    @cached_property
    def standing(self) -> Floats:
        """A row to an item, of what does not depend on the query."""
        return np.hstack(
            [self.demand.own, self.demand.expected, self.company, np.ones((len(self.content), 1), np.float32)]
        )

    @property
    def personal_count(self) -> int:
        """How many of the linear features depend on the query. They come first."""
        return len(self.spaces) + len(_SPREAD_PRIOR)

    @property
    def prior_weights(self) -> Floats:
        """How to weigh the linear features before any evidence."""
        standing = np.zeros(self.standing.shape[1])
        standing[[TOTAL, TREND]] = 0.1, 0.4
        return np.array([*[0.3] * len(self.spaces), *_SPREAD_PRIOR, *standing], np.float32)

    def signals(self, query: Query) -> Signals:
        history = History.of(query.trail)
        profile = history.lasting / np.float32(np.sqrt(np.abs(history.lasting).sum()))
        vectors = [
            *(model.vector(query) for model in self.factors),
            *(profile @ look[history.items] for look in self._looks),
        ]
        spread = np.zeros((HOPS + 2, len(self.content)), np.float32)
        walk(self.graph, self.edge_weights, history.items[:WALK_STARTS], history.recent, spread[:HOPS])
        follow_peers(self.peers, query.shopper, history.items[:WALK_STARTS], history.recent, spread[HOPS])
        np.arcsinh(spread[: HOPS + 1] * _SPREAD_SCALES, out=spread[: HOPS + 1])
        _add_shared_words(sparse_parts(self.content.words), self._holders, history.items, profile, spread[-1])
        return Signals(history, vectors, spread)

    def linear_features(self, signals: Signals, items: Numbers) -> Floats:
        """What the blend weighs, a column to an item."""
        products = [space[items] @ vector for space, vector in zip(self.spaces, signals.vectors, strict=True)]
        return np.vstack([*products, signals.spread[:, items], self.standing[items].T])

    def features(self, query: Query, signals: Signals, candidates: Numbers, base: Floats) -> Floats:
        """What the reranker sees, a row to a candidate. They come best first, with their `base` scores."""
        linear = self.linear_features(signals, candidates)
        personal = linear[: self.personal_count]
        spaces = [*self.spaces, *(model.sources.vectors for model in self.factors[-1:])]
        pairs = pair_features(signals.history, candidates, self.graph, self.content, spaces)
        trail = query.trail
        idle = np.log1p(max(0, self.last_day - trail.days[-1])) if not np.isnan(trail.days[-1]) else 0
        usual = self.standing[signals.history.items[:5]].mean(axis=0)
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

    @cached_property
    def _holders(self) -> Sparse:
        return sparse_parts(csr_array(self.content.words.T))


@njit(cache=True, nogil=True, fastmath=True)
def _add_shared_words(words: Sparse, holders: Sparse, items: Numbers, strengths: Floats, shared: Floats) -> None:
    profile = np.zeros(len(holders[0]) - 1, np.float32)
    for place, item in enumerate(items):
        add_sparse(profile, strengths[place], words[1], words[2], words[0][item], words[0][item + 1])
    starts, holding, weights = holders
    for term in range(len(profile)):
        if profile[term] != 0:
            add_sparse(shared, profile[term], holding, weights, starts[term], starts[term + 1])
