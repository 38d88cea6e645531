"""A weighted sum of the signals, which is cheap enough to score the whole catalog."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from modiste.choosing import fit_weights
from modiste.content import Floats, Mask
from modiste.recommend.ensemble.holdout import Question
from modiste.recommend.ensemble.sources import Signals, Sources

RIVALS = 64
TRUST = 30.0  # in the prior, as a number of answers
_ROW_BYTES = 32


class Blend:
    """Items with no events have a row of weights of their own, since only their content says anything."""

    def __init__(self, sources: Sources, weights: Floats) -> None:
        self._met, spaces = sources.met.view(np.uint8), sources.spaces
        by_space, self._by_spread, by_standing = np.split(weights, [len(spaces), -sources.standing.shape[1]], axis=1)
        self._by_spread = self._by_spread.copy()
        self._standing = (sources.standing * by_standing[self._met]).sum(axis=1)
        # Reading the vectors is most of a request's time, so they are kept as bytes.
        steps = [np.abs(space).max(axis=0) / 127 + np.float32(1e-12) for space in spaces]
        self._by_column = np.hstack([np.outer(weight, step) for weight, step in zip(by_space.T, steps, strict=True)])
        self._codes = np.zeros((len(self._met), -(-self._by_column.shape[1] // _ROW_BYTES) * _ROW_BYTES), np.int8)
        self._codes[:, : self._by_column.shape[1]] = np.hstack(
            [np.rint(space / step).astype(np.int8) for space, step in zip(spaces, steps, strict=True)]
        )

    def scores(self, signals: Signals) -> Floats:
        vectors = self._by_column * np.concatenate(signals.vectors)
        step = np.abs(vectors).max() / 4096 + np.float32(1e-20)
        codes = np.zeros((2, self._codes.shape[1]), np.int16)
        codes[:, : vectors.shape[1]] = np.rint(vectors / step)
        return _blended(self._codes, codes, step, signals.spread, self._by_spread, self._standing, self._met)


@njit(cache=True, nogil=True, fastmath=True)
def _blended(
    items: NDArray[np.int8],
    queries: NDArray[np.int16],
    step: float,
    spread: Floats,
    by_spread: Floats,
    standing: Floats,
    met: NDArray[np.uint8],
) -> Floats:
    scores = np.empty(len(items), np.float32)
    for item in range(len(items)):
        product, group = np.int32(0), met[item]
        for column in range(items.shape[1]):
            product = np.int32(product + np.int32(items[item, column]) * np.int32(queries[group, column]))
        scores[item] = standing[item] + step * np.float32(product)
    for signal in range(len(spread)):
        unmet_weight, met_weight = by_spread[0, signal], by_spread[1, signal]
        for item in range(len(items)):
            scores[item] += spread[signal, item] * (met_weight if met[item] else unmet_weight)
    return scores


class BlendLessons:
    """Each answer among rivals, half of them drawn by popularity, with the offsets that undo that bias."""

    def __init__(self) -> None:
        self._features: list[Floats] = []
        self._met: list[Mask] = []
        self._offsets: list[Floats] = []

    def __len__(self) -> int:
        return len(self._features)

    def add(self, sources: Sources, questions: Sequence[Question], most: int, rng: np.random.Generator) -> None:
        trend = np.maximum(sources.trend, 0).astype(np.float64) + 1e-9
        chances = (1 / len(trend) + trend / trend.sum()) / 2
        cumulative, offsets, goal = np.cumsum(chances), -np.log(chances).astype(np.float32), len(self) + most
        for question in questions:
            if len(self) >= goal:
                return
            signals = sources.signals(question.query)
            drawn = np.searchsorted(cumulative[:-1], rng.random((len(question.answers), RIVALS)))
            items = np.column_stack([question.answers, drawn])
            void = np.isin(items, np.concatenate([question.query.trail.items, question.later]))
            void[:, 0] = False
            self._features += list(sources.linear_features(signals, items.ravel()).T.reshape(*items.shape, -1))
            self._met += list(sources.met[items])
            self._offsets += list(np.where(void, np.float32(-50), offsets[items]))

    def weights(self, sources: Sources) -> Floats:
        """A row for items with no events and a row for the others. With few lessons they stay near the prior."""
        prior = sources.prior_weights
        if not self._features:
            return np.array([prior, prior])
        features, met = np.array(self._features), np.array(self._met)[..., None]
        spread = (features - features.mean(axis=1, keepdims=True)).std(axis=(0, 1)) + np.float32(0.01)
        features /= spread
        prior = np.tile(prior * spread, 2)
        # A personal signal never counts backwards, so what a shopper disliked always counts against.
        bounds = [(0 if place < sources.personal_count else None, None) for place in range(len(spread))] * 2
        grouped = np.concatenate([features * ~met, features * met], axis=2)
        return fit_weights(grouped, prior, TRUST, bounds, np.array(self._offsets)).reshape(2, -1) / spread
