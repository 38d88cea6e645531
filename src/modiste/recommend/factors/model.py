"""A trained factor model."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from modiste.content import Content, Floats, Mask, Numbers
from modiste.events import Trails
from modiste.nearest import Focus, Index
from modiste.recommend.base import Query, typical_queries
from modiste.recommend.factors.kernels import query_vector
from modiste.recommend.factors.layout import NOTHING, Layout
from modiste.recommend.vectors import dots
from modiste.records import padded


@dataclass(frozen=True)
class ItemVectors:
    vectors: Floats  # no rows in a model that has no use for them
    words: Floats  # what each word adds to the start of a vector
    photos: Floats  # what each photo feature adds

    def with_items(self, content: Content, items: Numbers) -> Self:
        """These items get the vector that their content alone gives."""
        if not len(self.vectors):
            return self
        vectors = padded(self.vectors, len(content))
        vectors[items] = 0
        if len(self.words):
            vectors[items, : self.words.shape[1]] += content.words[items] @ self.words
        if len(self.photos):
            vectors[items] += content.looks(items) @ self.photos
        return replace(self, vectors=vectors)


@dataclass(frozen=True)
class FactorModel:
    layout: Layout
    targets: ItemVectors  # an item as a candidate
    sources: ItemVectors  # an item in a history
    met: Mask  # the items that have learnt from events
    personal: Floats  # by shopper; zero for one who had no events
    lag_weights: Floats
    personal_lag_weights: Floats
    index: Index | None = None

    def indexed(self, trails: Trails) -> Self:
        vectors = self.targets.vectors
        queries = (self.vector(query) for query in typical_queries(trails))
        return replace(self, index=Index.of(len(vectors), vectors.__getitem__, queries))

    def scores(self, query: Query, eligible: Mask, focus: Focus | None = None) -> Floats:
        vectors, vector = self.targets.vectors, self.vector(query)
        if self.index is None or focus is None:
            return dots(vectors, vector)
        return self.index.scores(vector, focus, lambda items: dots(vectors[items], vector))

    def vector(self, query: Query) -> Floats:
        personal, lag_weights = np.zeros(self.personal.shape[1], np.float32), self.lag_weights
        if 0 <= query.shopper < len(self.personal):
            personal, lag_weights = self.personal[query.shopper], lag_weights + self.personal_lag_weights[query.shopper]
        if not len(query.trail.items):
            personal = np.zeros_like(personal)  # their events were withdrawn or erased
        elif self.layout.history == NOTHING and not personal.any():
            personal = self._stand_in(query)
        return query_vector(self.layout.terms, self.sources.vectors, query.trail, personal, lag_weights)

    def with_items(self, content: Content, changed: Numbers) -> Self:
        met = padded(self.met, len(content))
        cold = changed[~met[changed]]
        targets, sources = self.targets.with_items(content, cold), self.sources.with_items(content, cold)
        return replace(
            self, targets=targets, sources=sources, met=met, index=self.index and self.index.with_items(cold)
        )

    def _stand_in(self, query: Query) -> Floats:
        """For a newcomer, in a model that knows shoppers only by their own vectors: point at what they have met."""
        low, high = self.layout.personal
        direction = query.trail.weights @ self.targets.vectors[query.trail.items, low:high]
        return (direction * self._usual_length / (np.linalg.norm(direction) or 1)).astype(np.float32)

    @cached_property
    def _usual_length(self) -> float:
        lengths = np.linalg.norm(self.personal, axis=1)
        return float(lengths.sum() / max(np.count_nonzero(lengths), 1))
