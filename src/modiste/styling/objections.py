"""What a stylist holds against a pair.

A search for the very best pairs finds what the matcher overrates, which a test on real outfits never shows.
"""

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.outfits import Matcher
from modiste.styling.orders import Order
from modiste.styling.wardrobe import SHOES

_FREE_FORMALITY_GAP, _FORMALITY_CLASH = 1.3, 3.0
_AWKWARD, _TWO_PRINTS = 20.0, 12.0
_ONE_COLOUR = 0.25  # the share of its score that a pair in one colour loses, or outfits are fuchsia from head to toe

# Garments, or families of them.
_NOT_WITH = {
    "cardigan": ("sweater", "sweatshirt"),
    "vest": ("sweater vest",),
    "blazer": ("hoodie", "flip-flops"),
    "belt": ("dress", "shorts", "joggers", "leggings", "dungarees", "tracksuit", "sweatshirt"),
    "coat": ("shorts", "mules"),
    "necklace": ("scarf", "hoodie"),
    "sunglasses": ("beanie", "gown"),
}


def worn_pair_scores(order: Order, matcher: Matcher, items: Numbers) -> Floats:
    """The matcher's scores, less the objections, and minus infinity for a forbidden pair."""
    traits, pairs = order.wardrobe.traits, matcher.pair_scores(items)
    colour, formality = np.unique(traits.colour[items], return_inverse=True)[1], traits.formality[items]
    pairs -= _ONE_COLOUR * np.maximum(pairs, 0) * ((colour[:, None] == colour) & (traits.colour[items] != ""))
    pairs -= _FORMALITY_CLASH * np.maximum(np.abs(formality[:, None] - formality) - _FREE_FORMALITY_GAP, 0)
    pairs -= np.float32(_AWKWARD) * _awkward(traits.garment[items], traits.family[items])
    if order.printed:
        loud = order.printed(items) & (traits.slot[items] < SHOES)
        pairs -= np.float32(_TWO_PRINTS) * np.outer(loud, loud)
    pairs[order.wardrobe.crowding(items, items)] = -np.inf
    for row in np.flatnonzero(np.isin(items, list(order.blocked))):
        pairs[row, np.isin(items, order.blocked[items[row]])] = -np.inf
    return pairs


def _awkward(garments: np.ndarray, families: np.ndarray) -> Mask:
    garments, firsts, numbers = np.unique(garments, return_index=True, return_inverse=True)
    names, pairs = np.stack([garments, families[firsts]]), np.zeros((len(garments), len(garments)), bool)
    for name, others in _NOT_WITH.items():
        pairs |= np.outer((names == name).any(axis=0), np.isin(names, others).any(axis=0))
    return (pairs | pairs.T)[numbers][:, numbers]
