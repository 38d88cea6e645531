"""Which items have been worn together, and which are a few steps apart."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from modiste.content import Floats, Numbers
from modiste.outfits.groups import Groups, popularity

_LINKS = 3_000_000  # about the most that a matrix keeps
_LATEST = 8000
_ROWS_AT_ONCE = 2000  # or more of short rows, since each product also visits every column
_PRODUCTS_AT_ONCE = 10_000_000


@dataclass(frozen=True)
class Graph:
    """The groups, as symmetric matrices of items by items."""

    counts: Numbers  # how many groups hold each item
    latest: Groups
    together: csr_array  # how many groups hold both
    links: csr_array  # the same, discounted for the popularity of each
    two_steps: csr_array
    three_steps: csr_array
    rejected: csr_array  # how many more rejected groups than accepted ones hold both

    @classmethod
    def of(cls, groups: Groups, weights: Floats, rejected: Groups) -> "Graph":
        together = _pairs(groups, groups)
        weighted = _pairs(groups, diags_array(weights) @ groups)
        totals = weighted.sum(axis=1)
        discount = diags_array(1 / np.sqrt(totals + 1e-6))
        keep = int(np.clip(_LINKS // max(1, int(np.count_nonzero(totals))) // 2, 8, 256))
        links = csr_array(discount @ weighted @ discount, dtype=np.float32)
        strongest = _strongest(links, keep)
        two_steps = _step(strongest, strongest, keep)
        three_steps = _step(two_steps, strongest, keep)
        against = (_pairs(rejected, rejected) - together).maximum(0)
        return cls(
            popularity(groups),
            groups[-_LATEST:],
            together,
            links,
            _evened(two_steps, 300),
            _evened(three_steps, 1000),
            against,
        )


def _pairs(groups: Groups, weighted: Groups) -> csr_array:
    pairs = csr_array(groups.T @ weighted, dtype=np.float32)
    return pairs - diags_array(pairs.diagonal())


def _step(walks: csr_array, links: csr_array, keep: int) -> csr_array:
    rows = max(_ROWS_AT_ONCE, _PRODUCTS_AT_ONCE // keep**2)
    starts = range(0, max(1, walks.shape[0]), rows)
    return vstack([_strongest(walks[start : start + rows] @ links, keep) for start in starts], "csr")


def _strongest(matrix: csr_array, keep: int) -> csr_array:
    """The `keep` greatest values of each row."""
    matrix = matrix.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > keep):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(values, -keep)[:-keep]] = 0
    matrix.eliminate_zeros()
    return matrix


def _evened(walks: csr_array, scale: float) -> csr_array:
    """Symmetric, and on a scale of logarithms: the first faint link says more than the tenth."""
    return (scale * walks.maximum(walks.T)).log1p()
