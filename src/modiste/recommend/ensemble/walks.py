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
_MOSTLY_REACHED = 30_000  # items. In a catalog this small, it is quicker to give each its row at the start
_SCALES = np.array([100, 300, 1000, 100], np.float32)  # put 1 where each signal's logarithm is to set in

Places = NDArray[np.int64]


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
    reach = Reach(np.zeros(item_count, np.uint32), np.empty(room, np.int32), np.zeros((room, HOPS + 1), np.float32))
    reach.items[0], used = 0, 1
    if item_count <= _MOSTLY_REACHED:
        for item in range(item_count):
            reach.rows[item], reach.items[used], used = used, item, used + 1
    used = _walk(graph, weights, items, strengths, reach, used)
    used = _follow_peers(peers, shopper, items, strengths, reach, used)
    for row in range(used):
        for signal in range(HOPS + 1):
            reach.arrived[row, signal] *= _SCALES[signal]
    return Reach(reach.rows, reach.items[:used], reach.arrived[:used])


@kernel(nogil=True, fastmath=True)
def _walk(graph: Graph, weights: Floats, items: Numbers, strengths: Floats, reach: Reach, used: int) -> int:
    known = items + 1 < len(graph.starts)
    froms, pushes, widest = items[known], strengths[: len(items)][known], len(weights)
    for hop in range(HOPS):
        firsts = graph.starts[froms]
        ends = np.minimum(graph.starts[froms + 1], firsts + widest)
        used = _spread(reach, used, hop, graph.neighbours, weights, firsts, ends, pushes)
        if hop + 1 < HOPS:
            arrived = reach.arrived[:used, hop]
            arrived[reach.rows[items]] = 0
            strongest = np.float32(0)
            for strength in arrived:
                strongest = strength if strength > strongest else strongest
            strong = np.flatnonzero(arrived > FAINTEST * (hop + 1) * strongest)
            froms, pushes, widest = reach.items[strong], arrived[strong], WIDEST_LATER_HOP
    return used


@kernel(nogil=True, fastmath=True)
def _follow_peers(peers: Peers, shopper: int, items: Numbers, strengths: Floats, reach: Reach, used: int) -> int:
    """Add what the shoppers who share two or more of `items` chose around the time of those."""
    shared = np.zeros(len(peers.starts), np.float32)
    most = len(items) * MOST_PEERS * (2 * PEER_REACH + 1)
    chosen, closenesses, count = np.empty(most, np.int32), np.empty(most, np.float32), 0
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
                        chosen[count] = peers.items[other]
                        closenesses[count] = closeness / (1 + 0.25 * (gap if gap > 0 else -2 * gap))
                        count += 1
    return _spread(reach, used, HOPS, chosen, closenesses, np.array([0]), np.array([count]), np.ones(1, np.float32))


@kernel(nogil=True, fastmath=True)
def _spread(
    reach: Reach, used: int, column: int, items: Numbers, weights: Floats, firsts: Places, ends: Places, pushes: Floats
) -> int:
    """Add each stretch of `weights`, times its push, to the rows of its `items`. Returns how many rows are in use.

    Unsigned indices spare numba its checks for negative ones.
    """
    rows, reached, arrived = reach
    free, signal = np.uint32(used), np.uint32(column)
    for stretch, push in enumerate(pushes):
        for place in range(np.uint64(firsts[stretch]), np.uint64(ends[stretch])):
            item = np.uint32(items[place])
            row = rows[item]
            if not row:
                row = rows[item] = free
                reached[free], free = item, np.uint32(free + 1)
            arrived[row, signal] += push * weights[place]
    return int(free)
