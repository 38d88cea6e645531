"""Where the garment is in a photo, and where the backdrop."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from modiste.content import Floats, Mask

SKETCH_SIDE = 72  # enough to follow an outline, and a hundredth of the work of a full photo

# Distances in CIELAB, where about 2 can just be seen.
_FAINT_EDGE = 1.6  # a white shirt on a white wall
_SAME_COLOUR = 3.0
_OTHER_COLOUR = 12.0

_LINEAR = np.array([v / 12.92 if v < 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in np.arange(256) / 255], "f4")
_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]], "f4").T  # D65 = 1
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], "f4").T


def to_lab(rgb: NDArray[np.uint8]) -> Floats:
    xyz = _LINEAR[rgb] @ _TO_XYZ
    lab = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116) @ _TO_LAB
    lab[..., 0] -= 16
    return lab


@dataclass(frozen=True)
class Sketch:
    """A small copy of a photo, with its subject told from the backdrop."""

    lab: Floats  # height, width, 3
    weights: Floats  # how surely each pixel shows the subject, from 0 to 1
    silhouette: Mask  # everything, where the backdrop is not plain
    backdrop: tuple[int, ...]  # RGB
    plain: bool

    def box(self) -> tuple[float, float, float, float]:
        """The subject's left, top, right and bottom, as shares of the photo's width and height."""
        rows, columns = np.flatnonzero(self.silhouette.any(axis=1)), np.flatnonzero(self.silhouette.any(axis=0))
        height, width = self.silhouette.shape
        return columns[0] / width, rows[0] / height, (columns[-1] + 1) / width, (rows[-1] + 1) / height


def sketch(image: Image.Image, side: int = SKETCH_SIDE) -> Sketch:
    from scipy import ndimage

    scale = side / max(image.size)
    size = max(8, round(image.width * scale)), max(8, round(image.height * scale))
    rgb = np.asarray(image.resize(size, Image.Resampling.BOX))
    lab = to_lab(rgb)
    backdrop = tuple(int(value) for value in np.median(_border(rgb), axis=0))
    apart = _length(lab - to_lab(np.array(backdrop, np.uint8)))
    steps = _steps(lab)
    if np.mean((_border(apart) < _OTHER_COLOUR) & (_border(steps) < _SAME_COLOUR)) > 0.7:
        # The backdrop is what can be reached from the border without crossing an edge, however its light falls off.
        faint = max(_FAINT_EDGE, 3 * float(np.median(_border(steps))))
        areas, count = ndimage.label((steps < faint) & (apart < 1.5 * _OTHER_COLOUR))
        outside = np.zeros(count + 1, bool)
        outside[_border(areas)] = True
        outside[0] = False
        silhouette = ~outside[areas]
        if silhouette.any():
            if np.mean(apart[silhouette] > _OTHER_COLOUR) < 0.2:  # a pale garment's outline has gaps, so span them
                silhouette = _spanned(silhouette)
            else:
                silhouette = _without_specks(silhouette)
            # The outline is half backdrop, and so is the hole in a necklace: a little weight serves a white garment.
            weights = np.clip(apart / _OTHER_COLOUR, 0.2, 1) ** 2 * silhouette
            weights *= np.where(ndimage.binary_erosion(silhouette, iterations=2), 1, np.float32(0.1))
            return Sketch(lab, weights, silhouette, backdrop, plain=True)
    down, across = (np.exp(-(np.linspace(-1.8, 1.8, n, dtype=np.float32) ** 2)) for n in lab.shape[:2])
    return Sketch(lab, np.outer(down, across), np.ones(lab.shape[:2], bool), backdrop, plain=False)


def framed(image: Image.Image, seen: Sketch, size: tuple[int, int]) -> Image.Image:
    """The whole subject, as large as fits in `size`, on the colour of its backdrop."""
    left, top, right, bottom = seen.box()
    # A margin keeps the outline clear, and the limit on zoom keeps an earring smaller than a coat.
    wide, high = max(right - left + 0.06, 0.5) / 2, max(bottom - top + 0.06, 0.5) / 2
    x, y = (left + right) / 2, (top + bottom) / 2
    box = np.clip([x - wide, y - high, x + wide, y + high], 0, 1) * (image.size * 2)
    scale = min(size[0] / (box[2] - box[0]), size[1] / (box[3] - box[1]))
    fitted = max(1, round((box[2] - box[0]) * scale)), max(1, round((box[3] - box[1]) * scale))
    frame = Image.new("RGB", size, seen.backdrop)
    corner = (size[0] - fitted[0]) // 2, (size[1] - fitted[1]) // 2
    frame.paste(image.resize(fitted, Image.Resampling.BICUBIC, box=tuple(box)), corner)
    return frame


def _border(pixels: np.ndarray) -> np.ndarray:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _length(differences: Floats) -> Floats:
    return np.sqrt(np.einsum("...c,...c->...", differences, differences))


def _steps(lab: Floats) -> Floats:
    """Each pixel's greatest difference from its four neighbours."""
    down, across = _length(lab[1:] - lab[:-1]), _length(lab[:, 1:] - lab[:, :-1])
    steps = np.zeros(lab.shape[:2], np.float32)
    for part, step in ((steps[1:], down), (steps[:-1], down), (steps[:, 1:], across), (steps[:, :-1], across)):
        np.maximum(part, step, out=part)
    return steps


def _spanned(mask: Mask) -> Mask:
    """Each row filled from its first pixel to its last."""
    return np.maximum.accumulate(mask, axis=1) & np.maximum.accumulate(mask[:, ::-1], axis=1)[:, ::-1]


def _without_specks(mask: Mask) -> Mask:
    from scipy import ndimage

    areas, _ = ndimage.label(mask)
    sizes = np.bincount(areas.ravel())
    sizes[0] = 0
    return (sizes > 0.03 * sizes.max())[areas]
