"""What makes two events the same one, as a 64-bit key. Stored keys depend on every line here."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]


class EventKeys:
    """Keys for the events of one source, part after part.

    An event is known by its id. One with no id is known by its fields and by which repeat of them it is in its source:
    two equal rows are two purchases, and the same file imported again adds nothing.
    """

    def __init__(self) -> None:
        self._earlier = np.zeros(0, np.uint64)  # sorted

    def of(self, rows: pl.DataFrame) -> pl.Series:
        fields = _text_hashes(rows["named"])
        for name in ("shopper", "kind", "timestamp", "position", "quantity"):
            fields = _mixed(fields, rows[name].fill_null(-(2**63)).to_numpy().view(np.uint64))
        fields = _mixed(fields, _text_hashes(rows["order_id"]))

        order = np.argsort(fields)
        ordered = fields[order]
        repeats = np.empty(len(fields), np.int64)
        repeats[order] = (
            np.arange(len(fields))
            - np.searchsorted(ordered, ordered)
            + np.searchsorted(self._earlier, ordered, "right")
            - np.searchsorted(self._earlier, ordered)
        )
        self._earlier = np.insert(self._earlier, np.searchsorted(self._earlier, ordered), ordered)
        has_id = rows["event_id"].is_not_null().to_numpy()
        keys = np.where(has_id, _text_hashes(rows["event_id"]), _mixed(fields, repeats.view(np.uint64)))
        return pl.Series("key", keys.view(np.int64))


def _text_hashes(texts: pl.Series) -> Hashes:
    if texts.null_count() == len(texts):
        return np.zeros(len(texts), np.uint64)
    encoded = texts.cast(pl.Binary).to_list()
    return np.fromiter((0 if text is None else xxh3_64_intdigest(text) for text in encoded), np.uint64)


def _mixed(hashes: Hashes, values: Hashes) -> Hashes:
    """SplitMix64's finaliser. Polars' own hashes may change between its versions, so they cannot be stored."""
    mixed = (hashes ^ values) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))
