"""What models know of items, as numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]
Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Content:
    """One row to an item. A row has unit length, or is zero where the item lacks the thing.

    A shop with no text or no photos has matrices of no columns.
    """

    words: csr_array  # TF-IDF of attributes and text, float32
    photos: Floats  # centred and reduced, the strongest directions first
    colours: Floats  # square root of the garment's colour histogram

    def __len__(self) -> int:
        return len(self.photos)

    @cached_property
    def holders(self) -> csr_array:
        """`words` with a row to a term. The commonest terms come first."""
        return csr_array(self.words.T)

    def looks(self, items: Numbers) -> Floats:
        """A copy of their photos and colours, side by side."""
        return np.hstack([self.photos[items], self.colours[items]]) if self.colours.shape[1] else self.photos[items]

    def take(self, items: Numbers) -> "Content":
        return Content(self.words[items], self.photos[items], self.colours[items])
