"""Finding the items whose vectors have the largest product with a query, without reading them all.

An index only proposes. What it proposes is scored in full, so it can miss an item but never misjudge one.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from modiste.content import Floats, Mask, Numbers
from modiste.ranking import top

LARGE_CATALOG = 150_000  # items. A smaller one is as quick to score in full
FEW_ALLOWED = 4_000  # a filter that leaves no more needs no index
LEAST_SCANNED = 70_000  # of the items that a filter allows
SPARE = 150  # proposals beyond those wanted, since the index ranks by rough codes
MOST_DIMENSIONS = 128
ITEMS_A_CELL = 1_000
SAMPLE = 40_000
_PROBES = 8_000  # items whose cells are remembered, to tell where a filter's items lie
_FAR = 1.5  # times as many items as an even spread of the allowed ones would have to be scanned
_CHUNK = 50_000

Rows = Callable[[Numbers], Floats]


def _no_items() -> Numbers:
    return np.zeros(0, np.int32)


class Focus(NamedTuple):
    """What an answer will be cut from: the best `depth` items of each mask, and `items`."""

    masks: tuple[Mask, ...]
    depth: int
    items: Numbers = _no_items()


@dataclass(frozen=True)
class Index:
    """faiss's inverted file of 4-bit codes. It is kept as bytes, which a stored model maps and workers share."""

    saved: NDArray[np.uint8]
    reduction: Floats  # a row for each of the index's dimensions, to multiply a query by
    centres: Floats
    probes: Numbers
    probe_cells: Numbers
    unindexed: Numbers = field(default_factory=_no_items)  # came or changed later, so always proposed

    @classmethod
    def of(cls, count: int, rows: Rows, queries: Iterable[Floats]) -> Self | None:
        """None for a catalog that needs no index. `rows` gives items' vectors, and `queries` are typical ones."""
        if count < LARGE_CATALOG or not (typical := np.array(list(queries))).any():
            return None
        import faiss

        rng = np.random.default_rng(0)
        sampled = rng.choice(count, min(count, SAMPLE), replace=False).astype(np.int32)
        sample = rows(sampled)
        for_items, for_queries = _reductions(sample, typical, rng)
        sample, width = sample @ for_items, for_items.shape[1]
        codes = width if width <= 2 * MOST_DIMENSIONS // 3 else width // 2
        cell_count = max(1, min(count // ITEMS_A_CELL, len(sample) // 40))
        index: Any = faiss.index_factory(width, f"IVF{cell_count},PQ{codes}x4fsr", faiss.METRIC_INNER_PRODUCT)
        # For products, faiss would group items by direction alone, and its codes would then cut the longest vectors
        # short, which are the very ones that win. So items are grouped by distance, and only queries go by product.
        by_product, by_distance = index.quantizer, faiss.IndexFlatL2(width)
        index.quantizer, index.cp.spherical = by_distance, False
        index.train(sample)
        for start in range(0, count, _CHUNK):
            index.add(rows(np.arange(start, min(start + _CHUNK, count), dtype=np.int32)) @ for_items)
        cells = by_distance.assign(sample[:_PROBES], 1)[:, 0].astype(np.int32)
        by_product.add(centres := by_distance.reconstruct_n(0, cell_count))
        index.quantizer = by_product
        return cls(faiss.serialize_index(index), for_queries.T.copy(), centres, sampled[:_PROBES], cells)

    def with_items(self, changed: Numbers) -> Self:
        return replace(self, unindexed=np.union1d(self.unindexed, changed))

    def scores(self, query: Floats, focus: Focus, exact: Rows, known: Floats | None = None) -> Floats:
        """A score for every item: the `exact` one for those in focus, and a lower one for the rest.

        `known` is the part of the scores, if there is one, that the vectors do not give. It is written to.
        """
        proposed = [focus.items, self.unindexed]
        reduced = np.einsum("rd,d->r", self.reduction, query)
        for mask in focus.masks:
            proposed.append(self._proposals(reduced, mask, focus.depth + SPARE))
            if known is not None:
                proposed.append(top(known, mask, focus.depth))
        items = np.unique(np.concatenate(proposed)).astype(np.int32)
        true = exact(items)
        if known is None:
            known = np.full(len(focus.masks[0]), true.min(initial=0) - 1, np.float32)
        else:
            known += (true - known[items]).min(initial=0)
        known[items] = true
        return known

    def _proposals(self, query: Floats, allowed: Mask, count: int) -> np.ndarray:
        import faiss

        total = np.count_nonzero(allowed)
        if total <= max(FEW_ALLOWED, 4 * count):
            return np.flatnonzero(allowed)
        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
        cells = self._cells_needed(query, allowed, max(LEAST_SCANNED, 20 * count) / total)
        if cells == len(self.centres):  # the best of few or of far items stand out less from the rest
            count *= 3
        found = self._index.search(query[None], count, params=faiss.SearchParametersIVF(sel=selector, nprobe=cells))[1]
        return found[found >= 0]

    def _cells_needed(self, query: Floats, allowed: Mask, share: float) -> int:
        """How many of the nearest cells hold this share of the allowed items.

        If those lie far from the query, the order of the cells says little about them, and all are needed.
        """
        cells, nearest = len(self.centres), np.argsort(-np.einsum("cr,r->c", self.centres, query))
        held = np.bincount(self.probe_cells[allowed[self.probes]], minlength=cells)[nearest].cumsum()
        needed = int(np.searchsorted(held, share * held[-1])) + 1
        passed = np.bincount(self.probe_cells, minlength=cells)[nearest[:needed]].sum() / len(self.probes)
        return needed if share < 1 and held[-1] and passed < _FAR * share else cells

    @cached_property
    def _index(self) -> Any:
        import faiss

        return faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(self.saved), len(self.saved)))


def _reductions(items: Floats, queries: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Matrices for items and for queries that keep the most of their products, spread evenly over few dimensions."""
    moments = (queries.T @ queries).astype(np.float64) / len(queries)
    stretch = np.linalg.cholesky(moments + 0.05 * np.mean(np.diag(moments)) * np.eye(len(moments)))
    spread, directions = np.linalg.eigh(stretch.T @ (items.T @ items) @ stretch / len(items))
    spread, directions = spread[-MOST_DIMENSIONS:], directions[:, -MOST_DIMENSIONS:]
    width = len(spread) + len(spread) % 2  # a code may stand for two dimensions
    turned = directions @ np.linalg.qr(rng.standard_normal((width, width)))[0][: len(spread)]
    return (stretch @ turned).astype(np.float32), np.linalg.solve(stretch.T, turned).astype(np.float32)
