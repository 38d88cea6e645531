"""Which items shoppers meet near each other, and in which order."""

from typing import NamedTuple

import numpy as np
from numba import get_num_threads, prange
from numpy.typing import NDArray

from modiste.content import Floats, Numbers
from modiste.events import Trails
from modiste.kernels import kernel

REACH = 25  # entries of a trail either way, which bounds the work on a long one

# The columns of `Graph.strengths`.
AFTER, BEFORE, TOGETHER, SHARED = range(4)


class Graph(NamedTuple):
    """Item `i` has the edges from `starts[i]` up to `starts[i + 1]`, the strongest first."""

    starts: NDArray[np.int64]
    neighbours: Numbers
    # How often the neighbour came after the item, before it or in one basket with it, each fading with distance;
    # and how many shoppers met both.
    strengths: Floats


def item_graph(trails: Trails, item_count: int, *, fade: float, most: int) -> Graph:
    """Each basket between two items multiplies their link by `fade`. An item keeps its `most` strongest edges."""
    entries = np.argsort(trails.items, kind="stable")
    firsts = np.searchsorted(trails.items[entries], np.arange(item_count + 1))
    shoppers = trails.shoppers
    reach = np.minimum(trails.lengths - 1, 2 * REACH)[shoppers]
    room = np.minimum(np.bincount(trails.items, reach, item_count), most).astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(room)])
    graph = Graph(starts, np.full(starts[-1], -1, np.int32), np.zeros((starts[-1], 4), np.float32))
    fades = (fade ** np.arange(REACH + 1)).astype(np.float32)
    _fill(trails, shoppers, trails.baskets(), entries, firsts, fades, graph, get_num_threads())
    return keep_edges(graph, graph.neighbours >= 0)


def keep_edges(graph: Graph, kept: NDArray[np.bool_]) -> Graph:
    return Graph(np.concatenate([[0], np.cumsum(kept)])[graph.starts], graph.neighbours[kept], graph.strengths[kept])


@kernel(parallel=True)
def _fill(
    trails: Trails,
    shoppers: Numbers,
    baskets: Numbers,
    entries: NDArray[np.intp],
    firsts: NDArray[np.intp],
    fades: Floats,
    graph: Graph,
    threads: int,
) -> None:
    for thread in prange(threads):
        _fill_share(trails, shoppers, baskets, entries, firsts, fades, graph, np.int64(thread), threads)


@kernel()
def _fill_share(
    trails: Trails,
    shoppers: Numbers,
    baskets: Numbers,
    entries: NDArray[np.intp],
    firsts: NDArray[np.intp],
    fades: Floats,
    graph: Graph,
    thread: int,
    threads: int,
) -> None:
    item_count = len(firsts) - 1
    sums, met = np.zeros((item_count, 4), np.float32), np.empty(item_count, np.int32)
    for item in range(thread, item_count, threads):
        count = 0
        for entry in entries[firsts[item] : firsts[item + 1]]:
            first, end = trails.starts[shoppers[entry]], trails.starts[shoppers[entry] + 1]
            for other in range(max(first, entry - REACH), min(end, entry + REACH + 1)):
                if other == entry:
                    continue
                neighbour, gap = trails.items[other], baskets[other] - baskets[entry]
                if sums[neighbour, SHARED] == 0:
                    met[count] = neighbour
                    count += 1
                weight = min(trails.weights[entry], trails.weights[other])
                sums[neighbour, AFTER if gap > 0 else BEFORE if gap < 0 else TOGETHER] += (
                    weight * fades[max(abs(gap) - 1, 0)]
                )
                sums[neighbour, SHARED] += weight

        weakness = np.empty(count, np.float32)
        for place in range(count):
            weakness[place] = -(sums[met[place], 0] + sums[met[place], 1] + sums[met[place], 2] + sums[met[place], 3])
        for place, nth in enumerate(np.argsort(weakness)):
            edge = graph.starts[item] + place
            if edge < graph.starts[item + 1]:
                graph.neighbours[edge] = met[nth]
                for column in range(4):
                    graph.strengths[edge, column] = sums[met[nth], column]
            sums[met[nth]] = 0
