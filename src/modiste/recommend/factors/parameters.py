"""A factor model's parameters while they are being learnt, each with its own Adagrad rate."""

import numpy as np
from numba import get_num_threads, njit, prange
from scipy.sparse import csr_array

from modiste.content import Content, Floats, Numbers
from modiste.recommend.factors.layout import NOTHING, Layout, Span
from modiste.recommend.factors.model import ItemVectors, photo_features
from modiste.recommend.vectors import add_scaled

INITIAL_SPREAD = 0.01
INITIAL_SQUARES = 0.1  # keeps the first steps of a seldom-seen parameter small
CONTENT_PENALTY = 0.3  # as a share of the penalty on an item's own vector
PHOTO_PENALTY = 0.1


class Parameters:
    """Rows of parameters. Only the `free` columns ever leave zero."""

    def __init__(self, rows: int, free: Floats, rate: float, penalty: float) -> None:
        self.values = np.zeros((rows, len(free)), np.float32)
        self._squares = np.full_like(self.values, INITIAL_SQUARES)
        self._rates, self._penalty = np.float32(rate) * free, np.float32(penalty)

    def scatter(self, rows: Numbers, rng: np.random.Generator, spread: float = INITIAL_SPREAD) -> None:
        noise = rng.standard_normal((len(rows), self.values.shape[1]), np.float32)
        self.values[rows] = spread * noise * (self._rates > 0)

    def step(self, gradients: Floats, counts: Floats, rows: Numbers | None = None) -> None:
        """Climb the gradients of `rows`, or of all. The penalty is paid once for each time that a row took part."""
        rows = np.arange(len(counts), dtype=np.int32) if rows is None else rows
        _adagrad(self.values, self._squares, rows, gradients, counts, self._rates, self._penalty)


def free_columns(width: int, span: Span, bias: bool) -> Floats:
    free = np.zeros(width, np.float32)
    free[0], free[span[0] : span[1]] = bias and span != NOTHING, 1
    return free


class ItemParameters:
    """One vector for each item: its own, plus learnt projections of its words and its photo."""

    def __init__(self, layout: Layout, content: Content, rate: float, penalty: float, *, bias: bool) -> None:
        def parameters(rows: int, span: Span, share: float) -> Parameters:
            return Parameters(rows * (span != NOTHING), free_columns(layout.width, span, bias), rate, penalty * share)

        self.own = parameters(len(content), layout.own, 1)
        self._words = content.words
        self._by_word = csr_array(content.words.T)
        self._photos = photo_features(content)
        self.words = parameters(content.words.shape[1], layout.words, CONTENT_PENALTY)
        self.photos = parameters(self._photos.shape[1], layout.photos, PHOTO_PENALTY)
        self._gradients = np.zeros_like(self.own.values)
        self._counts = np.zeros(len(content), np.float32)
        self._word_shares, self._photo_shares = self._by_word.power(2), np.square(self._photos.T)

    def scatter(self, items: Numbers, rng: np.random.Generator, *, projections: bool) -> None:
        self.own.scatter(items, rng)
        for projection in (self.words, self.photos) if projections else ():
            projection.scatter(np.arange(len(projection.values), dtype=np.int32), rng)

    def vectors(self) -> Floats:
        """The projections are multiplied out once for a block of shoppers, never for one event."""
        vectors = self.own.values
        if len(self.photos.values):
            vectors = vectors + self._photos @ self.photos.values
        if len(self.words.values):
            vectors = _sparse_product(self._words, self.words.values, vectors)
        return vectors

    def gather(self, items: Numbers, pulls: Floats, vectors: Floats) -> None:
        """Add `pulls[row, column] * vectors[row]` to the gradient of `items[row, column]`."""
        _sum_by_item(items, pulls, vectors, self._gradients, self._counts, get_num_threads())

    def step(self) -> None:
        """Climb the gradients that were gathered, and forget them."""
        gradients, counts = self._gradients, self._counts
        if len(self.photos.values):
            self.photos.step(self._photos.T @ gradients, self._photo_shares @ counts)
        if len(self.words.values):
            by_word = _sparse_product(self._by_word, gradients, np.zeros_like(self.words.values))
            self.words.step(by_word, self._word_shares @ counts)
        self.own.step(gradients, counts)

    def learnt(self) -> ItemVectors:
        return ItemVectors(self.vectors(), self.words.values, self.photos.values)


def _sparse_product(sparse: csr_array, dense: Floats, start: Floats) -> Floats:
    product = np.empty_like(start)
    _added_product(sparse.indptr, sparse.indices, sparse.data, dense, start, product)
    return product


@njit(cache=True, parallel=True, fastmath=True)
def _added_product(
    starts: Numbers, columns: Numbers, values: Floats, dense: Floats, start: Floats, product: Floats
) -> None:
    """SciPy's product uses one core."""
    for row in prange(len(product)):
        for column in range(start.shape[1]):
            product[row, column] = start[row, column]
        for entry in range(starts[row], starts[row + 1]):
            add_scaled(product[row], values[entry], dense[columns[entry]])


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
