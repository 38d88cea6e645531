"""Signals that spread from a shopper's items to others: over the item graph, and through like-minded shoppers.

They reach few of a large catalog's items, so only those have a row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modiste.content import Floats, Numbers
from modiste.events import Trails
from modiste.kernels import kernel
from modiste.recommend.graph import AFTER, BEFORE, SHARED, TOGETHER, Graph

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


class Reach(NamedTuple):
    """Row zero is empty, and stands for every item that was not reached."""

    rows: NDArray[np.uint32]  # by item
    items: Numbers  # by row
    arrived: Floats  # by row: after each of the hops, and then through peers


@kernel(nogil=True)
def reach_from(
    graph: Graph, weights: Floats, peers: Peers, shopper: int, items: Numbers, strengths: Floats, item_count: int
) -> Reach:
    room = item_count + 1
    reach = Reach(np.zeros(item_count, np.uint32), np.empty(room, np.int32), np.empty((room, HOPS + 1), np.float32))
    reach.items[0], reach.arrived[0] = 0, 0
    used = _walk(graph, weights, items, strengths, reach, 1)
    used = _follow_peers(peers, shopper, items, strengths, reach, used)
    return Reach(reach.rows, reach.items[:used], reach.arrived[:used])


@kernel(nogil=True, fastmath=True)
def _walk(graph: Graph, weights: Floats, items: Numbers, strengths: Floats, reach: Reach, used: int) -> int:
    starts, neighbours = graph.starts, graph.neighbours
    rows, reached, arrived = reach
    for place, item in enumerate(items):
        if item + 1 < len(starts):
            for edge in range(starts[item], starts[item + 1]):
                used = _add(rows, reached, arrived, used, neighbours[edge], 0, strengths[place] * weights[edge])
    for hop in range(1, HOPS):
        for item in items:
            arrived[rows[item], hop - 1] = 0
        floor = FAINTEST * hop * arrived[:used, hop - 1].max()
        for row in range(used):
            strength = arrived[row, hop - 1]
            if strength > floor:
                first = starts[reached[row]]
                for edge in range(first, min(starts[reached[row] + 1], first + WIDEST_LATER_HOP)):
                    used = _add(rows, reached, arrived, used, neighbours[edge], hop, strength * weights[edge])
    return used


@kernel(nogil=True, fastmath=True)
def _follow_peers(peers: Peers, shopper: int, items: Numbers, strengths: Floats, reach: Reach, used: int) -> int:
    """Add what the shoppers who share two or more of `items` chose around the time of those."""
    rows, reached, arrived = reach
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
                        strength = closeness / (1 + 0.25 * (gap if gap > 0 else -2 * gap))
                        used = _add(rows, reached, arrived, used, peers.items[other], HOPS, strength)
    return used


@kernel(nogil=True, forceinline=True)
def _add(
    rows: NDArray[np.uint32], reached: Numbers, arrived: Floats, used: int, item: int, column: int, strength: float
) -> int:
    """Returns how many rows are in use."""
    row = rows[np.uint32(item)]
    if not row:
        row = rows[np.uint32(item)] = np.uint32(used)
        reached[row] = item
        for unset in range(HOPS + 1):
            arrived[row, unset] = 0
        used += 1
    arrived[row, column] += strength
    return used
