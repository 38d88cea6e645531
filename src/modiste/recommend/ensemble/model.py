"""The trained ensemble."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from modiste.choosing import Reranker
from modiste.content import Content, Floats, Mask, Numbers
from modiste.ranking import top
from modiste.recommend.base import Query
from modiste.recommend.ensemble.blend import Blend
from modiste.recommend.ensemble.sources import Sources
from modiste.recommend.reranking import lifted

CANDIDATES = 150


@dataclass(frozen=True)
class Ensemble:
    sources: Sources
    weights: Floats
    reranker: Reranker | None  # None where the data was too thin for one

    def scores(self, query: Query, eligible: Mask) -> Floats:
        signals = self.sources.signals(query)
        base = self._blend.scores(signals)
        if self.reranker is None or not len(candidates := top(base, eligible, CANDIDATES)):
            return base
        features = self.sources.features(query, signals, candidates, base[candidates])
        return lifted(base, eligible, candidates, base[candidates] + self.reranker(features))

    def with_items(self, content: Content, changed: Numbers) -> Self:
        return replace(self, sources=self.sources.with_items(content, changed))

    @cached_property
    def _blend(self) -> Blend:
        return Blend(self.sources, self.weights)
