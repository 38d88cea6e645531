"""A factor model's parameters while they are being learnt, each with its own Adagrad rate."""

from typing import NamedTuple

import numpy as np
from numba import get_num_threads, prange

from modiste.content import Content, Floats, Numbers
from modiste.cores import in_parts
from modiste.kernels import kernel
from modiste.recommend.factors.layout import NOTHING, Layout, Span
from modiste.recommend.factors.model import ItemVectors
from modiste.recommend.vectors import Sparse, add_scaled, sparse_parts

INITIAL_SPREAD = 0.01
INITIAL_SQUARES = 0.1  # keeps the first steps of a seldom-seen parameter small
WORD_PENALTY = 0.3  # as a share of the penalty on an item's own vector
PHOTO_PENALTY = 0.1
_WORDS_A_RUN = 32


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


class Met(NamedTuple):
    """The items that a block of shoppers meets, with a row each, so that the work does not grow with the catalog."""

    items: Numbers
    vectors: Floats


class ItemParameters:
    """One vector for each item: its own, plus learnt projections of its words and its photo.

    The projections are multiplied out once for a block of shoppers, and only for the items that the block meets.
    """

    def __init__(self, layout: Layout, content: Content, rate: float, penalty: float, *, bias: bool) -> None:
        def parameters(rows: int, width: int, span: Span, share: float) -> Parameters:
            free = np.zeros(width, np.float32)
            free[0], free[span[0] : span[1]] = bias, 1
            return Parameters(rows if span != NOTHING else 0, free, rate, penalty * share)

        self._content, self._words = content, sparse_parts(content.words)
        self.own = parameters(len(content), layout.width, layout.own, 1)
        self.words = parameters(content.words.shape[1], layout.words[1], layout.words, WORD_PENALTY)
        # For speed these hold only the columns that photos reach: the bias, and then the photos' span.
        self._span = slice(*layout.photos)
        features, reached = content.photos.shape[1] + content.colours.shape[1], 1 + layout.photos[1] - layout.photos[0]
        self.photos = parameters(
            features, reached, (1, reached) if layout.photos != NOTHING else NOTHING, PHOTO_PENALTY
        )

    def scatter_projections(self, rng: np.random.Generator) -> None:
        self.words.scatter(rng)
        self.photos.scatter(rng)

    def meet(self, items: Numbers) -> tuple[Met, Numbers]:
        """With `items` as rows of the result."""
        distinct, rows = _renumbered(items, len(self._content))
        return self._met(distinct), rows

    def step(self, met: Met, rows: Numbers, pulls: Floats, vectors: Floats) -> None:
        """Climb the gradient to which each `rows[entry, column]` adds `pulls[entry, column] * vectors[entry]`."""
        gradients, counts = np.zeros(met.vectors.shape, np.float32), np.zeros(len(met.items), np.float32)
        _sum_by_item(rows, pulls, vectors, gradients, counts, get_num_threads())
        if len(self.photos.values):
            self._step_photos(met.items, gradients, counts)
        if len(self.words.values):
            by_word, shares = np.zeros_like(self.words.values), np.zeros(len(self.words.values), np.float32)
            _sum_by_word(self._words, met.items, gradients, counts, by_word, shares, get_num_threads())
            self.words.step(by_word, shares)
        self.own.step(gradients, counts, met.items)

    def learnt(self) -> ItemVectors:
        vectors, by_photo = self.own.values, np.zeros((len(self.photos.values), self.own.values.shape[1]), np.float32)
        if len(self.words.values) or len(by_photo):
            vectors = self._met(np.arange(len(vectors), dtype=np.int32)).vectors
        by_photo[:, 0], by_photo[:, self._span] = self.photos.values[:, 0], self.photos.values[:, 1:]
        return ItemVectors(vectors, self.words.values, by_photo)

    def _met(self, items: Numbers) -> Met:
        seen = np.empty((len(items) if len(self.photos.values) else 0, self.photos.values.shape[1]), np.float32)
        in_parts(lambda part: np.matmul(self._content.looks(items[part]), self.photos.values, seen[part]), len(seen))
        vectors = np.empty((len(items), self.own.values.shape[1]), np.float32)
        _compose(self.own.values, self._words, self.words.values, seen, self._span.start, items, vectors)
        return Met(items, vectors)

    def _step_photos(self, items: Numbers, gradients: Floats, counts: Floats) -> None:
        def sums(part: slice) -> Floats:
            looks = self._content.looks(items[part])
            slopes = looks.T @ gradients[part, 0], looks.T @ gradients[part, self._span]
            return np.column_stack([*slopes, counts[part] @ np.square(looks, out=looks)])

        total = np.sum(in_parts(sums, len(items)), axis=0)
        self.photos.step(total[:, :-1].copy(), total[:, -1].copy())


@kernel()
def _renumbered(items: Numbers, item_count: int) -> tuple[Numbers, Numbers]:
    rows = np.zeros(item_count, np.int32)
    for item in items.flat:
        rows[item] = 1
    distinct = np.flatnonzero(rows).astype(np.int32)
    for row, item in enumerate(distinct):
        rows[item] = row
    renumbered = np.empty(items.size, np.int32)
    for place, item in enumerate(items.flat):
        renumbered[place] = rows[item]
    return distinct, renumbered.reshape(items.shape)


@kernel(parallel=True, fastmath=True)
def _compose(
    own: Floats, words: Sparse, by_word: Floats, seen: Floats, first: int, items: Numbers, vectors: Floats
) -> None:
    starts, terms, weights = words
    for row in prange(len(items)):
        item, vector = items[row], vectors[row]
        for column in range(len(vector)):
            vector[column] = own[item, column]
        if len(seen):
            vector[0] += seen[row, 0]
            add_scaled(vector[first : first + seen.shape[1] - 1], 1.0, seen[row, 1:])
        for entry in range(starts[item], starts[item + 1] if len(by_word) else 0):
            add_scaled(vector[: by_word.shape[1]], weights[entry], by_word[terms[entry]])


@kernel(parallel=True, fastmath=True)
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


@kernel(parallel=True, fastmath=True)
def _sum_by_word(
    words: Sparse, items: Numbers, gradients: Floats, counts: Floats, sums: Floats, shares: Floats, threads: int
) -> None:
    """Threads take runs of words in turn: the common ones come first, and neighbours share lines of the cache."""
    starts, terms, weights = words
    owners = np.arange(len(sums)) // _WORDS_A_RUN % threads
    for thread in prange(threads):
        for row in range(len(items)):
            for entry in range(starts[items[row]], starts[items[row] + 1]):
                word = terms[entry]
                if owners[word] == thread:
                    add_scaled(sums[word], weights[entry], gradients[row])
                    shares[word] += weights[entry] ** 2 * counts[row]


@kernel(parallel=True, fastmath=True, error_model="numpy")
def _adagrad(
    values: Floats, squares: Floats, rows: Numbers, gradients: Floats, counts: Floats, rates: Floats, penalty: float
) -> None:
    for place in prange(len(rows)):
        if counts[place] > 0:
            value, square, gradient = values[rows[place]], squares[rows[place]], gradients[place]
            pull = penalty * counts[place]
            for column in range(len(rates)):
                slope = gradient[column] - pull * value[column]
                square[column] += slope * slope
                value[column] += rates[column] * slope / np.sqrt(square[column])
