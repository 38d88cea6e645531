"""Small pieces of linear algebra."""

import numpy as np

from modiste.content import Floats


def unit_rows(vectors: np.ndarray) -> Floats:
    """Each row at unit length. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None]
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)


def principal_directions(rows: Floats, count: int) -> Floats:
    """Up to `count` columns: the directions in which the rows spread, the strongest first."""
    from scipy.linalg import eigh

    wide = rows.shape[1] > len(rows)
    gram = (rows @ rows.T if wide else rows.T @ rows).astype(np.float64)
    if not gram.any():
        return np.zeros((rows.shape[1], 0), np.float32)
    spread, directions = eigh(gram, subset_by_index=(max(0, len(gram) - count), len(gram) - 1))
    directions = directions[:, spread > 1e-6 * spread[-1]][:, ::-1].astype(np.float32)
    return np.ascontiguousarray(unit_rows(directions.T @ rows).T if wide else directions)
