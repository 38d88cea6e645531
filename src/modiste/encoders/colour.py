"""A garment's colours, as shares of a named palette."""

import numpy as np

from modiste.content import Floats, Mask
from modiste.encoders.backdrop import Sketch, to_lab
from modiste.encoders.vectors import unit_rows

# Dense among the neutrals, where clothes are and where ecru against white matters.
_SHADES = {
    "black": "0c0c0d 1e1e20",
    "charcoal": "323235 4a4a4d",
    "grey": "68686a 8a8a8b aaaaab c8c8c9",
    "white": "e2e2e5 f6f6f6",
    "cream": "ece7dc e0d9c9 f0e6c8",
    "beige": "d0c4b2 d8bf9f b5a794",
    "camel": "bd9567 a07445",
    "brown": "8a7868 744a2e",
    "chocolate": "54402f 382823",
    "rust": "a4502c",
    "orange": "e8722a f0a878",
    "gold": "c9a24a",
    "yellow": "eec832 efe08a",
    "olive": "77744f 4b4c35",
    "lime": "b4cc5a",
    "sage": "a3b39a",
    "mint": "c6e0cc",
    "green": "3f9a5f 2c6048 22352f",
    "teal": "1f7078",
    "turquoise": "62bcbc",
    "light blue": "c5d3e6 98b4d6 8496a8",
    "blue": "5a7ca6 3c5370 2f7fd0 2540a0",
    "navy": "1c2133 26305a",
    "lilac": "c0aed8",
    "purple": "8460ac 4f2c62",
    "pink": "ecd2d0 eeaac0 c8948e",
    "fuchsia": "e8609a c02874",
    "red": "e2574f cc2028 9a1c28",
    "burgundy": "642030 3e1c26 8c5058",
}
COLOUR_NAMES = [name for name, shades in _SHADES.items() for _ in shades.split()]
PALETTE = to_lab(np.frombuffer(bytes.fromhex(" ".join(_SHADES.values())), np.uint8).reshape(-1, 3))  # CIELAB
COLOUR_BINS = len(PALETTE)

_NEAREST_NAME = {"khaki": "olive", "mustard": "gold", "silver": "grey"}
_MANY_SHADES, _FAR_APART = 8.0, 16.0  # an effective count of shades, and a distance in CIELAB
_SOFTNESS = 60.0  # in squared CIELAB distance: a colour between two shades counts for both


def colour_histogram(seen: Sketch) -> Floats:
    """The square root of each shade's share of the subject, which has unit length."""
    counted = np.flatnonzero(seen.weights)
    counted = counted[:: 1 + len(counted) // 800]
    nearness = (2 * seen.lab.reshape(-1, 3)[counted] @ PALETTE.T - (PALETTE**2).sum(axis=1)) / _SOFTNESS
    shares = np.exp(np.maximum(nearness - nearness.max(axis=1, keepdims=True), -30))
    histogram = (seen.weights.ravel()[counted] / shares.sum(axis=1)) @ shares
    return np.sqrt(histogram / histogram.sum())


def many_coloured(histograms: Floats) -> Mask:
    """A loud print has many shades, as a pale cloth does, and shades far apart, as a bright one does."""
    shares = histograms**2
    shades = np.exp(-(shares * np.log(shares + 1e-9)).sum(axis=1))
    variance = shares @ (PALETTE**2).sum(axis=1) - ((shares @ PALETTE) ** 2).sum(axis=1)
    return np.asarray((shades > _MANY_SHADES) & (variance > _FAR_APART**2))


def named_histogram(name: str) -> Floats:
    """The histogram of a garment known only by the name of its colour. Zero for a name that has no shade."""
    return unit_rows(np.array([shade == _NEAREST_NAME.get(name, name) for shade in COLOUR_NAMES], np.float32))


def ends_with_histogram(vectors: Floats) -> bool:
    """Whether these came from a photo encoder here. Other vectors do not all end in a unit vector with no negatives."""
    tail = vectors[:, -COLOUR_BINS:]
    return vectors.shape[1] > COLOUR_BINS and bool((tail >= 0).all() and np.allclose((tail**2).sum(1), 1, atol=1e-2))
