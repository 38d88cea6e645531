"""How alike items are, by their words, photos and colours."""

import numpy as np

from modiste.content import Content, Floats, Numbers
from modiste.kernels import kernel
from modiste.nearest import Focus, Index
from modiste.recommend.vectors import Sparse, add_sparse, dots, sparse_parts

WORDS, PHOTO, COLOUR = 0.4, 0.45, 0.15
MOST_HOLDERS = 2_000_000  # that one query visits. Only a large catalog has more, under words that say little
TYPICAL_ITEMS = 2_000


def likeness_to(one: Content, items: Content) -> Floats:
    """Of each item to a single one, at most 1, over whatever that one has. Zero if it has nothing."""
    total = np.zeros(len(items), np.float32)
    if one.words.nnz:
        total += WORDS * (items.words @ one.words.toarray()[0])
    for weight, vector, vectors in ((PHOTO, one.photos[0], items.photos), (COLOUR, one.colours[0], items.colours)):
        if vector.any():
            total += weight * dots(vectors, vector)
    return total / _fullest(one)


def likeness_among(items: Content) -> Floats:
    """Of each of a few items to each."""
    total = WORDS * (items.words @ items.words.T).toarray()
    total += PHOTO * items.photos @ items.photos.T + COLOUR * items.colours @ items.colours.T
    return total / (total.max(initial=0) or 1)


def index_of_looks(content: Content) -> Index | None:
    typical = np.arange(0, len(content), 1 + len(content) // TYPICAL_ITEMS, dtype=np.int32)
    return Index.of(len(content), content.looks, _weighed_looks(content.take(typical)))


def likeness_in(one: Content, content: Content, index: Index, focus: Focus, given: Floats) -> Floats:
    """`given` plus `likeness_to`, for the items in focus."""
    words = shared_words(content, one.words.toarray()[0] * (WORDS / _fullest(one)))
    return index.scores(
        _weighed_looks(one)[0], focus, lambda items: given[items] + likeness_to(one, content.take(items)), given + words
    )


def shared_words(content: Content, profile: Floats) -> Floats:
    """The product of each item's words with a weight for each term."""
    return _shared_words(sparse_parts(content.holders), profile, len(content))


def word_profile(content: Content, items: Numbers, strengths: Floats) -> Floats:
    return _word_profile(sparse_parts(content.words), content.words.shape[1], items, strengths)


def _fullest(one: Content) -> np.float32:
    return np.float32(WORDS * bool(one.words.nnz) + PHOTO * one.photos.any() + COLOUR * one.colours.any() or 1)


def _weighed_looks(items: Content) -> Floats:
    return np.hstack([PHOTO * items.photos, COLOUR * items.colours])


@kernel(nogil=True, fastmath=True)
def _word_profile(words: Sparse, term_count: int, items: Numbers, strengths: Floats) -> Floats:
    starts, terms, weights = words
    profile = np.zeros(term_count, np.float32)
    for place, item in enumerate(items):
        add_sparse(profile, strengths[place], terms, weights, starts[item], starts[item + 1])
    return profile


@kernel(nogil=True, fastmath=True)
def _shared_words(holders: Sparse, profile: Floats, item_count: int) -> Floats:
    starts, holding, weights = holders
    shared, visited = np.zeros(item_count, np.float32), 0
    for term in range(len(profile) - 1, -1, -1):
        if profile[term] != 0 and visited < MOST_HOLDERS:
            add_sparse(shared, profile[term], holding, weights, starts[term], starts[term + 1])
            visited += starts[term + 1] - starts[term]
    return shared
