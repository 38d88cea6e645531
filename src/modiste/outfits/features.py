"""Items as dense rows of photo, colour, words and traits."""

from dataclasses import dataclass, fields, replace

import numpy as np

from modiste.catalog import SLOTS
from modiste.content import Content, Floats, Numbers
from modiste.encoders.colour import named_histogram
from modiste.encoders.vectors import principal_directions, unit_rows
from modiste.language import ALL_SEASONS, SEASONS, USES, Traits

_WORD_DIMENSIONS = 128
_COMMON_TERMS = 2000
_SAMPLE = 10_000
# The length of each part of a row.
_PHOTO, _WORDS, _COLOUR, _TRAITS = 5.5, 10.0, 7.0, 1.5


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
        """The photo's colour histogram, or else one for the colour's name."""
        names, places = np.unique(np.append(self.traits.colour, ""), return_inverse=True)
        named = np.array([named_histogram(name) for name in names])[places[:-1]]
        seen = self.content.colours
        return np.where(seen.any(axis=1, keepdims=True), seen, named) if seen.shape[1] else named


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

    def looks(self, items: Items) -> Floats:
        """Whitened photos. The strongest directions only tell a shoe from a coat; the weaker hold the cloth."""
        return unit_rows(items.content.photos * self.photo_scale)

    def centred(self, colours: Floats) -> Floats:
        return (colours - self.usual_colour) * colours.any(axis=1, keepdims=True)

    def rows(self, items: Items) -> Floats:
        traits = items.traits
        words = items.content.words[:, self.terms] @ self.word_directions - self.usual_words @ self.word_directions
        facts = [
            traits.slot[:, None] == np.arange(len(SLOTS)),
            traits.use[:, None] == np.arange(1, len(USES)),
            (ALL_SEASONS - traits.seasons[:, None]) >> np.arange(len(SEASONS)) & 1,
            traits.formality[:, None] - 2,
        ]
        colours = self.centred(items.colours())
        parts = [_PHOTO * self.looks(items), _WORDS * unit_rows(words), _COLOUR * colours, _TRAITS * np.hstack(facts)]
        return np.hstack(parts, dtype=np.float32)


def _mean_of_present(rows: Floats) -> Floats:
    return rows.sum(axis=0) / max(1, int(rows.any(axis=1).sum()))
