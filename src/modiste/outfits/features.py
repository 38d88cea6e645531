"""Items as dense rows of photo, colour, words and traits."""

from dataclasses import dataclass, fields, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modiste.catalog import SLOTS
from modiste.content import Content, Floats, Numbers
from modiste.encoders.colour import COLOUR_BINS, named_histogram
from modiste.encoders.vectors import principal_directions, unit_rows
from modiste.language import ALL_SEASONS, SEASONS, USES, Traits

_WORD_DIMENSIONS = 128
_COMMON_TERMS = 2000
_SAMPLE = 10_000
# The length of each part of a row.
_PHOTO, _WORDS, _COLOUR, _TRAITS = 5.5, 10.0, 7.0, 1.5

_named_histogram = cache(named_histogram)


@dataclass(frozen=True)
class Items:
    """All that compatibility knows of items."""

    content: Content
    traits: Traits

    def __len__(self) -> int:
        return len(self.content)

    def take(self, items: Numbers) -> "Items":
        traits = {field.name: getattr(self.traits, field.name)[items] for field in fields(self.traits)}
        return Items(self.content.take(items), replace(self.traits, **traits))

    def colours(self) -> Floats:
        return colours_of(self.content.colours, self.traits.colour)


def colours_of(seen: Floats, names: NDArray[np.str_]) -> Floats:
    """The photo's colour histogram, or else one for the colour's name."""
    colours = seen.copy() if seen.shape[1] else np.zeros((len(seen), COLOUR_BINS), np.float32)
    unseen = np.flatnonzero(~colours.any(axis=1))
    for name in np.unique(names[unseen]):
        colours[unseen[names[unseen] == name]] = _named_histogram(name)
    return colours


@dataclass(frozen=True)
class Features:
    photo_scale: Floats
    usual_colour: Floats
    terms: Numbers  # the columns of the commonest words
    usual_words: Floats
    word_directions: Floats

    @classmethod
    def fit(cls, items: Items, rng: np.random.Generator) -> "Features":
        sample = items.take(rng.permutation(len(items))[:_SAMPLE].astype(np.int32))
        spread = np.sqrt(_mean_of_present(sample.content.photos**2))
        counts = np.bincount(sample.content.words.indices, minlength=sample.content.words.shape[1])
        terms = np.sort(np.argsort(-counts, kind="stable")[:_COMMON_TERMS]).astype(np.int32)
        words = sample.content.words[:, terms].toarray()
        usual_words = _mean_of_present(words)
        return cls(
            1 / (spread + 0.05 * spread.max(initial=0) + 1e-6),
            _mean_of_present(sample.colours()),
            terms,
            usual_words,
            principal_directions(words - usual_words, _WORD_DIMENSIONS),
        )

    def looks(self, photos: Floats) -> Floats:
        """Whitened photos. The strongest directions only tell a shoe from a coat; the weaker hold the cloth."""
        return unit_rows(photos * self.photo_scale)

    def centred(self, colours: Floats) -> Floats:
        return (colours - self.usual_colour) * colours.any(axis=1, keepdims=True)

    def dense_words(self, words: csr_array) -> Floats:
        return words[:, self.terms] @ self.word_directions

    def rows(self, items: Items) -> Floats:
        traits = items.traits
        words = self.dense_words(items.content.words) - self.usual_words @ self.word_directions
        facts = [
            traits.slot[:, None] == np.arange(len(SLOTS)),
            traits.use[:, None] == np.arange(1, len(USES)),
            (ALL_SEASONS - traits.seasons[:, None]) >> np.arange(len(SEASONS)) & 1,
            traits.formality[:, None] - 2,
        ]
        colours = self.centred(items.colours())
        parts = [
            _PHOTO * self.looks(items.content.photos),
            _WORDS * unit_rows(words),
            _COLOUR * colours,
            _TRAITS * np.hstack(facts),
        ]
        return np.hstack(parts, dtype=np.float32)


def _mean_of_present(rows: Floats) -> Floats:
    return rows.sum(axis=0) / max(1, int(rows.any(axis=1).sum()))
