"""Items to the numbers that models learn from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from modiste.content import Content, Floats, Mask
from modiste.cores import in_parts
from modiste.encoders.colour import COLOUR_BINS, ends_with_histogram
from modiste.encoders.vectors import principal_directions, unit_rows
from modiste.encoders.words import WordEncoder
from modiste.errors import BadValueError

PHOTO_DIMENSIONS = 128

_SAMPLE_VALUES = 8_000_000  # bounds the fit, however many and however wide the vectors are


@dataclass(frozen=True)
class ContentEncoder:
    """Fitted once at training, and then encodes any item the same way.

    `photo_vectors` has a row for each item, of any width, and only the rows marked in `has_photo` are read.
    """

    words: WordEncoder
    photo_mean: Floats
    photo_directions: Floats  # raw features by reduced ones
    colour_bins: int  # how many of a raw vector's last values are its colour histogram

    @classmethod
    def fit(cls, items: pl.DataFrame, photo_vectors: Floats, has_photo: Mask) -> "ContentEncoder":
        words, rows = WordEncoder.fit(items), np.flatnonzero(has_photo)
        if not len(rows) or not photo_vectors.shape[1]:
            return cls(words, np.zeros(0, np.float32), np.zeros((0, 0), np.float32), 0)
        sample_size = min(len(rows), max(1000, _SAMPLE_VALUES // photo_vectors.shape[1]))
        sample = photo_vectors[np.sort(np.random.default_rng(0).choice(rows, sample_size, replace=False))]
        bins = COLOUR_BINS if ends_with_histogram(sample) else 0
        features = unit_rows(sample[:, : sample.shape[1] - bins])
        mean = features.mean(axis=0)
        return cls(words, mean, principal_directions(features - mean, PHOTO_DIMENSIONS), bins)

    @property
    def terms(self) -> list[str]:
        """What each column of `Content.words` stands for."""
        return self.words.terms

    def encode(self, items: pl.DataFrame, photo_vectors: Floats, has_photo: Mask) -> Content:
        photos = np.zeros((len(items), self.photo_directions.shape[1]), np.float32)
        colours = np.zeros((len(items), self.colour_bins), np.float32)
        rows = np.flatnonzero(has_photo)

        def reduce(part: slice) -> None:
            photos[rows[part]], colours[rows[part]] = self._reduced(photo_vectors[rows[part]])

        in_parts(reduce, len(rows))
        return Content(self.words.encode(items), photos, colours)

    def encode_photo(self, vector: Floats) -> Content:
        """A query's photo, as one item that has no words."""
        return Content(csr_array((1, len(self.terms)), dtype=np.float32), *self._reduced(vector[None]))

    def _reduced(self, vectors: Floats) -> tuple[Floats, Floats]:
        width = len(self.photo_mean)
        if not width:  # trained before the shop had photos
            return np.zeros((len(vectors), 0), np.float32), np.zeros((len(vectors), 0), np.float32)
        if vectors.shape[1] != width + self.colour_bins:
            widths = f"have {vectors.shape[1]} values, but the model was trained on {width + self.colour_bins}"
            raise BadValueError("photo vectors", f"{widths}. Use the same encoder, or train again.")
        reduced = (unit_rows(vectors[:, :width]) - self.photo_mean) @ self.photo_directions
        return unit_rows(reduced), unit_rows(vectors[:, width:])
