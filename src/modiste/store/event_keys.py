"""What makes two events the same one, as a 64-bit key. Stored keys depend on every line here."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]

EXPORTED_KEY = "modiste:"  # an export gives an event that has no id its key, after this


class EventKeys:
    """Keys for the events of one source that have no id, part after part.

    Such an event is known by its fields and by which repeat of them it is in its source: two equal rows are two
    purchases, and the same file imported again adds nothing.
    """

    def __init__(self) -> None:
        self._earlier = np.zeros(0, np.uint64)  # sorted

    def of(self, *columns: NDArray[np.int64]) -> NDArray[np.int64]:
        fields = np.zeros(len(columns[0]), np.uint64)
        for column in columns:
            fields = _mixed(fields, column.view(np.uint64))
        order = np.argsort(fields)
        ordered = fields[order]
        places = np.searchsorted(self._earlier, ordered)
        repeats = np.empty(len(fields), np.int64)
        in_this_part = np.arange(len(fields)) - np.searchsorted(ordered, ordered)
        repeats[order] = in_this_part + np.searchsorted(self._earlier, ordered, "right") - places
        self._earlier = np.insert(self._earlier, places, ordered)
        return _mixed(fields, repeats.view(np.uint64)).view(np.int64)


def text_hashes(texts: Sequence[str | None]) -> NDArray[np.int64]:
    hashes = (0 if text is None else xxh3_64_intdigest(text.encode()) for text in texts)
    return np.fromiter(hashes, np.uint64, len(texts)).view(np.int64)


def _mixed(hashes: Hashes, values: Hashes) -> Hashes:
    """SplitMix64's finaliser. Polars' own hashes may change between its versions, so they cannot be stored."""
    mixed = (hashes ^ values) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))
