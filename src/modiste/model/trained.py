"""A trained model, and how it takes in items that came or changed after its training."""

from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from modiste.content import Content, Numbers
from modiste.encoders import ContentEncoder
from modiste.language import Lexicon, Traits, fill_from_neighbours, read_traits
from modiste.model.photo_vectors import PhotoVectors
from modiste.recommend.fitting import AnyRecommender
from modiste.recommend.sales import Sales
from modiste.records import with_rows


@dataclass(frozen=True)
class Model:
    change: int  # it knows the items as of this change
    photo_source: str | None  # the photo encoder's name, or SUPPLIED
    encoder: ContentEncoder
    content: Content
    traits: Traits
    sales: Sales
    recommender: AnyRecommender

    def with_items(
        self, change: int, items: pl.DataFrame, changed: Numbers, photos: PhotoVectors, lexicon: Lexicon
    ) -> Self:
        """`items` is the whole catalog, and `photos` has a row for each of the `changed`."""
        rows = items[changed]
        content = with_rows(self.content, changed, self.encoder.encode(rows, photos.vectors, photos.present))
        traits = fill_from_neighbours(with_rows(self.traits, changed, read_traits(rows, lexicon)), content)
        return replace(
            self,
            change=change,
            content=content,
            traits=traits,
            sales=self.sales.with_count(len(content)),
            recommender=self.recommender.with_items(content, changed),
        )
