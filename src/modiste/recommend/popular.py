"""What sells, and what is selling now."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.content import Content, Floats, Mask, Numbers
from modiste.events import Trails
from modiste.recommend.base import Query
from modiste.recommend.vectors import padded

TREND_HALF_LIFE = 21.0  # days


def popularity(trails: Trails, item_count: int, half_life: float | None = None, day: float | None = None) -> Floats:
    """The weight of each item's events, less returns and dislikes, halved for every `half_life` days before `day`."""
    weights: np.ndarray = trails.weights
    if half_life is not None and not np.isnan(last := trails.last_day if day is None else day):
        first = np.fmin.reduce(trails.days)  # undated events came before the dated ones
        weights = weights * 0.5 ** ((last - np.nan_to_num(trails.days, nan=first)) / half_life)
    return np.bincount(trails.items, weights, item_count).astype(np.float32)


@dataclass(frozen=True)
class Popular:
    """The same list for everyone."""

    weights: Floats

    def scores(self, query: Query, eligible: Mask) -> Floats:
        return np.arcsinh(self.weights)  # grows as a logarithm, so that a boost multiplies it

    def with_items(self, content: Content, changed: Numbers) -> Self:
        return type(self)(padded(self.weights, len(content)))
