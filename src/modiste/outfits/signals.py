"""The signs that two items go together. A pair's score is a weighted sum of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from modiste.content import Floats, Numbers
from modiste.encoders.vectors import unit_rows
from modiste.outfits import coherence
from modiste.outfits.features import Features, Items
from modiste.outfits.graph import Graph
from modiste.outfits.precedents import Precedents

# Each signal's weight in log odds before a shop's own groups have their say.
PRIOR_WEIGHTS = {
    "style": 0.0,  # near in the learnt space
    "company": 0.0,  # one is near to what the other has been worn with
    "same company": 0.0,
    "look": 2.5,
    "words": 2.5,
    "colour": 1.5,
    "harmony": 1.5,
    "formality": 1.5,
    "season": 1.5,
    "use": 1.0,
    "together": 0.5,
    "two steps": 0.2,
    "three steps": 0.2,
    "rejected": 4.0,
}
NAMES = list(PRIOR_WEIGHTS)


class Signal(Protocol):
    def between(self, given: Numbers, others: Numbers) -> Floats:
        """A row for each given item, and a column for each other one."""

    def total(self, given: Numbers) -> Floats:
        """For every item, the sum over the given ones."""


@dataclass(frozen=True)
class Product:
    """The dot product of one item's `left` row with the other's `right` row."""

    left: Floats
    right: Floats

    def between(self, given: Numbers, others: Numbers) -> Floats:
        return self.left[given] @ self.right[others].T

    def total(self, given: Numbers) -> Floats:
        return self.right @ self.left[given].sum(axis=0)


@dataclass(frozen=True)
class Mutual:
    """A product taken both ways round."""

    one_way: Product

    def between(self, given: Numbers, others: Numbers) -> Floats:
        return self.one_way.between(given, others) + self.one_way.between(others, given).T

    def total(self, given: Numbers) -> Floats:
        return self.one_way.total(given) + Product(self.one_way.right, self.one_way.left).total(given)


@dataclass(frozen=True)
class Table:
    """A value for each two classes of item."""

    classes: np.ndarray
    values: Floats

    def between(self, given: Numbers, others: Numbers) -> Floats:
        return self.values[self.classes[given]][:, self.classes[others]]

    def total(self, given: Numbers) -> Floats:
        return self.values[self.classes[given]].sum(axis=0).take(self.classes)


@dataclass(frozen=True)
class Links:
    """A sparse value for each two items."""

    values: csr_array

    def between(self, given: Numbers, others: Numbers) -> Floats:
        return self.values[given][:, others].toarray()

    def total(self, given: Numbers) -> Floats:
        return _sum_of_rows(self.values, given)


@dataclass(frozen=True)
class SharedWords:
    words: csr_array

    def between(self, given: Numbers, others: Numbers) -> Floats:
        return (self.words[given] @ self.words[others].T).toarray()

    def total(self, given: Numbers) -> Floats:
        return self.words @ _sum_of_rows(self.words, given)


class Signals:
    """All of them for one catalog, which may have grown since the graph was made."""

    def __init__(self, items: Items, features: Features, styles: Floats, graph: Graph) -> None:
        traits, count = items.traits, len(items)
        looks, colours = features.looks(items), items.colours()
        shares, colours = colours**2, features.centred(colours)
        company = unit_rows(_grown(graph.links, count) @ styles)
        signals: dict[str, Signal] = {
            "style": Product(styles, styles),
            "company": Mutual(Product(company, styles)),
            "same company": Product(company, company),
            "look": Product(looks, looks),
            "words": SharedWords(items.content.words),
            "colour": Product(colours, colours),
            "harmony": Product(shares @ coherence.colour_harmony(), shares),
            "formality": Table(coherence.formality_levels(traits), coherence.formality_agreement()),
            "season": Table(traits.seasons.astype(np.intp), coherence.season_agreement()),
            "use": Table(traits.use.astype(np.intp), coherence.use_agreement()),
            "together": Links(_grown(graph.together.log1p(), count)),
            "two steps": Links(_grown(graph.two_steps, count)),
            "three steps": Links(_grown(graph.three_steps, count)),
            "rejected": Links(_grown(-graph.rejected.log1p(), count)),
        }
        self.each = [signals[name] for name in NAMES]
        self.slots = traits.slot
        self.counts = np.pad(graph.counts, (0, count - len(graph.counts)))
        self._groups, self._likeness = graph.latest, [(0.5, styles), (0.25, looks), (0.25, colours)]

    def between(self, given: Numbers, others: Numbers) -> Floats:
        """Given items by other items by signals."""
        return np.stack([signal.between(given, others) for signal in self.each], axis=-1)

    @cached_property
    def precedents(self) -> Precedents:
        return Precedents(self._groups, self._likeness)


def _grown(matrix: csr_array, count: int) -> csr_array:
    starts = np.pad(matrix.indptr, (0, count - matrix.shape[0]), mode="edge")
    return csr_array((matrix.data, matrix.indices, starts), shape=(count, count))


def _sum_of_rows(matrix: csr_array, rows: Numbers) -> Floats:
    total = np.zeros(matrix.shape[1], np.float32)
    for start, end in zip(matrix.indptr[rows], matrix.indptr[rows + 1], strict=True):
        total[matrix.indices[start:end]] += matrix.data[start:end]
    return total
