"""The item graph and items' words: good top lists from a model that is only counted, with no epochs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from modiste.content import Content, Floats, Mask, Numbers
from modiste.nearest import Focus
from modiste.recommend.base import Job, Query
from modiste.recommend.ensemble.history import History
from modiste.recommend.ensemble.sources import FADE, MOST_EDGES, SPREAD_PRIOR, WALK_STARTS
from modiste.recommend.ensemble.walks import Peers, edge_weights, reach_from
from modiste.recommend.graph import Graph, item_graph
from modiste.recommend.likeness import shared_words, word_profile
from modiste.recommend.popular import TREND_HALF_LIFE, popularity
from modiste.recommend.vectors import dots
from modiste.records import padded

TREND_WEIGHT = np.float32(0.25)
_BY_WALK, _BY_WORDS = np.array(SPREAD_PRIOR[:-1], np.float32), np.float32(SPREAD_PRIOR[-1])


@dataclass(frozen=True)
class Walker:
    """The ensemble's walks and shared words at their prior weights, and what is selling now."""

    content: Content
    graph: Graph
    edge_weights: Floats
    peers: Peers
    trend: Floats

    @classmethod
    def fit(cls, job: Job) -> Self:
        liked, count = job.trails.liked(), job.item_count
        graph = item_graph(liked, count, fade=FADE, most=MOST_EDGES)
        weights = edge_weights(graph, popularity(liked, count))
        return cls(job.content, graph, weights, Peers.of(liked, count), popularity(liked, count, TREND_HALF_LIFE))

    def scores(self, query: Query, eligible: Mask, focus: Focus | None = None) -> Floats:
        history, content = History.of(query.trail), self.content
        scores = self._standing.copy()
        scores += _BY_WORDS * shared_words(content, word_profile(content, history.items, history.profile))
        starts = history.items[:WALK_STARTS]
        reach = reach_from(
            self.graph, self.edge_weights, self.peers, query.shopper, starts, history.recent, len(content)
        )
        scores[reach.items[1:]] += dots(np.arcsinh(reach.arrived[1:]), _BY_WALK)
        return scores

    def with_items(self, content: Content, changed: Numbers) -> Self:
        return replace(self, content=content, trend=padded(self.trend, len(content)))

    @cached_property
    def _standing(self) -> Floats:
        return TREND_WEIGHT * np.arcsinh(self.trend)
