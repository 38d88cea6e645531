"""Signals that spread from a shopper's items to others: over the item graph, and through like-minded shoppers."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from modiste.content import Floats, Numbers
from modiste.events import Trails
from modiste.recommend.graph import AFTER, BEFORE, SHARED, TOGETHER, Graph
from modiste.recommend.vectors import add_sparse

HOPS = 3
FAINTEST = 0.02  # of the strongest item of a hop. What is fainter is not followed further
WIDEST_LATER_HOP = 24  # edges
MOST_PEERS = 300  # for each item
PEER_REACH = 15  # entries either way


def edge_weights(graph: Graph, counts: Floats) -> Floats:
    """What comes after an item counts most, and a popular neighbour less."""
    mix = np.zeros(4, np.float32)
    mix[[AFTER, TOGETHER, BEFORE, SHARED]] = 1, 0.8, 0.6, 0.1
    sizes = np.maximum(counts, 0) + 3
    return (graph.strengths @ mix) / np.repeat(sizes**0.7, np.diff(graph.starts)) / sizes[graph.neighbours] ** 0.3


@njit(cache=True, nogil=True, fastmath=True)
def walk(graph: Graph, weights: Floats, items: Numbers, strengths: Floats, reached: Floats) -> None:
    """Add to each row of `reached` what arrives at every item after that many hops from `items`."""
    starts, neighbours, known = graph.starts, graph.neighbours, len(graph.starts) - 1
    for place, item in enumerate(items):
        if item < known:
            add_sparse(reached[0], strengths[place], neighbours, weights, starts[item], starts[item + 1])
    frontier = np.empty(known + 1, np.int32)
    for hop in range(1, len(reached)):
        arrived, onward = reached[hop - 1], reached[hop]
        for item in items:
            arrived[item] = 0
        strongest, count = np.float32(0), 0
        for item in range(known):
            strongest = arrived[item] if arrived[item] > strongest else strongest
        floor = FAINTEST * hop * strongest
        for item in range(known):  # with no branch, which the processor could not foresee
            frontier[count] = item
            count += arrived[item] > floor
        for item in frontier[:count]:
            end = min(starts[item + 1], starts[item] + WIDEST_LATER_HOP)
            add_sparse(onward, arrived[item], neighbours, weights, starts[item], end)


class Peers(NamedTuple):
    """The trails that were trained on, with no ids, and for each item some of the entries that hold it."""

    starts: NDArray[np.int64]
    items: Numbers
    baskets: Numbers
    shoppers: Numbers
    holder_starts: NDArray[np.int64]
    holders: Numbers

    @classmethod
    def of(cls, trails: Trails, item_count: int) -> "Peers":
        holders = np.lexsort((-np.nan_to_num(trails.days), trails.items)).astype(np.int32)
        holder_starts = np.searchsorted(trails.items[holders], np.arange(item_count + 1))
        return cls(trails.starts, trails.items, trails.baskets(), trails.shoppers, holder_starts, holders)


@njit(cache=True, nogil=True, fastmath=True)
def follow_peers(peers: Peers, shopper: int, items: Numbers, strengths: Floats, reached: Floats) -> None:
    """Add what the shoppers who share two or more of `items` chose around the time of those."""
    shared = np.zeros(len(peers.starts), np.float32)
    for visit in range(2):
        for place, item in enumerate(items):
            if strengths[place] <= 0 or item + 1 >= len(peers.holder_starts):
                continue
            first, end = peers.holder_starts[item], peers.holder_starts[item + 1]
            weight = np.float32(np.sqrt(strengths[place]) / (end - first + 3) ** 0.25)
            for entry in peers.holders[first : min(end, first + MOST_PEERS)]:
                peer = peers.shoppers[entry]
                if visit == 0:
                    shared[peer] += weight
                elif peer != shopper and shared[peer] > 1.001 * weight:
                    low, high = peers.starts[peer], peers.starts[peer + 1]
                    closeness = weight * (shared[peer] - weight) / np.sqrt(high - low)
                    for other in range(max(low, entry - PEER_REACH), min(high, entry + PEER_REACH + 1)):
                        gap = peers.baskets[other] - peers.baskets[entry]
                        reached[peers.items[other]] += closeness / (1 + 0.25 * (gap if gap > 0 else -2 * gap))
