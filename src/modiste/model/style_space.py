"""The first paper's outfit model: the style space of a `context` recommender."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiste.content import Content
from modiste.language import Traits
from modiste.outfits import StyleDistance
from modiste.recommend.factors.model import ItemVectors


@dataclass(frozen=True)
class StyleSpace:
    targets: ItemVectors

    @property
    def source(self) -> str:
        return "the context model's style space"

    def over(self, content: Content, traits: Traits, changed: Sequence[int] = ()) -> StyleDistance:
        """A matcher for today's catalog. An edited item keeps what it learnt from events."""
        added = np.arange(len(self.targets.vectors), len(content), dtype=np.int32)
        return StyleDistance(self.targets.with_items(content, added).vectors[:, 1:])  # column zero is the bias
