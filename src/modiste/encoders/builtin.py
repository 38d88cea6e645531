"""A colour and shape descriptor that needs no network."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from modiste.content import Floats
from modiste.encoders.backdrop import Sketch, framed, sketch
from modiste.encoders.colour import colour_histogram

_FRAME = (64, 96)
_CELL = 16
_DIRECTIONS = 8


class BuiltinEncoder:
    """The outline, the direction of edges in a grid, the grain of the cloth, and the colours."""

    name = "builtin"
    side = 384

    def encode(self, images: Sequence[Image.Image]) -> Floats:
        return np.array([_describe(image) for image in images], np.float32)


def _describe(image: Image.Image) -> Floats:
    seen = sketch(image)
    grey = np.asarray(framed(image, seen, _FRAME).convert("L"), np.float32)
    colours = colour_histogram(seen)
    return np.concatenate([_outline(seen), _edges(grey), _grain(grey), 0.4 * colours, colours])


def _outline(seen: Sketch) -> Floats:
    left, top, right, bottom = np.multiply(seen.box(), seen.silhouette.shape[::-1] * 2).round().astype(int)
    shape = Image.fromarray(seen.silhouette[top:bottom, left:right].astype(np.float32))
    cover = np.asarray(shape.resize((8, 12), Image.Resampling.BOX)).ravel()
    return np.append(cover / 10, 0.4 * np.log(shape.height / shape.width))


def _edges(grey: Floats) -> Floats:
    down, across = np.gradient(grey)
    direction = np.round(np.arctan2(down, across) / np.pi * _DIRECTIONS).astype(int) % _DIRECTIONS
    rows, columns = np.indices(grey.shape) // _CELL
    cells = rows * (grey.shape[1] // _CELL) + columns
    # The root lets a pale garment's faint outline count nearly as a dark one's does.
    strength = np.sqrt(np.maximum(np.hypot(down, across) - 1, 0))
    counts = np.bincount((cells * _DIRECTIONS + direction).ravel(), strength.ravel(), (cells.max() + 1) * _DIRECTIONS)
    return np.sqrt(counts / max(counts.sum(), 1e-6)).astype(np.float32)


def _grain(grey: Floats) -> Floats:
    """How much the middle of the frame changes over several distances, down and across: stripes, prints or plain."""
    height, width = grey.shape
    middle = grey[height // 4 : -height // 4, width // 4 : -width // 4]
    changes = [np.abs(cloth[step:] - cloth[:-step]).mean() for cloth in (middle, middle.T) for step in (1, 2, 4, 8)]
    return np.array(0.12 * np.log1p(changes), np.float32)
