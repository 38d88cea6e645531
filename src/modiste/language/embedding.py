"""fastText skip-gram vectors of words and item ids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec

import numpy as np
from pydantic import Field

from modiste.checked import Checked
from modiste.content import Floats
from modiste.errors import NotReadyError
from modiste.language.steps import Document

_BUCKETS = 2**18  # gensim's two million take 2.4 GB at 300 dimensions, for a vocabulary of a few thousand words


class EmbeddingSettings(Checked):
    """The defaults are the paper's, and gensim's where it names none."""

    dimensions: int = Field(300, ge=2, le=1024)
    min_count: int = Field(1, ge=1)
    window: int = Field(136, ge=1, le=10_000)
    epochs: int = Field(100, ge=1, le=10_000)
    sample: float = Field(1e-3, ge=0, lt=1)
    seed: int = Field(0, ge=0, lt=2**31)
    workers: int = Field(1, ge=1, le=256)  # with more than one, a seed no longer fixes the result


@dataclass(frozen=True)
class Embedding:
    words: list[str]
    vectors: Floats  # of unit length

    def of(self, words: Iterable[str]) -> Floats:
        return self.vectors[[self._rows[word] for word in words]]

    def outfit_score(self, words: Iterable[str], outfit: Iterable[str]) -> float:
        """The paper's: the cosine of each word with each item, summed."""
        return float(self.of(words).sum(axis=0) @ self.of(outfit).sum(axis=0))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def embed(documents: Sequence[Document], words: Iterable[str], settings: EmbeddingSettings) -> Embedding:
    """The vectors of `words`. One that is in no document is made from its runs of characters."""
    if not find_spec("gensim"):
        raise NotReadyError("fastText needs gensim, which installs only up to Python 3.13. Run this on 3.11 to 3.13.")
    from gensim.models import FastText

    model = FastText(
        documents,
        sg=1,
        vector_size=settings.dimensions,
        bucket=_BUCKETS,
        **settings.model_dump(exclude={"dimensions"}),
    )
    wanted = list(dict.fromkeys(words))
    vectors = np.array([model.wv[word] for word in wanted], np.float32).reshape(len(wanted), settings.dimensions)
    return Embedding(wanted, vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))
