"""Drawing the items that a shopper's own are compared with."""

import numpy as np
from numba import prange
from numpy.typing import NDArray

from modiste.content import Numbers
from modiste.events import Trails
from modiste.kernels import kernel

_FILTER_SIZE = 1024


@kernel(parallel=True)
def draw_rivals(
    trails: Trails,
    shoppers: Numbers,
    offsets: NDArray[np.int64],
    pool: Numbers,
    hard: Numbers,
    seed: int,
    rivals: Numbers,
) -> None:
    """Fill each entry's row with its item, then draws from `pool` and the shopper's row of `hard` in turn.

    A draw that the shopper has met is replaced by the entry's own item, which the loss passes over.
    """
    for place in prange(len(shoppers)):
        shopper = shoppers[place]
        first, end = trails.starts[shopper], trails.starts[shopper + 1]
        rows = rivals[offsets[place] : offsets[place + 1]]
        _draw(trails.items[first:end], pool, hard[shopper] if len(hard) else pool, seed, first * rivals.shape[1], rows)


@kernel()
def _draw(items: Numbers, pool: Numbers, hard: Numbers, seed: int, draws_before: int, rivals: Numbers) -> None:
    may_have_met = np.zeros(_FILTER_SIZE, np.bool_)  # spares most draws the search of `items`
    for item in items:
        may_have_met[item % _FILTER_SIZE] = True
    for entry, item in enumerate(items):
        rivals[entry, 0] = item
        for column in range(1, rivals.shape[1]):
            among = hard if column % 2 else pool
            drawn = among[_random_below(len(among), seed, draws_before + entry * rivals.shape[1] + column)]
            rivals[entry, column] = item if may_have_met[drawn % _FILTER_SIZE] and drawn in items else drawn


@kernel(nogil=True)
def _random_below(limit: int, seed: int, draw: int) -> int:
    """The draw-th random number of a seed. With no state to share, it is the same on any number of threads."""
    bits = (np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(draw)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return int(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))
