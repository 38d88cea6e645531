"""Events held out of a factor model's training, to tell when to stop."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.content import Floats, Numbers
from modiste.events import Trail, Trails, trail_of
from modiste.kernels import kernel
from modiste.recommend.factors.kernels import query_vector
from modiste.recommend.factors.layout import Terms
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.vectors import dot

FEWEST_SHOPPERS = 100  # with fewer, the AUC is too noisy to stop by
MOST_SHOPPERS = 3_000
RIVALS = 400


@dataclass(frozen=True)
class Validation:
    """One item from the last basket of each of a sample of shoppers."""

    training: Trails
    shoppers: Numbers
    rivals: Numbers  # column zero is the item that was held out

    @classmethod
    def of(cls, trails: Trails, rng: np.random.Generator) -> Self:
        able = np.flatnonzero(trails.lengths > 1)
        count = min(len(able), MOST_SHOPPERS) if len(able) >= FEWEST_SHOPPERS else 0
        shoppers = np.sort(rng.choice(able, count, replace=False)).astype(np.int32)
        held = np.array([trails.starts[s] + rng.choice(_last_basket(trails.of(s))) for s in shoppers], np.int64)
        kept = np.ones(len(trails.items), bool)
        kept[held] = False
        rivals = rng.choice(np.unique(trails.items), (count, 1 + RIVALS))
        rivals[:, 0] = trails.items[held]
        return cls(trails.keep(kept), shoppers, rivals)

    def __len__(self) -> int:
        return len(self.shoppers)

    def figures(self, model: FactorModel) -> tuple[float, float]:
        """The AUC, and the mean reciprocal rank, which looks at the top of the list."""
        shoppers = self.shoppers
        vectors = (model.targets.vectors, model.sources.vectors, model.personal[shoppers])
        lag_weights = model.lag_weights + model.personal_lag_weights[shoppers]
        losses = _losses(model.layout.terms, self.training, shoppers, self.rivals, *vectors, lag_weights)
        return float(1 - losses.mean() / RIVALS), float(np.mean(1 / (1 + losses)))


def _last_basket(trail: Trail) -> np.ndarray:
    return np.flatnonzero(trail.steps == trail.steps[-1])


@kernel(nogil=True)
def _losses(
    terms: Terms,
    trails: Trails,
    shoppers: Numbers,
    rivals: Numbers,
    targets: Floats,
    sources: Floats,
    personal: Floats,
    lag_weights: Floats,
) -> Floats:
    losses = np.zeros(len(shoppers), np.float32)
    for place in range(len(shoppers)):
        query = query_vector(terms, sources, trail_of(trails, shoppers[place]), personal[place], lag_weights[place])
        wanted = dot(query, targets[rivals[place, 0]])
        for rival in rivals[place, 1:]:
            losses[place] += (np.sign(dot(query, targets[rival]) - wanted) + 1) / 2
    return losses
