"""A garment's photo without its backdrop."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from modiste.errors import BadFileError
from modiste.images import open_photo
from modiste.pictures.page import BOARD

STUDY_SIDE = 150  # a photo is this small while its backdrop is sought


def cut_out(photo: Path | None, size: tuple[int, int]) -> Image.Image | None:
    """The photo fitted into `size`. A plain light backdrop is trimmed, and takes the board's colour."""
    if photo is None:
        return None
    try:
        image = open_photo(photo, side=3 * max(size))
    except BadFileError:
        return None  # one broken photo must not cost the whole picture
    small = np.asarray(image.resize((STUDY_SIDE, STUDY_SIDE), Image.Resampling.BOX), dtype=np.float32)
    backdrop = _backdrop(small)
    if backdrop is None or not (garment := _silhouette(small - backdrop)).any():
        return _fitted(image, size, padding=5)
    lighting = Image.fromarray(backdrop.clip(1, 255).round().astype(np.uint8)).resize(image.size)
    relit = np.asarray(image) * (np.array(BOARD, dtype=np.float32) / np.asarray(lighting))
    image = Image.fromarray(relit.round().clip(0, 255).astype(np.uint8))
    mask = Image.fromarray(garment).convert("L").filter(ImageFilter.GaussianBlur(1)).resize(image.size)
    image = Image.composite(image, Image.new("RGB", image.size, BOARD), mask)
    return _fitted(image.crop(mask.point(lambda value: 255 * (value > 64)).getbbox()), size, padding=3)


def _backdrop(pixels: np.ndarray) -> np.ndarray | None:
    """A studio backdrop, which is often lit unevenly, blended inwards from the photo's edges. None for any other."""
    from scipy.ndimage import median_filter

    edges = np.stack([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    smooth = median_filter(edges, size=(1, STUDY_SIDE // 3, 1), mode="nearest")
    if smooth.min() < 160 or np.abs(edges - smooth).mean() > 5:
        return None
    top, bottom, left, right = smooth
    across = np.linspace(left, right, STUDY_SIDE, axis=1)
    return across + np.linspace(top - across[0], bottom - across[-1], STUDY_SIDE)


def _silhouette(pixels: np.ndarray) -> np.ndarray:
    """All that lies between sharp edges. Going by colour would lose a white shirt on a white backdrop."""
    from scipy.ndimage import binary_dilation, gaussian_gradient_magnitude

    slope = gaussian_gradient_magnitude(pixels.min(axis=2), 1)
    sharp = binary_dilation(slope > np.clip(slope.max() / 8, 0.6, 2), iterations=2)  # fainter in a faint photo
    after = [sharp.cumsum(axis) for axis in (0, 1)]
    between_rows = (after[0] > 0) & (after[0] < after[0][-1])
    between_columns = (after[1] > 0) & (after[1] < after[1][:, -1:])
    return sharp | between_rows | between_columns


def _fitted(image: Image.Image, size: tuple[int, int], *, padding: int) -> Image.Image:
    scale = min((size[0] - 2 * padding) / image.width, (size[1] - 2 * padding) / image.height)
    fitted = (max(int(image.width * scale), 1), max(int(image.height * scale), 1))
    return ImageOps.expand(image.resize(fitted, Image.Resampling.LANCZOS), padding, BOARD)
