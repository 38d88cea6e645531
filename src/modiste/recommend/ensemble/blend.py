"""A weighted sum of the signals: the score that candidates are chosen by."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from modiste.content import Floats, Numbers
from modiste.kernels import kernel
from modiste.nearest import Focus, Index
from modiste.recommend.base import Query
from modiste.recommend.ensemble.history import History
from modiste.recommend.ensemble.sources import Signals, Sources
from modiste.recommend.ensemble.walks import Reach
from modiste.recommend.vectors import dots

_ROW_BYTES = 32
_CHUNK = 50_000


class Blend:
    """Items with no events have a row of weights of their own, since only their content says anything."""

    def __init__(self, sources: Sources, weights: Floats) -> None:
        self._sources, self._groups = sources, sources.met.view(np.uint8)
        self._by_space, by_spread, by_standing = np.split(
            weights, [len(sources.spaces), sources.personal_count], axis=1
        )
        self._by_spread = by_spread.copy()
        chunks = (slice(start, start + _CHUNK) for start in range(0, len(self._groups), _CHUNK))
        self._standing = np.concatenate(
            [np.einsum("if,if->i", sources.standing(chunk), by_standing[self._groups[chunk]]) for chunk in chunks]
        )

    def index(self, queries: Iterable[Query]) -> Index | None:
        vectors = (_joined(self._sources.vectors(query, History.of(query.trail))) for query in queries)
        return Index.of(len(self._groups), self._indexed_rows, vectors)

    def scores(self, signals: Signals, index: Index | None = None, focus: Focus | None = None) -> Floats:
        known = _without_vectors(self._standing, signals.words, signals.reach, self._by_spread, self._groups)
        if index is None or focus is None:
            return self._with_all_products(known, np.concatenate(signals.vectors))

        def exact(items: Numbers) -> Floats:
            products = [
                dots(space[items], vector) for space, vector in zip(self._sources.spaces, signals.vectors, strict=True)
            ]
            return known[items] + np.einsum("si,is->i", products, self._by_space[self._groups[items]])

        return index.scores(_joined(signals.vectors), focus, exact, known)

    def _indexed_rows(self, items: Numbers) -> Floats:
        weights = self._by_space[self._groups[items]]
        weighed = [space[items] * weights[:, [place]] for place, space in enumerate(self._sources.spaces)]
        return np.hstack([*weighed, self._standing[items, None]])

    def _with_all_products(self, scores: Floats, query: Floats) -> Floats:
        items, by_column = self._codes
        vectors = by_column * query
        step = np.abs(vectors).max() / 4096 + np.float32(1e-20)
        codes = np.zeros((2, items.shape[1]), np.int16)
        codes[:, : vectors.shape[1]] = np.rint(vectors / step)
        _add_products(scores, items, codes, step, self._groups)
        return scores

    @cached_property
    def _codes(self) -> tuple[NDArray[np.int8], Floats]:
        """The vectors as bytes, since reading them is most of a request's time, and what a unit of each weighs."""
        spaces = self._sources.spaces
        steps = [np.abs(space).max(axis=0) / 127 + np.float32(1e-12) for space in spaces]
        by_column = np.hstack([np.outer(weight, step) for weight, step in zip(self._by_space.T, steps, strict=True)])
        codes = np.zeros((len(self._groups), -(-by_column.shape[1] // _ROW_BYTES) * _ROW_BYTES), np.int8)
        codes[:, : by_column.shape[1]] = np.hstack(
            [np.rint(space / step).astype(np.int8) for space, step in zip(spaces, steps, strict=True)]
        )
        return codes, by_column


def _joined(vectors: list[Floats]) -> Floats:
    """The query for the index, whose rows end with the item's standing."""
    return np.concatenate([*vectors, [1]], dtype=np.float32)


@kernel(nogil=True, fastmath=True)
def _without_vectors(
    standing: Floats, words: Floats, reach: Reach, by_spread: Floats, groups: NDArray[np.uint8]
) -> Floats:
    scores = np.empty(len(standing), np.float32)
    unmet_weight, met_weight = by_spread[0, -1], by_spread[1, -1]
    for item in range(len(scores)):
        scores[item] = standing[item] + words[item] * (met_weight if groups[item] else unmet_weight)
    for row in range(1, len(reach.items)):
        item, total = reach.items[row], np.float32(0)
        for signal in range(reach.arrived.shape[1]):
            total += reach.arrived[row, signal] * by_spread[groups[item], signal]
        scores[item] += total
    return scores


@kernel(nogil=True, fastmath=True)
def _add_products(
    scores: Floats, items: NDArray[np.int8], queries: NDArray[np.int16], step: float, groups: NDArray[np.uint8]
) -> None:
    for item in range(len(items)):
        product, group = np.int32(0), groups[item]
        for column in range(items.shape[1]):
            product = np.int32(product + np.int32(items[item, column]) * np.int32(queries[group, column]))
        scores[item] += step * np.float32(product)
