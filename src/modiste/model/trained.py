"""A trained model, and how it takes in items that came or changed after its training."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
import polars as pl

from modiste.content import Content, Floats, Numbers
from modiste.encoders import ContentEncoder
from modiste.language import Lexicon, Traits, fill_from_neighbours, read_traits
from modiste.language.index import RequestIndex
from modiste.model.photo_vectors import PhotoVectors
from modiste.model.seen_colours import Cloths, with_seen_colours
from modiste.model.style_space import StyleSpace
from modiste.nearest import Focus, Index
from modiste.outfits import Compatibility, Matcher
from modiste.recommend.fitting import AnyRecommender
from modiste.recommend.likeness import likeness_in, likeness_to
from modiste.recommend.sales import Sales
from modiste.records import padded, with_rows
from modiste.styling.wardrobe import Wardrobe

_OUTFITS_REMEMBERED = 20_000


@dataclass(frozen=True)
class Model:
    change: int  # it knows the items as of this change
    photo_source: str | None  # the photo encoder's name, or SUPPLIED
    encoder: ContentEncoder
    content: Content
    traits: Traits
    sales: Sales
    recommender: AnyRecommender
    compatibility: Compatibility | StyleSpace
    index: RequestIndex
    looks_index: Index | None = None
    origins: dict[str, Any] | None = None  # what each part was made from, for the next training
    edited: frozenset[int] | None = None  # the items that came or changed since training

    @cached_property
    def matcher(self) -> Matcher:
        return self.compatibility.over(self.content, self.traits, sorted(self.edited or ()))

    @cached_property
    def wardrobe(self) -> Wardrobe:
        return Wardrobe.of(self.traits)

    @cached_property
    def cloths(self) -> Cloths:
        return Cloths(self.index, self.content)

    @cached_property
    def popularity(self) -> Floats:
        """Recent sales, or where there are none, how often each item was styled with another."""
        if self.sales.met.any() or isinstance(self.compatibility, StyleSpace):
            return self.sales.trend
        return padded(self.compatibility.graph.together.sum(axis=1), len(self.content))

    def likeness_to(self, one: Content, focus: Focus | None, given: Floats | None = None) -> Floats:
        """Of each item, added to `given`. In a large catalog, what is out of `focus` gets less than it deserves."""
        given = np.zeros(len(self.content), np.float32) if given is None else given
        if self.looks_index is None or focus is None:
            return given + likeness_to(one, self.content)
        return likeness_in(one, self.content, self.looks_index, focus, given)

    def outfit_score(self, items: Iterable[int]) -> float:
        return self._remembered_scores(tuple(sorted(items)))

    @cached_property
    def _remembered_scores(self) -> Callable[[tuple[int, ...]], float]:
        """A shop scores the same few looks against one request after another."""
        matcher = self.matcher
        return lru_cache(_OUTFITS_REMEMBERED)(lambda items: matcher.outfit_score(np.array(items, np.int32)))

    def with_items(
        self, change: int, items: pl.DataFrame, changed: Numbers, photos: PhotoVectors, lexicon: Lexicon
    ) -> Self:
        """`items` is the whole catalog, and `photos` has a row for each of the `changed`."""
        rows = items[changed]
        content = with_rows(self.content, changed, self.encoder.encode(rows, photos.vectors, photos.present))
        read = with_seen_colours(read_traits(rows, lexicon), rows, content.take(changed), lexicon)
        traits = fill_from_neighbours(with_rows(self.traits, changed, read), content)
        theirs = Traits(**{name: column[changed] for name, column in vars(traits).items()})
        return replace(
            self,
            change=change,
            content=content,
            traits=traits,
            sales=self.sales.with_count(len(content)),
            recommender=self.recommender.with_items(content, changed),
            index=self.index.with_rows(changed, self.index.rows_for(rows, theirs, lexicon)),
            looks_index=self.looks_index and self.looks_index.with_items(changed),
            edited=frozenset(changed.tolist()).union(self.edited or ()),
        )
