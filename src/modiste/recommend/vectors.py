"""Small compiled pieces that the kernels share. NumPy's own would allocate, or start BLAS threads in a request."""

import numpy as np
from scipy.sparse import csr_array

from modiste.content import Floats, Numbers
from modiste.kernels import kernel

Sparse = tuple[Numbers, Numbers, Floats]  # a CSR matrix: where its rows start, its columns and its values


def sparse_parts(matrix: csr_array) -> Sparse:
    return matrix.indptr, matrix.indices, matrix.data


@kernel(nogil=True, fastmath=True)
def dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for column in range(len(first)):
        total += first[column] * second[column]
    return total


@kernel(nogil=True, fastmath=True)
def add_scaled(into: Floats, scale: float, vector: Floats) -> None:
    single = np.float32(scale)
    for column in range(len(into)):
        into[column] += single * vector[column]


@kernel(nogil=True, fastmath=True)
def dots(rows: Floats, vector: Floats) -> Floats:
    products = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        products[row] = dot(rows[row], vector)
    return products


@kernel(nogil=True, fastmath=True)
def add_sparse(into: Floats, scale: float, columns: Numbers, values: Floats, first: int, end: int) -> None:
    """Add a scaled stretch of a sparse matrix. Unsigned indices spare numba its check for negative ones."""
    for entry in range(np.uint64(first), np.uint64(end)):
        into[np.uint32(columns[entry])] += scale * values[entry]
