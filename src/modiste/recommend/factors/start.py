"""Where training starts.

From small random vectors, a factor model spends its first ten epochs or so finding out which items belong together.
Letting the random vectors flow between items and their shoppers a dozen times does that in the time of one.
"""

import numpy as np
from scipy.sparse import csr_array

from modiste.content import Floats
from modiste.events import Trails

ROUNDS = 12
LENGTH = 0.7
NOISE = 0.05  # as a share of the length. In a dense shop the flow leaves few directions, and the noise keeps the rest


def starting_vectors(trails: Trails, item_count: int, width: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Shoppers' and items' vectors, near where they share events, and zero where there are none."""
    counts, lengths = np.bincount(trails.items, minlength=item_count), trails.lengths
    shares = (counts[trails.items] * np.repeat(lengths, lengths)).astype(np.float32) ** -0.5
    links = csr_array((shares, trails.items, trails.starts.astype(np.int32)), (trails.shopper_count, item_count))
    common = np.sqrt(counts / max(counts.sum(), 1)).astype(np.float32)  # what every vector would end up as
    items = rng.random((item_count, width), np.float32) - np.float32(0.5)
    for _ in range(ROUNDS):
        items -= np.outer(common, common @ items)
        shoppers = links @ items
        items = links.T @ shoppers
    return _scaled(shoppers, rng), _scaled(items, rng)


def _scaled(vectors: Floats, rng: np.random.Generator) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    noise = rng.standard_normal(vectors.shape, np.float32) * np.float32(NOISE / vectors.shape[1] ** 0.5)
    return LENGTH * (vectors / (lengths + np.float32(1e-30)) + noise * (lengths > 0))
