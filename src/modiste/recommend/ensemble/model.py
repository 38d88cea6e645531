"""The trained ensemble."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from modiste.choosing import Reranker
from modiste.content import Content, Floats, Mask, Numbers
from modiste.events import Trails
from modiste.nearest import Focus, Index
from modiste.ranking import top
from modiste.recommend.base import Query, typical_queries
from modiste.recommend.ensemble.blend import Blend
from modiste.recommend.ensemble.sources import Signals, Sources
from modiste.recommend.reranking import lifted

CANDIDATES = 150


@dataclass(frozen=True)
class Ensemble:
    sources: Sources
    weights: Floats
    reranker: Reranker | None  # None where the data was too thin for one
    index: Index | None = None

    def indexed(self, trails: Trails) -> Self:
        return replace(self, index=self._blend.index(typical_queries(trails)))

    def scores(self, query: Query, eligible: Mask, focus: Focus | None = None) -> Floats:
        signals = self.sources.signals(query)
        base, candidates = self.candidates(signals, eligible, focus)
        if self.reranker is None or not len(candidates):
            return base
        features = self.sources.features(query, signals, candidates, base[candidates])
        return lifted(base, eligible, candidates, base[candidates] + self.reranker(features))

    def candidates(self, signals: Signals, eligible: Mask, focus: Focus | None) -> tuple[Floats, Numbers]:
        """Every item's base score, and the best of the eligible by it."""
        if focus is not None:
            others = (mask for mask in focus.masks if not np.array_equal(mask, eligible))
            focus = Focus((eligible, *others), max(focus.depth, CANDIDATES), focus.items)
        base = self._blend.scores(signals, self.index, focus)
        return base, top(base, eligible, CANDIDATES)

    def with_items(self, content: Content, changed: Numbers) -> Self:
        index = self.index and self.index.with_items(changed)
        return replace(self, sources=self.sources.with_items(content, changed), index=index)

    @cached_property
    def _blend(self) -> Blend:
        return Blend(self.sources, self.weights)
