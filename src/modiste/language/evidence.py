"""How far each class of items meets one wish."""

from functools import cached_property

import numpy as np

from modiste.content import Floats, Mask, Numbers
from modiste.language.brief import Brief, Wish
from modiste.language.classes import Classes
from modiste.language.index import RequestIndex
from modiste.language.lexicon import Lexicon
from modiste.language.sentence import LOOKS
from modiste.language.text import terms_of

CONCRETE = ("garment", *LOOKS)

_NAMED = 0.3  # a wish that is named matters even if half the shop meets it; its rarity adds to this
_NEAR = 0.4  # the credit for something wider or akin: blue or black for navy
_LINKED = 0.5  # the credit for what a mood likes, and the cost of what it avoids


class Evidence:
    """The few columns of an index that a brief touches, read once. Its arrays have a row for each of `classes`."""

    def __init__(self, index: RequestIndex, brief: Brief, lexicon: Lexicon) -> None:
        self._index, self._concepts = index, lexicon.concepts
        self._wishes = (*brief.wishes, *brief.words, *brief.refusals)

    @cached_property
    def classes(self) -> Classes:
        meanings = [self._index.meaning(wish) for wish in self._wishes if self._index.has_learnt(wish)]
        columns = np.unique(np.concatenate([self._touched, *(weights.indices for weights, _ in meanings)]))
        favourites = np.concatenate([self._touched[:0], *(items for _, items in meanings)])
        return self._index.sorter.classes(columns.astype(np.int32), favourites)

    @cached_property
    def examples(self) -> RequestIndex:
        """An item of each class."""
        return self._index.take(self.classes.examples)

    def known(self, *wishes: Wish) -> list[Wish]:
        """Without words that no item has, and concepts that the lexicon has lost or the index has not yet learnt."""
        return [
            wish
            for wish in wishes
            if self._columns(wish)
            and (wish.kind == "word" or wish.name in self._concepts)
            and (wish.garment is None or wish.garment in self._concepts)
        ]

    def narrowest(self, wishes: list[Wish]) -> list[Wish]:
        """Of "dark" and "navy", or "trousers" and "jeans", the second."""
        wider = {name for wish in wishes for name in self._concepts[wish.name].lineage[1:] if name != wish.name}
        return [w for w in wishes if w.name not in wider and not self._concepts[w.name].broad] or wishes

    def strength(self, concept: str) -> Floats:
        return self._values.get(self._index.concept_columns.get(concept, -1), self._nothing)

    def weight(self, wish: Wish) -> float:
        rarity = float(self._index.rarity[self._columns(wish)].mean())
        return rarity if wish.kind == "word" else _NAMED + rarity if wish.kind in CONCRETE else 1.0

    def holds(self, wish: Wish) -> Mask:
        """Where the item's own words say so."""
        return np.all([self._values[column] > 0 for column in self._columns(wish)], axis=0)

    def degree(self, wish: Wish) -> Floats:
        """About 1 where the wish is met, and below 0 where it is gone against."""
        if wish.kind == "word":
            return np.mean([self._values[column] for column in self._columns(wish)], axis=0)
        concept, own = self._concepts[wish.name], self.strength(wish.name)
        against = _LINKED * self._any(concept.avoids)
        if wish.kind not in CONCRETE:
            return (own > 0) + _LINKED * self._any(concept.likes) - against
        wider = [name for name in concept.lineage[1:] if not self._concepts[name].broad]
        return np.maximum(own, _NEAR * self._any((*wider, *concept.likes))) - against * (own == 0)

    @cached_property
    def _touched(self) -> Numbers:
        columns, known = set(), self._index.concept_columns
        for wish in self.known(*self._wishes):
            columns.update(self._columns(wish))
            for name in filter(None, (wish.garment, None if wish.kind == "word" else wish.name)):
                concept = self._concepts[name]
                opposed = (name for wider in concept.lineage for name in self._concepts[wider].avoids)
                columns.update(known[n] for n in (*concept.lineage, *concept.likes, *opposed) if n in known)
        return np.array(sorted(columns), np.int32)

    @cached_property
    def _values(self) -> dict[int, Floats]:
        return dict(zip(self._touched.tolist(), self.examples.says[:, self._touched].T.toarray(order="C"), strict=True))

    @cached_property
    def _nothing(self) -> Floats:
        return np.zeros(len(self.examples), np.float32)

    def _any(self, concepts: tuple[str, ...]) -> Floats:
        return np.minimum(sum(map(self.strength, concepts), self._nothing), 1)

    def _columns(self, wish: Wish) -> list[int]:
        if wish.kind != "word":
            return [self._index.concept_columns[wish.name]] if wish.name in self._index.concept_columns else []
        return [self._index.term_columns[term] for term in terms_of(wish.name) if term in self._index.term_columns]
