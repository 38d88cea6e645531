"""From signals to a score: a weight for each, and a small network that corrects the sum."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from modiste.catalog import SLOTS
from modiste.content import Floats, Numbers
from modiste.outfits.network import Network, Trainer
from modiste.outfits.signals import NAMES, PRIOR_WEIGHTS, Signals

PRIOR = np.array(list(PRIOR_WEIGHTS.values()), np.float32)

_TRUST_IN_PRIOR = 4.0  # as much as a few dozen questions
_FEWEST_TO_RERANK = 3000  # questions
_NETWORKS = 4
_BATCH = 128
# Learning never saw a held-out group's pairs rejected often enough to weigh them, and a refusal must always count.
_FIXED = NAMES.index("rejected")
_VIEWS = 6  # how many times over a summary holds the signals
# By slot. The last place serves an unknown slot.
_CLOTHES = np.isin([*SLOTS, ""], ["outer", "top", "bottom", "one-piece"])
_LEATHER = np.isin([*SLOTS, ""], ["shoes", "bag"])


def summarise(signals: Signals, given: Numbers, choices: Numbers, pairs: Floats, closeness: Floats) -> Floats:
    """A row for each choice, which begins with the means of its signals.

    `pairs` is `signals.between(given, choices)`, and `closeness` is that of the given items to the precedents.
    """
    slots, worn = signals.slots[given], signals.counts[given]
    same_slot = slots[:, None] == signals.slots[choices]
    # A set's two halves look alike, shoes echo a bag, and earrings worn with everything say little.
    views = np.array([np.ones(len(given)), _CLOTHES[slots], _LEATHER[slots], (1 + worn) ** -0.5], np.float32)
    means = np.tensordot(views / np.maximum(views.sum(axis=1, keepdims=True), 1e-6), pairs, 1)
    in_own_slot = (pairs * same_slot[..., None]).sum(axis=0) / np.maximum(1, same_slot.sum(axis=0))[:, None]
    facts = np.empty((len(choices), 6), np.float32)
    facts[:, :3] = np.log(len(given)), np.log1p(worn).mean(), np.mean(worn == 0)
    facts[:, 3:].T[:] = same_slot.mean(axis=0), np.log1p(signals.counts[choices]), signals.counts[choices] == 0
    own_slot = signals.slots[choices, None] == np.arange(len(SLOTS))
    support = signals.precedents.support(closeness, choices)
    return np.hstack([*means, in_own_slot, pairs.max(axis=0), support, facts, own_slot], dtype=np.float32)


def fit_weights(summaries: Floats) -> Floats:
    """The weights that best pick each question's first choice, drawn towards the prior where questions are few."""
    from scipy.optimize import minimize

    means = summaries[..., : len(NAMES)].astype(np.float64)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, away = _softmax(means @ weights), weights - PRIOR
        value = -np.log(chances[:, 0] + 1e-30).sum() + _TRUST_IN_PRIOR * away @ away / 2
        chances[:, 0] -= 1
        return value, np.tensordot(chances, means) + _TRUST_IN_PRIOR * away

    bounds = [(prior, prior) if place == _FIXED else (0, None) for place, prior in enumerate(PRIOR)]
    return minimize(loss, PRIOR, jac=True, bounds=bounds, method="L-BFGS-B").x.astype(np.float32)


@dataclass(frozen=True)
class Reranker:
    centre: Floats
    scale: Floats
    network: Network

    @classmethod
    def fit(cls, summaries: Floats, weights: Floats, rng: np.random.Generator) -> "Reranker | None":
        """None where there are too few questions to learn from."""
        if len(summaries) < _FEWEST_TO_RERANK:
            return None
        centre, spread = summaries.mean(axis=(0, 1)), summaries.std(axis=(0, 1))
        # What never varied here, such as a slot that no group has, must not count later.
        scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.05), 0).astype(np.float32)
        scale[_FIXED : _VIEWS * len(NAMES) : len(NAMES)] = 0
        inputs, sums = (summaries - centre) * scale, summaries[..., : len(NAMES)] @ weights
        networks = [_train(inputs, sums, rng) for _ in range(_NETWORKS)]
        return cls(centre, scale, Network.joined(networks, np.full((_NETWORKS, 1), 1 / _NETWORKS, np.float32)))

    def __call__(self, summaries: Floats) -> Floats:
        return self.network((summaries - self.centre) * self.scale)[..., 0]


def _train(inputs: Floats, sums: Floats, rng: np.random.Generator) -> Network:
    steps = 8 * len(inputs) // _BATCH
    network = Network.random(inputs.shape[-1], 48, 1, rng)
    network.direct[:], network.outer[:] = 0, 0  # it starts from the weighted sum
    trainer = Trainer(network, rng, steps=steps, rate=0.005, decay=0.6, dropout=0.03)
    for _ in range(steps):
        chosen = rng.integers(len(inputs), size=_BATCH)
        trainer.step(inputs[chosen].reshape(-1, inputs.shape[-1]), partial(_slope, sums[chosen]))
    return network


def _slope(sums: Floats, outputs: Floats) -> Floats:
    errors = _softmax(sums + outputs.reshape(sums.shape))
    errors[:, 0] -= 1
    # Choices share a slot, so nothing else keeps the corrections of different slots near to each other.
    return errors.reshape(-1, 1) + 0.003 * outputs


def _softmax(odds: np.ndarray) -> np.ndarray:
    chances = np.exp(odds - odds.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)
