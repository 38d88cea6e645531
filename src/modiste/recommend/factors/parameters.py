"""A factor model's parameters while they are being learnt, each with its own Adagrad rate."""

import numpy as np
from numba import get_num_threads, njit, prange
from scipy.sparse import csr_array

from modiste.content import Content, Floats, Numbers
from modiste.recommend.factors.layout import NOTHING, Layout, Span
from modiste.recommend.factors.model import ItemVectors, photo_features
from modiste.recommend.vectors import Sparse, add_scaled, sparse_parts

INITIAL_SPREAD = 0.01
INITIAL_SQUARES = 0.1  # keeps the first steps of a seldom-seen parameter small
WORD_PENALTY = 0.3  # as a share of the penalty on an item's own vector
PHOTO_PENALTY = 0.1


class Parameters:
    """Rows of parameters. Only the `free` columns ever leave zero."""

    def __init__(self, rows: int, free: Floats, rate: float, penalty: float) -> None:
        self.values = np.zeros((rows, len(free)), np.float32)
        self._squares = np.full_like(self.values, INITIAL_SQUARES)
        self._rates, self._penalty = np.float32(rate) * free, np.float32(penalty)

    def scatter(self, rng: np.random.Generator) -> None:
        noise = rng.standard_normal(self.values.shape, np.float32)
        self.values[:] = INITIAL_SPREAD * noise * (self._rates > 0)

    def step(self, gradients: Floats, counts: Floats, rows: Numbers | None = None) -> None:
        """Climb the gradients of `rows`, or of all. The penalty is paid once for each time that a row took part."""
        rows = np.arange(len(counts), dtype=np.int32) if rows is None else rows
        _adagrad(self.values, self._squares, rows, gradients, counts, self._rates, self._penalty)


class ItemParameters:
    """One vector for each item: its own, plus learnt projections of its words and its photo.

    The projections are multiplied out once for a block of shoppers, and only for the items that the block meets.
    """

    def __init__(self, layout: Layout, content: Content, rate: float, penalty: float, *, bias: bool) -> None:
        def parameters(rows: int, width: int, span: Span, share: float) -> Parameters:
            free = np.zeros(width, np.float32)
            free[0], free[span[0] : span[1]] = bias, 1
            return Parameters(rows if span != NOTHING else 0, free, rate, penalty * share)

        self._words, self._by_word = sparse_parts(content.words), sparse_parts(csr_array(content.words.T))
        self._photos = photo_features(content)
        self.own = parameters(len(content), layout.width, layout.own, 1)
        self.words = parameters(content.words.shape[1], layout.words[1], layout.words, WORD_PENALTY)
        self.photos = parameters(self._photos.shape[1], layout.width, layout.photos, PHOTO_PENALTY)
        self._has_content = len(self.words.values) or len(self.photos.values)
        self._vectors = np.zeros_like(self.own.values) if self._has_content else self.own.values
        self._gradients, self._counts = np.zeros_like(self.own.values), np.zeros(len(content), np.float32)

    def scatter_projections(self, rng: np.random.Generator) -> None:
        self.words.scatter(rng)
        self.photos.scatter(rng)

    def vectors(self, items: Numbers | None = None) -> Floats:
        """A row for every item, of which those of `items` are up to date."""
        if self._has_content:
            wanted = np.ones(len(self._vectors)) if items is None else np.bincount(items.ravel())
            rows = np.flatnonzero(wanted).astype(np.int32)
            seen = self._photos[rows] @ self.photos.values if len(self.photos.values) else self.photos.values
            _compose(self.own.values, self._words, self.words.values, seen, rows, self._vectors)
        return self._vectors

    def step(self, items: Numbers, pulls: Floats, vectors: Floats) -> None:
        """Climb the gradient to which each `items[row, column]` adds `pulls[row, column] * vectors[row]`."""
        gradients, counts = self._gradients, self._counts
        _sum_by_item(items, pulls, vectors, gradients, counts, get_num_threads())
        if len(self.photos.values):
            rows = np.flatnonzero(counts)
            features = self._photos[rows]
            self.photos.step(features.T @ gradients[rows], counts[rows] @ np.square(features))
        if len(self.words.values):
            by_word, shares = np.zeros_like(self.words.values), np.zeros(len(self.words.values), np.float32)
            _sum_by_word(self._by_word, gradients, counts, by_word, shares, get_num_threads())
            self.words.step(by_word, shares)
        self.own.step(gradients, counts)

    def learnt(self) -> ItemVectors:
        return ItemVectors(self.vectors(), self.words.values, self.photos.values)


@njit(cache=True, parallel=True, fastmath=True)
def _compose(own: Floats, words: Sparse, by_word: Floats, seen: Floats, rows: Numbers, vectors: Floats) -> None:
    starts, terms, weights = words
    for place in prange(len(rows)):
        item = rows[place]
        vector = vectors[item]
        for column in range(len(vector)):
            vector[column] = own[item, column]
        if len(seen):
            add_scaled(vector, 1.0, seen[place])
        for entry in range(starts[item], starts[item + 1] if len(by_word) else 0):
            add_scaled(vector[: by_word.shape[1]], weights[entry], by_word[terms[entry]])


@njit(cache=True, parallel=True, fastmath=True)
def _sum_by_item(items: Numbers, pulls: Floats, vectors: Floats, sums: Floats, counts: Floats, threads: int) -> None:
    """Each thread has its own range of items."""
    rival_share = 1 / max(items.shape[1] - 1, 1)
    for thread in prange(threads):
        low, high = len(sums) * thread // threads, len(sums) * (thread + 1) // threads
        for row in range(len(items)):
            for column in range(items.shape[1]):
                item = items[row, column]
                if low <= item < high:
                    add_scaled(sums[item], pulls[row, column], vectors[row])
                    counts[item] += rival_share if column else 1.0


@njit(cache=True, parallel=True, fastmath=True)
def _sum_by_word(
    by_word: Sparse, gradients: Floats, counts: Floats, sums: Floats, shares: Floats, threads: int
) -> None:
    """Threads take words in turn, since the common ones come first."""
    starts, items, weights = by_word
    for thread in prange(threads):
        for word in range(thread, len(sums), threads):
            for entry in range(starts[word], starts[word + 1]):
                if counts[items[entry]] > 0:
                    add_scaled(sums[word], weights[entry], gradients[items[entry]])
                    shares[word] += weights[entry] ** 2 * counts[items[entry]]


@njit(cache=True, parallel=True, fastmath=True, error_model="numpy")
def _adagrad(
    values: Floats, squares: Floats, rows: Numbers, gradients: Floats, counts: Floats, rates: Floats, penalty: float
) -> None:
    """Clears the gradients and counts while they are in the cache."""
    for place in prange(len(rows)):
        if counts[place] > 0:
            value, square, gradient = values[rows[place]], squares[rows[place]], gradients[place]
            pull = penalty * counts[place]
            for column in range(len(rates)):
                slope = gradient[column] - pull * value[column]
                square[column] += slope * slope
                value[column] += rates[column] * slope / np.sqrt(square[column])
                gradient[column] = 0
            counts[place] = 0
