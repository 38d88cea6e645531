"""Learning to pick among choices. Features are by question and then by choice, and the first choice is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from modiste.content import Floats
from modiste.network import Network, Trainer

_NETWORKS = 4
_BATCH = 128


def fit_weights(
    features: Floats,
    prior: Floats,
    trust: Floats | float,
    bounds: Sequence[tuple[float | None, float | None]],
    offsets: Floats | float = 0.0,
) -> Floats:
    """The weights that best pick the first choices, drawn towards the prior with a force of `trust`."""
    from scipy.optimize import minimize

    rows = features.reshape(-1, features.shape[-1])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax((rows @ weights.astype(np.float32)).reshape(features.shape[:2]) + offsets)
        away = weights - prior
        value = -np.log(chances[:, 0].astype(np.float64) + 1e-30).sum() + (trust * away) @ away / 2
        chances[:, 0] -= 1
        return value, chances.ravel() @ rows + trust * away

    found = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B", options={"maxiter": 150})
    return np.asarray(found.x, np.float32)


@dataclass(frozen=True)
class Reranker:
    """A few small networks, averaged, that correct a score."""

    centre: Floats
    scale: Floats
    network: Network

    @classmethod
    def fit(
        cls, features: Floats, scores: Floats, rng: np.random.Generator, *, decay: float, ignored: slice = slice(0)
    ) -> "Reranker":
        sample = features[:: 1 + len(features) // 5000]
        centre, spread = sample.mean(axis=(0, 1)), sample.std(axis=(0, 1))
        # What never varied here must not count later.
        scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.05), 0).astype(np.float32)
        scale[ignored] = 0
        inputs = (features - centre) * scale
        networks = [_train(inputs, scores, decay, rng) for _ in range(_NETWORKS)]
        return cls(centre, scale, Network.joined(networks, np.full((_NETWORKS, 1), 1 / _NETWORKS, np.float32)))

    def __call__(self, features: Floats) -> Floats:
        return self.network((features - self.centre) * self.scale)[..., 0]


def _train(inputs: Floats, scores: Floats, decay: float, rng: np.random.Generator) -> Network:
    steps = max(8 * len(inputs) // _BATCH, 20)
    network = Network.random(inputs.shape[-1], 48, 1, rng)
    network.direct[:], network.outer[:] = 0, 0  # it starts from the score that it corrects
    trainer = Trainer(network, rng, steps=steps, rate=0.005, decay=decay, dropout=0.03)
    for _ in range(steps):
        chosen = rng.integers(len(inputs), size=_BATCH)
        trainer.step(inputs[chosen].reshape(-1, inputs.shape[-1]), partial(_slope, scores[chosen]))
    return network


def _slope(scores: Floats, outputs: Floats) -> Floats:
    errors = softmax(scores + outputs.reshape(scores.shape))
    errors[:, 0] -= 1
    # Only differences within a question count, so nothing else keeps the corrections near zero.
    return errors.reshape(-1, 1) + 0.003 * outputs


def softmax(odds: np.ndarray) -> np.ndarray:
    chances = np.exp(odds - odds.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)
