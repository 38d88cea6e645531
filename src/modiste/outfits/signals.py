"""The signs that two items go together. A pair's score is a weighted sum of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modiste.content import Floats, Numbers
from modiste.encoders.vectors import unit_rows
from modiste.kernels import kernel
from modiste.outfits import coherence
from modiste.outfits.features import Features, Items, colours_of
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

_HARMONY = coherence.colour_harmony()


class Vectors(NamedTuple):
    """A row of each for each of some items."""

    styles: Floats
    company: Floats
    looks: Floats
    colours: Floats
    shares: Floats  # of each shade

    def partners(self) -> Iterator[tuple[str, str, Floats]]:
        """The signals that are dot products: each one's name, the other item's part, and the rows that it meets."""
        yield "style", "styles", self.styles
        yield "company", "styles", self.company
        yield "company", "company", self.styles
        yield "same company", "company", self.company
        yield "look", "looks", self.looks
        yield "colour", "colours", self.colours
        yield "harmony", "shares", self.shares @ _HARMONY


class Signal(Protocol):
    """One that is no product of `Vectors`."""

    def between(self, given: Numbers, others: Numbers) -> Floats:
        """A row for each given item, and a column for each other one."""

    def total(self, given: Numbers) -> Floats:
        """For every item, the sum over the given ones."""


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
        # scipy would visit every column of the catalog to choose these.
        order = np.argsort(others, kind="stable")
        matrix = self.values
        return _entries(
            matrix.indptr, matrix.indices, matrix.data, given.astype(np.int32), others[order].astype(np.int32), order
        )

    def total(self, given: Numbers) -> Floats:
        return _sum_of_rows(self.values, given)


@dataclass(frozen=True)
class SharedWords:
    words: csr_array

    def between(self, given: Numbers, others: Numbers) -> Floats:
        return (self.words[others] @ self.words[given].T).toarray().T

    def total(self, given: Numbers) -> Floats:
        return self.words @ _sum_of_rows(self.words, given)


class Signals:
    """All of them for one catalog, which may have grown since the graph was made.

    `styles` are those of the graph's items, and `restyled` has the numbers, in order, and the styles of items that came
    or changed since. Every item's vectors are worked out at once if they are to be `kept`, and else as they are needed.
    """

    def __init__(
        self,
        items: Items,
        features: Features,
        styles: Floats,
        graph: Graph,
        *,
        kept: bool,
        restyled: tuple[Numbers, Floats] | None = None,
    ) -> None:
        traits, count = items.traits, len(items)
        self._items, self._features, self._styles, self._groups = items, features, styles, graph.latest
        self._restyled = restyled or (np.zeros(0, np.int32), styles[:0])
        self._links = _grown(graph.links, count, len(styles))
        self._tables = {
            "formality": Table(coherence.formality_levels(traits), coherence.formality_agreement()),
            "season": Table(traits.seasons, coherence.season_agreement()),
            "use": Table(traits.use, coherence.use_agreement()),
        }
        self._graphs = {
            "together": Links(_grown(graph.together.log1p(), count, count)),
            "two steps": Links(_grown(graph.two_steps, count, count)),
            "three steps": Links(_grown(graph.three_steps, count, count)),
            "rejected": Links(_grown(-graph.rejected.log1p(), count, count)),
        }
        self._others: dict[str, Signal] = {"words": SharedWords(items.content.words), **self._tables, **self._graphs}
        self.slots = traits.slot
        self.counts = np.pad(graph.counts, (0, count - len(graph.counts)))
        self._kept = self._worked_out(np.arange(count, dtype=np.int32)) if kept else None

    def styles(self, items: Numbers) -> Floats:
        numbers, restyled = self._restyled
        styles, changed = self._styles.take(items, axis=0, mode="clip"), np.isin(items, numbers, kind="sort")
        styles[changed] = restyled[np.searchsorted(numbers, items[changed])]
        return styles

    def vectors(self, items: Numbers) -> Vectors:
        return self._worked_out(items) if self._kept is None else Vectors(*(part[items] for part in self._kept))

    def between(self, given: Numbers, others: Numbers) -> Floats:
        """Given items by other items by signals."""
        found, theirs = np.zeros((len(given), len(others), len(NAMES)), np.float32), self.vectors(others)
        for name, part, rows in self.vectors(given).partners():
            found[..., NAMES.index(name)] += rows @ getattr(theirs, part).T
        for name, signal in self._others.items():
            found[..., NAMES.index(name)] = signal.between(given, others)
        return found

    def weighed(self, weights: Floats, given: Numbers, others: Numbers) -> Floats:
        """`between(given, others) @ weights`, for many pairs."""
        found = np.zeros((len(given), len(others)), np.float32)
        for wanted, part in zip(self._wanted_by(weights, given), self.vectors(others), strict=True):
            found += wanted @ part.T
        for name, signal in self._others.items():
            if weight := weights[NAMES.index(name)]:
                found += weight * signal.between(given, others)
        return found

    def total(self, weights: Floats, given: Numbers) -> Floats:
        """For every item, the weighed sum over the given ones. The vectors must be `kept`."""
        assert self._kept is not None
        found = np.zeros(len(self.slots), np.float32)
        for part, wanted in zip(self._kept, self._wanted_by(weights, given), strict=True):
            found += part @ wanted.sum(axis=0)
        for name, signal in self._others.items():
            if weight := weights[NAMES.index(name)]:
                found += weight * signal.total(given)
        return found

    def offers(self, items: Numbers) -> Floats:
        """Rows whose products with `queries` are about the weighed signals, but for those of the graph."""
        classes = (np.eye(len(table.values))[table.classes[items]] for table in self._tables.values())
        words = self._features.dense_words(self._items.content.words[items])
        return np.hstack([*self.vectors(items), words, *classes], dtype=np.float32)

    def queries(self, weights: Floats, given: Numbers) -> Floats:
        words = weights[NAMES.index("words")] * self._features.dense_words(self._items.content.words[given])
        classes = (weights[NAMES.index(name)] * t.values[t.classes[given]] for name, t in self._tables.items())
        return np.hstack([*self._wanted_by(weights, given), words, *classes], dtype=np.float32)

    def linked(self, given: Numbers, count: int) -> Numbers:
        """The items that each matrix of the graph ties most strongly to the given ones."""
        ties = (links.values[given] for links in self._graphs.values())
        return np.concatenate([rows.indices[np.argsort(-rows.data)[:count]] for rows in ties], dtype=np.int32)

    @cached_property
    def precedents(self) -> Precedents:
        return Precedents(self._groups, self.likeness_rows)

    def likeness_rows(self, items: Numbers) -> Floats:
        vectors = self.vectors(items)
        return np.hstack([0.5**0.5 * vectors.styles, 0.5 * vectors.looks, 0.5 * vectors.colours])

    def _wanted_by(self, weights: Floats, given: Numbers) -> Vectors:
        vectors = self.vectors(given)
        wanted = Vectors(*map(np.zeros_like, vectors))
        for name, part, rows in vectors.partners():
            getattr(wanted, part)[:] += weights[NAMES.index(name)] * rows
        return wanted

    def _worked_out(self, items: Numbers) -> Vectors:
        content, features = self._items.content, self._features
        colours = colours_of(content.colours[items], self._items.traits.colour[items])
        company, looks = unit_rows(self._links[items] @ self._styles), features.looks(content.photos[items])
        return Vectors(self.styles(items), company, looks, features.centred(colours), colours**2)


def _grown(matrix: csr_array, rows: int, columns: int) -> csr_array:
    starts = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), mode="edge")
    return csr_array((matrix.data, matrix.indices, starts), shape=(rows, columns))


@kernel(nogil=True)
def _entries(
    starts: Numbers, columns: Numbers, values: Floats, rows: Numbers, wanted: Numbers, places: NDArray[np.intp]
) -> Floats:
    """Some rows of a sparse matrix. Its `wanted` columns are in order, and go to these `places`."""
    found = np.zeros((len(rows), len(wanted)), np.float32)
    for nth, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            at = np.searchsorted(wanted, columns[entry])
            while at < len(wanted) and wanted[at] == columns[entry]:
                found[nth, places[at]] = values[entry]
                at += 1
    return found


def _sum_of_rows(matrix: csr_array, rows: Numbers) -> Floats:
    total = np.zeros(matrix.shape[1], np.float32)
    for start, end in zip(matrix.indptr[rows], matrix.indptr[rows + 1], strict=True):
        total[matrix.indices[start:end]] += matrix.data[start:end]
    return total
