"""What each item brings to an outfit by itself."""

import numpy as np

from modiste.content import Floats
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.recommend.base import Query

# Beside pair scores, which are log odds.
WORDS_WEIGHT = 8.0
_TASTE_WEIGHT, _TREND_WEIGHT = 1.0, 0.25  # for each standard deviation
_STRONGEST_TASTE = 3.0
_DOUBT = 2.0  # an item whose slot is a guess could be a blunder


def own_appeal(view: View, query: Query) -> Floats:
    """The shopper's taste, or what is trending for a stranger, with the merchandiser's boosts."""
    boosts = view.boosted(np.zeros(len(view.available), np.float32))
    liking = taste(view, query) - boosts
    usual = liking[view.available] if view.available.any() else liking
    liking = ((liking - usual.mean()) / max(float(usual.std()), 1e-3)).clip(-_STRONGEST_TASTE, _STRONGEST_TASTE)
    weight = _TASTE_WEIGHT if len(query.trail.items) else _TREND_WEIGHT
    return (weight * liking + boosts - _DOUBT * view.model.traits.doubtful).astype(np.float32)
