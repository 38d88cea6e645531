"""What sells, and what is selling now."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from modiste.content import Content, Floats, Mask, Numbers
from modiste.events import Trails
from modiste.nearest import Focus
from modiste.recommend.base import Query
from modiste.records import padded

TREND_HALF_LIFE = 21.0  # days


def popularity(trails: Trails, item_count: int, half_life: float = np.inf) -> Floats:
    """The weight of each item's events, less returns and dislikes, halved for every `half_life` days of age."""
    return np.bincount(trails.items, trails.weights * 0.5 ** (trails.ages() / half_life), item_count).astype(np.float32)


@dataclass(frozen=True)
class Popular:
    """The same list for everyone."""

    weights: Floats

    def scores(self, query: Query, eligible: Mask, focus: Focus | None = None) -> Floats:
        return self._scores

    def with_items(self, content: Content, changed: Numbers) -> Self:
        return type(self)(padded(self.weights, len(content)))

    @cached_property
    def _scores(self) -> Floats:
        return np.arcsinh(self.weights)  # grows as a logarithm, so that a boost multiplies it
