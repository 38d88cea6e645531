"""Items that belong together: outfits and baskets."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from modiste.catalog import SLOTS
from modiste.content import Numbers
from modiste.language import UNKNOWN

Groups: TypeAlias = csr_array  # a row for each outfit or basket, a column for each item, and ones

LARGEST_GROUP = 16  # any larger is a rail or a wholesale order, and says little of any pair in it

_SMALL_FAMILY = 10


def groups_from_rows(labels: ArrayLike, items: ArrayLike, item_count: int) -> Groups:
    """From a table with a row for each item of each group. Groups come in the order of their labels."""
    names, rows = np.unique(np.asarray(labels), return_inverse=True)
    places = rows.astype(np.int32), np.asarray(items, np.int32)
    groups = csr_array((np.ones(len(rows), np.float32), places), shape=(len(names), item_count))
    groups.data[:] = 1
    return groups


def groups_from_lists(lists: Sequence[Sequence[int] | Numbers], item_count: int) -> Groups:
    labels = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    return groups_from_rows(labels, [item for items in lists for item in items], item_count)


def sizes(groups: Groups) -> Numbers:
    return np.diff(groups.indptr)


def popularity(groups: Groups) -> Numbers:
    """How many groups hold each item."""
    return np.bincount(groups.indices, minlength=groups.shape[1]).astype(np.int32)


def families(groups: Groups) -> Numbers:
    """A number for each group, the same for groups that share three items: one would give the other away."""
    from scipy.sparse.csgraph import connected_components

    owners, triples = [], []
    for size in range(3, LARGEST_GROUP + 1):
        rows = np.flatnonzero(sizes(groups) == size)
        members = np.sort(groups[rows].indices.reshape(-1, size).astype(np.int64))
        places = np.array(list(combinations(range(size), 3)))
        first, second, third = members[:, places].reshape(-1, 3).T
        triples.append((first << 42) ^ (second << 21) ^ third)
        owners.append(np.repeat(rows, len(places)))
    owner, triple = np.concatenate(owners), np.concatenate(triples)
    order = np.argsort(triple)
    repeats = np.flatnonzero(np.diff(triple[order]) == 0)
    pairs = owner[order[repeats]], owner[order[repeats + 1]]
    return connected_components(csr_array((np.ones(len(repeats)), pairs), (groups.shape[0],) * 2), directed=False)[1]


def folds(groups: Groups, count: int, rng: np.random.Generator) -> Numbers:
    """A fold for each group, as even as whole families allow.

    A family larger than half a fold gets -1, and is never held out: it would take a whole collection with it.
    """
    family = families(groups)
    members = np.bincount(family)
    fold_of_family, loads = np.full(len(members), -1, np.int32), [0] * count
    for number in np.lexsort((rng.random(len(members)), -members)):
        if members[number] <= max(_SMALL_FAMILY, len(family) / count / 2):
            fold_of_family[number] = fold = loads.index(min(loads))
            loads[fold] += members[number]
    return fold_of_family[family]


def as_outfits(baskets: Groups, slots: NDArray[np.int8], rng: np.random.Generator) -> Groups:
    """One item of each slot from each basket. Two tops bought at once are alternatives, and say nothing of a match."""
    order = rng.permutation(baskets.nnz)
    rows, items = np.repeat(np.arange(baskets.shape[0]), sizes(baskets))[order], baskets.indices[order]
    places = np.where(slots[items] == UNKNOWN, len(SLOTS) + items, slots[items])
    _, kept = np.unique(rows * (len(SLOTS) + len(slots)) + places, return_index=True)
    return usable(groups_from_rows(rows[kept], items[kept], len(slots)))


def usable(groups: Groups) -> Groups:
    return groups[np.flatnonzero((sizes(groups) >= 2) & (sizes(groups) <= LARGEST_GROUP))]
