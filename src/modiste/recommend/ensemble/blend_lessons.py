"""Learning the blend's weights."""

from collections.abc import Sequence

import numpy as np

from modiste.choosing import fit_weights
from modiste.content import Floats, Mask
from modiste.recommend.ensemble.holdout import Question
from modiste.recommend.ensemble.sources import Sources

RIVALS = 64
TRUST = 30.0  # in the prior, as a number of answers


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
