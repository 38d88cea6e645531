"""How alike items are, by their words, photos and colours."""

import numpy as np

from modiste.content import Content, Floats
from modiste.recommend.vectors import dots

WORDS, PHOTO, COLOUR = 0.4, 0.45, 0.15


def likeness_to(one: Content, items: Content) -> Floats:
    """Of each item to a single one, at most 1, over whatever that one has. Zero if it has nothing."""
    total, weights = np.zeros(len(items), np.float32), 0.0
    if one.words.nnz:
        total += WORDS * (items.words @ one.words.toarray()[0])
        weights += WORDS
    for weight, vector, vectors in ((PHOTO, one.photos[0], items.photos), (COLOUR, one.colours[0], items.colours)):
        if vector.any():
            total += weight * dots(vectors, vector)
            weights += weight
    return total / np.float32(weights or 1)


def likeness_among(items: Content) -> Floats:
    """Of each of a few items to each."""
    total = WORDS * (items.words @ items.words.T).toarray()
    total += PHOTO * items.photos @ items.photos.T + COLOUR * items.colours @ items.colours.T
    return total / (total.max(initial=0) or 1)
