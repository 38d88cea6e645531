"""From signals to a score: a weight for each, and a small network that corrects the sum."""

import numpy as np

from modiste.catalog import SLOTS
from modiste.choosing import Reranker, fit_weights
from modiste.content import Floats, Numbers
from modiste.outfits.signals import NAMES, PRIOR_WEIGHTS, Signals

PRIOR = np.array(list(PRIOR_WEIGHTS.values()), np.float32)

_TRUST_IN_PRIOR = 4.0  # as much as a few dozen questions
_FEWEST_TO_RERANK = 3000  # questions
# Learning never saw a held-out group's pairs rejected often enough to weigh them, and a refusal must always count.
_FIXED = NAMES.index("rejected")
_VIEWS = 6  # how many times over a summary holds the signals
# By slot. The last place serves an unknown slot.
_CLOTHES = np.isin([*SLOTS, ""], ["outer", "top", "bottom", "one-piece"])
_LEATHER = np.isin([*SLOTS, ""], ["shoes", "bag"])


def summarise(signals: Signals, given: Numbers, choices: Numbers, pairs: Floats, support: Floats) -> Floats:
    """A row for each choice, which begins with the means of its signals.

    `pairs` is `signals.between(given, choices)`, and `support` is what the precedents give the choices.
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
    return np.hstack([*means, in_own_slot, pairs.max(axis=0), support, facts, own_slot], dtype=np.float32)


def fit_signal_weights(summaries: Floats) -> Floats:
    """Drawn towards the prior where questions are few. No signal counts backwards."""
    bounds = [(prior, prior) if place == _FIXED else (0, None) for place, prior in enumerate(PRIOR.tolist())]
    return fit_weights(summaries[..., : len(NAMES)], PRIOR, _TRUST_IN_PRIOR, bounds)


def fit_reranker(summaries: Floats, weights: Floats, rng: np.random.Generator) -> Reranker | None:
    """None where there are too few questions to learn from."""
    if len(summaries) < _FEWEST_TO_RERANK:
        return None
    rejections = slice(_FIXED, _VIEWS * len(NAMES), len(NAMES))
    return Reranker.fit(summaries, summaries[..., : len(NAMES)] @ weights, rng, decay=0.6, ignored=rejections)
