"""One ordering from two stages."""

import numpy as np

from modiste.content import Floats, Mask, Numbers

_GAP = 0.01


def lifted(base: Floats, eligible: Mask, candidates: Numbers, reranked: Floats) -> Floats:
    """The candidates in their reranked order, just above every other eligible item, which keeps its base score."""
    if not len(candidates):
        return base
    others = eligible.copy()
    others[candidates] = False
    scores = base.copy()
    scores[candidates] = reranked - reranked.min() + np.where(others, base, base[candidates].min()).max() + _GAP
    return scores
