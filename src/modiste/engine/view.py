"""The shop and its model at one moment: all that an answer is made from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from modiste.answers import Details, Pick
from modiste.catalog import SLOTS
from modiste.content import Floats, Mask
from modiste.language import Lexicon
from modiste.language.sizes import SizeChart
from modiste.live import State
from modiste.model import Model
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
        details = Details(lambda item: stock.item(item, float(prices[item])), lambda item: SLOTS[slots[item]], reason)
        return [Pick(ids[item], score, item, details) for item, score in zip(items, scores, strict=True)]

    def name(self, item: int) -> str:
        """What to call an item in a sentence."""
        traits = self.model.traits
        title: str | None = self.state.catalog.frame["title"][item]
        if title or not traits.garment[item]:
            return title or f"item {self.state.catalog.ids[item]}"
        return f"{traits.colour[item]} {traits.garment[item]}".strip()

    def photo_file(self, item: int) -> Path | None:
        photo = self.state.catalog.frame["photo"][item]
        return photo and photo_path(self.folder, photo)
