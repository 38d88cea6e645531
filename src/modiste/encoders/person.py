"""A photo of a dressed person, cut into the garments that it shows.

It goes by outline and colour, with no network, and expects one person standing upright.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from modiste.catalog import Slot
from modiste.content import Floats, Mask
from modiste.encoders.backdrop import Sketch, sketch, to_lab

_SIDE = 128
_CLEAR_CHANGE = 14.0  # in CIELAB: two garments, and not a fold or a shadow
# A standing adult, in heights of the head from the crown.
_WAIST, _ANKLES, _SOLES = 3.2, 6.9, 7.5


@dataclass(frozen=True)
class Region:
    slot: Slot
    box: tuple[int, int, int, int]  # left, top, right and bottom, in the photo's pixels
    image: Image.Image  # ready to encode


def split_person(image: Image.Image) -> list[Region]:
    """The top, bottom and shoes that are in view, or nothing if this is a product shot.

    Where no waist shows, a one-piece follows as the other reading of the top and bottom.
    """
    from scipy import ndimage

    seen = sketch(image, _SIDE)
    # A silhouette takes in a pixel of backdrop all round.
    mask = ndimage.binary_erosion(seen.silhouette, border_value=1) if seen.plain else _against_scenery(seen.lab)
    rows = np.flatnonzero(mask.any(axis=1))
    if len(rows) < 0.4 * len(mask) or len(rows) < 24:
        return []
    first, last = int(rows[0]), int(rows[-1]) + 1
    # The gap between two straps is backdrop.
    solid = (
        mask & (np.linalg.norm(seen.lab - to_lab(np.array(seen.backdrop, np.uint8)), axis=-1) > 6)
        if seen.plain
        else mask
    )
    spans = _spans(seen.lab[first:last], mask[first:last], solid[first:last], cut_off=last == len(mask))
    return [_region(image, seen, mask, slot, first + start, first + end) for slot, start, end in spans]


def _spans(lab: Floats, mask: Mask, solid: Mask, *, cut_off: bool) -> list[tuple[Slot, int, int]]:
    """Each garment's first and last row in the figure."""
    height, widths = len(mask), mask.sum(axis=1)
    filled = solid.sum(axis=1) / np.maximum(widths, 1)
    colours = _row_colours(lab, np.where(solid.any(axis=1, keepdims=True), solid, mask))
    skin = (_is_skin(lab) & mask).sum(axis=1) / np.maximum(widths, 1)
    neck = _neck(widths, colours, skin, filled)
    whole = height > (5.5 * neck if neck and cut_off else (2.0 if neck else 2.5) * np.quantile(widths, 0.9))
    if not whole:
        if not neck or not cut_off or height < (_WAIST + 0.8) * neck:  # one garment at the most
            return []
        waist, _ = _change(colours, neck, height, _WAIST * neck, 0.6 * neck)
        return [("top", neck, waist), ("bottom", waist, height)]
    head = height / (_SOLES if neck else _SOLES - 1)
    ankles, at_ankles = _change(
        colours, int(height - 1.5 * head), height, height - (_SOLES - _ANKLES) * head, 0.4 * head
    )
    waist, at_waist = _change(colours, neck, int(height - 2.8 * head), height - (_SOLES - _WAIST) * head, 0.8 * head)
    # With no head in view, only a change of clothes at both places tells a person from a long garment.
    if not neck and cut_off and height < 1.7 * mask.shape[1]:  # a close-up, which fills its frame
        return []
    shoulders = np.median(solid[: waist // 2].sum(axis=1)) > 0.55 * np.quantile(widths, 0.9)
    if not neck and (min(at_waist, at_ankles) < 1.5 * _CLEAR_CHANGE or not shoulders):
        return []
    hem, at_hem = _change(colours, int(waist + 0.7 * head), ankles, (waist + ankles) / 2, 1.5 * head)
    bare_legs = at_hem > _CLEAR_CHANGE and skin[hem:ankles].mean() > 0.5
    hem = hem if bare_legs else ankles
    spans: list[tuple[Slot, int, int]] = [("top", neck, waist), ("bottom", waist, hem), ("shoes", ankles, height)]
    return spans if at_waist > _CLEAR_CHANGE else [*spans, ("one-piece", neck, hem)]


def _neck(widths: np.ndarray, colours: Floats, skin: np.ndarray, filled: np.ndarray) -> int:
    """The row where the shoulders begin under a head, or 0 if there is no head."""
    height = len(widths)
    shoulders = np.quantile(widths[: height * 2 // 3], 0.85)
    row = int(np.argmax(widths > 0.72 * shoulders))
    if not 0.07 * height < row < 0.45 * height:
        return 0
    # A hood, a strap or a hanger is narrow too, but a head is solid, shows skin, and is not of the garment's colour.
    head_width = np.quantile(widths[:row], 0.7)
    shaped = 0.22 * shoulders < head_width < 0.66 * shoulders and 1.0 < row / head_width < 2.6
    face, chest = slice(row // 3, row), slice(row + row // 4, 2 * row)
    unlike = max(_apart(colours[face], colours[chest]), _apart(colours[face], colours[height // 2 :])) > _CLEAR_CHANGE
    return round(0.92 * row) if shaped and unlike and skin[face].mean() > 0.25 and filled[:row].mean() > 0.4 else 0


def _apart(some: Floats, others: Floats) -> float:
    return float(np.linalg.norm(np.median(some, axis=0) - np.median(others, axis=0)))


def _change(colours: Floats, start: int, end: int, expected: float, leeway: float) -> tuple[int, float]:
    """The row near to `expected` where the colour changes most, and by how much it changes there."""
    above = np.arange(1, end - start)
    if not len(above):
        return round(expected), 0.0
    sums = np.cumsum(colours[start:end], axis=0)
    gaps = np.linalg.norm(sums[:-1] / above[:, None] - (sums[-1] - sums[:-1]) / above[::-1, None], axis=1)
    nearness = np.exp(-0.5 * ((start + above - expected) / (1.5 * leeway)) ** 2)
    row = start + 1 + int(np.argmax((gaps + 4) * np.sqrt(above * above[::-1]) * nearness))
    row = int(np.clip(row, expected - 1.5 * leeway, min(expected + 1.5 * leeway, end - max(1, leeway / 2))))
    row = max(row, start + 1)
    return row, _apart(colours[start:row], colours[row:end])


def _row_colours(lab: Floats, mask: Mask) -> Floats:
    """The median colour of the figure in each row. A gap takes the colour of the row above."""
    filled = np.flatnonzero(mask.any(axis=1))
    medians = np.nanmedian(np.where(mask[filled, :, None], lab[filled], np.nan), axis=1)
    return medians[np.searchsorted(filled, np.arange(len(mask)), side="right") - 1]


def _is_skin(lab: Floats) -> Mask:
    """Skin of every depth has much the same hue."""
    lightness, green_red, blue_yellow = np.moveaxis(lab, -1, 0)
    hue, chroma = np.degrees(np.arctan2(blue_yellow, green_red)), np.hypot(green_red, blue_yellow)
    return (hue > 25) & (hue < 78) & (chroma > 9) & (chroma < 45) & (lightness > 18) & (lightness < 92)


def _against_scenery(lab: Floats) -> Mask:
    """What stands out from the sides of the photo at its own height, and is joined to the middle."""
    from scipy import ndimage

    height, width, _ = lab.shape
    edge, beside_a_person = max(1, width // 12), (width - height * 45 // 100) // 2
    apart = _from_sides(lab, edge)
    if beside_a_person > edge and np.quantile(np.roll(apart, beside_a_person, 1)[:, : 2 * beside_a_person], 0.8) < 10:
        edge = beside_a_person  # all of that is scenery too, and more of it is known
        apart = _from_sides(lab, edge)
    apart = ndimage.median_filter(apart, 3)
    least = np.clip(0.35 * np.quantile(apart[:, width // 3 : -width // 3], 0.8), 7, 12)
    mask = ndimage.binary_opening(apart > least + 12 * np.linspace(-1, 1, width) ** 2)
    mask[:, :edge] = mask[:, -edge:] = False
    areas, _ = ndimage.label(ndimage.binary_dilation(mask, np.ones((9, 1), bool)))
    central = np.bincount(areas[:, width // 3 : -width // 3].ravel(), minlength=areas.max() + 1)
    central[0] = 0
    return ndimage.binary_fill_holes(mask & (central > 0.15 * central.max())[areas])


def _from_sides(lab: Floats, edge: int) -> Floats:
    """Each pixel's distance from the nearest colour at the sides, at about its height. Shadows count for less."""
    lab = lab * np.array([0.6, 1, 1], np.float32)
    sides, rows = np.hstack([lab[:, :edge], lab[:, -edge:]]), np.arange(len(lab))
    nearby = np.hstack([sides[np.clip(rows + shift, 0, len(lab) - 1)] for shift in (-5, -2, 0, 2, 5)])
    squares = (lab**2).sum(-1)[..., None] + (nearby**2).sum(-1)[:, None] - 2 * lab @ nearby.transpose(0, 2, 1)
    return np.sqrt(np.maximum(squares.min(axis=-1), 0))


def _region(image: Image.Image, seen: Sketch, mask: Mask, slot: Slot, start: int, end: int) -> Region:
    height, width = mask.shape
    columns = np.flatnonzero(mask[start:end].any(axis=0) if mask[start:end].any() else mask.any(axis=0))
    left, right = image.width * int(columns[0]) // width, -(-image.width * int(columns[-1] + 1) // width)
    box = left, image.height * start // height, right, -(-image.height * end // height)
    crop = image.crop(box)
    # With backdrop all round, the garment looks as it would in a product shot.
    return Region(slot, box, ImageOps.expand(crop, max(crop.size) // 8, seen.backdrop) if seen.plain else crop)
