"""Records that have one row to an item in every field."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array, vstack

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
    count = old.shape[0]
    places = np.arange(max(count, items.max(initial=-1) + 1))
    places[items] = count + np.arange(len(items))
    return (vstack([old, new], "csr") if isinstance(old, csr_array) else np.concatenate([old, new]))[places]  # type: ignore[return-value]
