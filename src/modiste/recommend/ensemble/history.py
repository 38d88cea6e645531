"""A trail as the signals read it."""

from typing import NamedTuple

import numpy as np

from modiste.content import Floats, Numbers
from modiste.events import Trail

LONGEST = 200  # entries


class History(NamedTuple):
    """Newest first. Weights are below zero for what was returned or disliked, and scaled to a largest of one."""

    items: Numbers
    ages: Numbers  # in baskets
    recent: Floats  # weights that favour the last few baskets
    profile: Floats  # weights that fade slowly, and are scaled down in a long history

    @classmethod
    def of(cls, trail: Trail) -> "History":
        latest = slice(None, -LONGEST - 1, -1)
        items, weights, steps = trail.items[latest].copy(), trail.weights[latest].copy(), trail.steps[latest]
        ages = np.zeros(len(items), np.int32)
        np.cumsum(steps[1:] != steps[:-1], out=ages[1:])
        weights /= np.abs(weights).max(initial=1e-9)
        lasting = weights * _LASTING[ages]
        return cls(items, ages, weights * _RECENT[ages], lasting / np.float32(np.sqrt(np.abs(lasting).sum())))


_RECENT = (0.8 * 0.6 ** np.arange(LONGEST) + 0.2 * 0.93 ** np.arange(LONGEST)).astype(np.float32)
_LASTING = (0.95 ** np.arange(LONGEST)).astype(np.float32)
