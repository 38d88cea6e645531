"""One ordering from two stages."""

from modiste.content import Floats, Mask, Numbers
from modiste.ranking import top

_GAP = 0.01


def lifted(base: Floats, eligible: Mask, candidates: Numbers, reranked: Floats) -> Floats:
    """The candidates in their reranked order, just above every other eligible item, which keeps its base score."""
    if not len(candidates):
        return base
    others = eligible.copy()
    others[candidates] = False
    scores, bar = base.copy(), base[top(base, others, 1)].max(initial=base[candidates].min())
    scores[candidates] = reranked - reranked.min() + bar + _GAP
    return scores
