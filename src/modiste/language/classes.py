"""Classes of items that a brief cannot tell apart.

A brief touches a few dozen columns of an index, and a million items differ in only some thousands of ways there. So a
brief is matched against one example of each class, and the result is spread over the catalog.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modiste.content import Mask, Numbers
from modiste.kernels import kernel

Value = TypeVar("Value", bound=np.generic)


@dataclass(frozen=True)
class Classes:
    of_item: NDArray[np.intp]
    examples: Numbers  # an item of each class
    sizes: Numbers

    def spread(self, by_class: NDArray[Value]) -> NDArray[Value]:
        """A value for each item."""
        return by_class.take(self.of_item)


@dataclass(frozen=True)
class SpreadWhenRead(Sequence[Mask]):
    """Masks of items, of which most are never looked at."""

    classes: Classes
    by_class: Sequence[Mask]

    def __len__(self) -> int:
        return len(self.by_class)

    def __getitem__(self, place: Any) -> Any:
        return self.classes.spread(self.by_class[place])


@dataclass(frozen=True)
class Sorter:
    by_facts: Numbers  # each item's class before any column is read
    starts: NDArray[np.int64]  # of each column's holders
    holders: Numbers
    outright: Mask  # for each holder: a column has two strengths, and this is the greater
    changed: Numbers  # the items for which the above is out of date

    @classmethod
    def of(cls, holds: csr_array, facts: Sequence[np.ndarray]) -> Self:
        """`holds` has an entry for each column that an item has, true if outright. `facts` fit in eight bytes."""
        packed = np.zeros((holds.shape[0], 8), np.uint8)
        octets = np.hstack([np.ascontiguousarray(fact)[:, None].view(np.uint8) for fact in facts])
        packed[:, : octets.shape[1]] = octets
        keys, by_column = packed.view(np.uint64)[:, 0], holds.tocsc()
        by_facts = np.searchsorted(np.unique(keys), keys).astype(np.int32)
        holders = by_column.indices.astype(np.int32, copy=False)
        return cls(by_facts, by_column.indptr.astype(np.int64), holders, by_column.data, by_facts[:0])

    def with_items(self, changed: Numbers, count: int) -> Self:
        by_facts = np.pad(self.by_facts, (0, count - len(self.by_facts)))
        return replace(self, by_facts=by_facts, changed=np.union1d(self.changed, changed).astype(np.int32))

    def classes(self, columns: Numbers, alone: Numbers) -> Classes:
        """By the facts and these columns. Each item of `alone` is a class of its own."""
        alone = np.concatenate([self.changed, alone], dtype=np.int32)
        return Classes(*_sorted(self.by_facts.copy(), self.starts, self.holders, self.outright, columns, alone))


@kernel(nogil=True)
def _sorted(
    labels: Numbers, starts: NDArray[np.int64], holders: Numbers, outright: Mask, columns: Numbers, alone: Numbers
) -> tuple[NDArray[np.intp], Numbers, Numbers]:
    """Each column moves its holders out of their classes and into new ones, so the others are never visited."""
    count = labels.max() + 1 if len(labels) else 0
    for column in columns:
        moved_to = np.full(2 * count, -1, np.int32)
        for entry in range(starts[column], starts[column + 1]):
            origin = 2 * labels[holders[entry]] + outright[entry]
            if moved_to[origin] < 0:
                moved_to[origin], count = count, count + 1
            labels[holders[entry]] = moved_to[origin]
    for item in alone:
        labels[item], count = count, count + 1

    numbers, of_item, found = np.full(count, -1, np.int32), np.empty(len(labels), np.intp), 0
    examples, sizes = np.empty(count, np.int32), np.zeros(count, np.int32)
    for item, label in enumerate(labels):
        if numbers[label] < 0:
            numbers[label], examples[found], found = found, item, found + 1
        of_item[item] = numbers[label]
        sizes[numbers[label]] += 1
    return of_item, examples[:found], sizes[:found]
