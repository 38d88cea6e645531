"""Plain facts of a shop's sales, which serve strangers and give reasons whatever the model."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from modiste.content import Floats, Mask
from modiste.events import Trails
from modiste.recommend.graph import SHARED, Graph, item_graph, keep_edges
from modiste.recommend.popular import TREND_HALF_LIFE, Popular, popularity
from modiste.records import padded

POPULAR_SHARE = 0.1  # of the items that have events


@dataclass(frozen=True)
class Sales:
    last_day: float  # NaN if no event has a time
    trend: Floats  # recent popularity, or popularity where there are no times
    met: Mask  # the items that had events
    pairs: Graph  # counts of shoppers who bought both, where there are two or more

    @classmethod
    def of(cls, trails: Trails, item_count: int) -> Self:
        pairs = item_graph(trails.bought(), item_count, fade=1, most=50)
        trend, met = (
            popularity(trails, item_count, TREND_HALF_LIFE),
            np.bincount(trails.items, minlength=item_count) > 0,
        )
        return cls(trails.last_day, trend, met, keep_edges(pairs, pairs.strengths[:, SHARED] >= 2))

    def with_count(self, item_count: int) -> Self:
        return replace(self, trend=padded(self.trend, item_count), met=padded(self.met, item_count))

    @cached_property
    def trending(self) -> Popular:
        return Popular(self.trend)

    def is_popular(self, item: int) -> bool:
        return bool(self.trend[item] >= self._popular_from > 0)

    def pair_counts(self, item: int, other: int) -> Floats | None:
        """The strengths of the edge from `item` to `other`."""
        if item + 1 >= len(self.pairs.starts):
            return None
        first, end = self.pairs.starts[item : item + 2]
        edges = np.flatnonzero(self.pairs.neighbours[first:end] == other)
        return self.pairs.strengths[first + edges[0]] if len(edges) else None

    @cached_property
    def _popular_from(self) -> float:
        return float(np.quantile(self.trend[self.met], 1 - POPULAR_SHARE)) if self.met.any() else 0.0
