"""The shop and its model at one moment: all that an answer is made from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from modiste.answers import Details, Pick
from modiste.catalog import SLOTS
from modiste.content import Content, Floats, Mask, Numbers
from modiste.errors import NotReadyError
from modiste.language import Lexicon
from modiste.language.sizes import SizeChart
from modiste.live import State
from modiste.live.products import name_of
from modiste.model import Model
from modiste.model.photo_vectors import SUPPLIED, photo_encoder
from modiste.model.style_space import StyleSpace
from modiste.recommend.likeness import likeness_to
from modiste.settings import Settings
from modiste.store.photos import photo_path


@dataclass(frozen=True)
class View:
    state: State
    model: Model  # has a row for every item of the state
    settings: Settings
    lexicon: Lexicon
    size_chart: SizeChart
    folder: Path

    @cached_property
    def available(self) -> Mask:
        """In stock, not hidden and not blocked. No answer holds anything else. Do not write to it."""
        available = self.state.stock.available.copy()
        available[self.state.rules.blocks] = False
        return available

    @cached_property
    def newcomers(self) -> Mask | None:
        """Items that had no events at training, if their words or photos say who may like them."""
        content, met = self.model.content, self.model.sales.met
        newcomers = ~met & ((np.diff(content.words.indptr) > 0) | content.photos[:, :1].any(axis=1))
        return newcomers if newcomers.any() and met.any() else None

    @cached_property
    def settings_sold(self) -> list[np.uint64]:
        """For each slot, the settings that something on sale suits."""
        wardrobe = self.model.wardrobe
        return [np.bitwise_or.reduce(wardrobe.settings[rail[self.available[rail]]]) for rail in wardrobe.rails]

    def likeness(self, items: Numbers, others: Numbers) -> Floats:
        """What variety is measured by. The paper's baseline measures it in its own style space."""
        model = self.model
        if isinstance(model.compatibility, StyleSpace):
            return model.matcher.style_vectors(items) @ model.matcher.style_vectors(others).T
        theirs = model.content.take(others)
        return np.array([likeness_to(model.content.take(item[None]), theirs) for item in items])

    def photo_contents(self, images: Sequence[Image]) -> list[Content]:
        source = self.model.photo_source
        if source is None or source == SUPPLIED:
            raise NotReadyError("A search by photo needs a model that has seen photos. Import some, and train again.")
        return list(map(self.model.encoder.encode_photo, photo_encoder(source, self.settings.device).encode(images)))

    def boosted(self, scores: Floats) -> Floats:
        """For scores on the scale of log odds."""
        if boosts := self.state.rules.boosts:
            scores = scores.copy()
            scores[list(boosts)] += np.log(list(boosts.values()))
        return scores

    def picks(
        self, items: list[int], scores: Iterable[float], reason: Callable[[int], str], prices: NDArray[np.float64]
    ) -> list[Pick]:
        stock, ids = self.state.stock, self.state.catalog.ids
        slots = self.model.traits.slot
        details = Details(
            lambda item: stock.item(item, float(prices[item])),
            lambda item: SLOTS[slots[item]],
            reason,
            self.name,
            self.photo_file,
        )
        return [Pick(ids[item], score, item, details) for item, score in zip(items, scores, strict=True)]

    def name(self, item: int) -> str:
        """What to call an item in a sentence."""
        return name_of(self.state.catalog, self.model.traits, item)

    def photo_file(self, item: int) -> Path | None:
        photo = self.state.catalog.row(item)["photo"]
        return photo and photo_path(self.folder, photo)
