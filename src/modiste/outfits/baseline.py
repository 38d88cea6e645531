"""The first paper's method: items go together when they are near in the recommender's style space."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiste.content import Floats, Numbers
from modiste.encoders.vectors import unit_rows
from modiste.nearest import Focus
from modiste.outfits.matcher import Evidence


@dataclass(frozen=True)
class StyleDistance:
    """A `Matcher`. A pair scores 1 less its squared distance as a share of that of two items taken at random."""

    vectors: Floats  # a row to an item

    def scores(self, given: Numbers, focus: Focus | None = None) -> Floats:
        if not len(given):
            return np.zeros(len(self.vectors), np.float32)
        return 1 + 2 * (self._points @ self._points[given].mean(axis=0)) - self._squares - self._squares[given].mean()

    def pair_scores(self, items: Numbers, others: Numbers | None = None) -> Floats:
        others = items if others is None else others
        products = self._points[items] @ self._points[others].T
        return 1 + 2 * products - self._squares[items][:, None] - self._squares[others]

    def full_scores(self, given: Numbers, candidates: Numbers) -> Floats:
        return self.pair_scores(given, candidates).sum(axis=0) / max(1, len(given))

    def outfit_score(self, items: Numbers) -> float:
        return float(self.pair_scores(items)[np.triu_indices(len(items), 1)].mean()) if len(items) > 1 else 0.0

    def style_vectors(self, items: Numbers) -> Floats:
        return unit_rows(self._points[items])

    def evidence(self, item: int, given: Numbers) -> list[Evidence]:
        scores = self.pair_scores(np.array([item]), given)[0]
        if scores.max(initial=0) <= 0:
            return []
        return [Evidence("style", int(given[scores.argmax()]), float(scores.max()))]

    @cached_property
    def _points(self) -> Floats:
        usual_distance = np.sqrt(2 * self.vectors.var(axis=0).sum())
        return (self.vectors - self.vectors.mean(axis=0)) / max(float(usual_distance), 1e-9)

    @cached_property
    def _squares(self) -> Floats:
        return (self._points**2).sum(axis=1)
