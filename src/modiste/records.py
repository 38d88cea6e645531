"""Records that have one row to an item in every field."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from modiste.content import Numbers

Rows = TypeVar("Rows")


def with_rows(record: Rows, items: Numbers, rows: Rows) -> Rows:
    """A copy in which `items` have these rows. Items past the end must leave no gap."""
    old: Any = record
    new: Any = rows
    if is_dataclass(old):
        return replace(
            old, **{f.name: with_rows(getattr(old, f.name), items, getattr(new, f.name)) for f in fields(old)}
        )  # type: ignore[type-var,return-value]
    count = max(old.shape[0], items.max(initial=-1) + 1)
    if isinstance(old, csr_array):
        return _spliced(old, items, new, count)
    array: Any = padded(old.astype(np.result_type(old, new), copy=False), count)
    array[items] = new
    return array


def _spliced(old: csr_array, items: Numbers, new: csr_array, count: int) -> csr_array:
    """The stretches between the changed rows are copied whole, and once."""
    starts = np.pad(old.indptr, (0, count - old.shape[0]), "edge")
    stretches, done = [], 0
    for row in np.argsort(items).tolist():
        stretches += [(old, done, starts[items[row]]), (new, new.indptr[row], new.indptr[row + 1])]
        done = starts[items[row] + 1]
    stretches.append((old, done, starts[-1]))
    lengths = np.diff(starts)
    lengths[items] = np.diff(new.indptr)
    data = np.concatenate([matrix.data[first:end] for matrix, first, end in stretches])
    indices = np.concatenate([matrix.indices[first:end] for matrix, first, end in stretches], dtype=old.indices.dtype)
    return csr_array((data, indices, np.append(0, lengths).cumsum(dtype=starts.dtype)), (count, old.shape[1]))


def padded(rows: np.ndarray, count: int) -> np.ndarray:
    """`count` rows, the added ones zero, to which changed items may be written.

    This is a copy, but for a stored model's large matrices. They are mapped privately, with rows to spare, so a write
    copies one page and not gigabytes that workers share. An answer under way may then see an edited item's new row.
    """
    stored = rows.base
    is_mapped = isinstance(stored, np.ndarray) and isinstance(stored.base, np.memmap) and rows.ndim == 2
    if stored is not None and is_mapped and stored.shape[1:] == rows.shape[1:] and len(stored) >= count:
        return stored[:count]
    longer = np.zeros((count, *rows.shape[1:]), rows.dtype)
    longer[: len(rows)] = rows
    return longer
