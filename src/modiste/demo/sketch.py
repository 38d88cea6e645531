"""Draws a garment's outlines once, as layers that any colour and pattern can fill."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from modiste.demo.outlines import Mark, marks, spaced

SIZE = (480, 640)
BACKDROP = "#f4f2ee"
OVERSAMPLING = 3
SEAM, EDGE, DASH = 3, 4, 18  # in oversampled pixels
SHADING_REDUCTION = 2  # shading is soft, so it is worked out small
MAX_ZOOM = 2.1
NEUTRAL_LIGHT = 128

# What a tool leaves in the masks of cloth, pattern and ink.
CLOTHS = {"cloth": (255, 255, 0), "plain": (255, 0, 0), "inside": (255, 0, 150)}
INK = (255, 0, 255)
FAINT_INK = (255, 0, 120)
TRIMS = {
    "white": ("#fbfaf6", "#b9b5ac"),
    "tan": ("#c39b6b", "#8d6c46"),
    "leather": ("#7c5134", "#54351f"),
    "dark": ("#38322f", "#211d1b"),
    "gold": ("#d2b26a", "#997c3c"),
}
CORDS = {"cord": ("white", 2.0), "chain": ("gold", 1.6), "handle": ("leather", 5.0)}


@dataclass(frozen=True)
class Sketch:
    trims: Image.Image  # the backdrop, and the parts that never change colour
    cloth: Image.Image
    patterned: Image.Image
    ink: Image.Image
    light: Image.Image


@lru_cache(maxsize=2)  # the colours of a style are drawn one after another
def sketch(name: str, *, broad: bool) -> Sketch:
    drawing = list(marks(name))
    stretch = np.array([1.04 if broad else 0.97, 1])
    points = np.vstack([mark.points for mark in drawing]) * stretch
    low, high = points.min(axis=0), points.max(axis=0)
    zoom = min(MAX_ZOOM, *(0.84 * np.array(SIZE) / (high - low)))
    canvas = _Canvas(zoom)
    for mark in drawing:
        canvas.draw(Mark(mark.tool, (mark.points * stretch - (low + high) / 2) * zoom + np.array(SIZE) / 2))
    return canvas.finished()


class _Canvas:
    def __init__(self, zoom: float) -> None:
        self.zoom = zoom
        large = (SIZE[0] * OVERSAMPLING, SIZE[1] * OVERSAMPLING)
        self.trims, self.masks = Image.new("RGB", large, BACKDROP), Image.new("RGB", large)
        self.light = Image.new("L", (SIZE[0] // SHADING_REDUCTION, SIZE[1] // SHADING_REDUCTION), NEUTRAL_LIGHT)
        self.on_trims, self.on_masks = ImageDraw.Draw(self.trims), ImageDraw.Draw(self.masks)

    def draw(self, mark: Mark) -> None:
        points = mark.points * OVERSAMPLING
        line = points.ravel().tolist()
        match mark.tool:
            case "seam":
                self.on_masks.line(line, INK, SEAM)
            case "rib":
                self.on_masks.line(line, FAINT_INK, SEAM)
            case "stitch":
                length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
                for dash in spaced(points, 2 * int(length / DASH + 1)).reshape(-1, 4):
                    self.on_masks.line(dash.tolist(), INK, SEAM)
            case "fold" | "shine":
                self._crease(mark)
            case "button" | "stud":
                fill, edge = TRIMS["dark" if mark.tool == "button" else "white"]
                radius = (3 if mark.tool == "button" else 1.9) * self.zoom * OVERSAMPLING
                for centre in points.tolist():
                    self.on_trims.circle(centre, radius + 1, fill, edge, SEAM)
                    self.on_masks.circle(centre, radius, 0)
            case tool if tool in CORDS:
                trim, thickness = CORDS[tool]
                width = round(thickness * self.zoom * OVERSAMPLING)
                self.on_trims.line(line, TRIMS[trim][1], width + EDGE, "curve")
                self.on_trims.line(line, TRIMS[trim][0], width - 1, "curve")
                self.on_masks.line(line, 0, width + SEAM, "curve")
            case tool if tool in CLOTHS:
                self.on_masks.polygon(line, CLOTHS[tool])
                self.on_masks.line(line + line[:2], INK, EDGE)
                self._shade(mark)
            case tool:
                fill, edge = TRIMS[tool]
                self.on_masks.polygon(line, 0)
                self.on_trims.polygon(line, fill)
                self.on_trims.line(line + line[:2], edge, EDGE)
                self._shade(mark)

    def _soft_mask(self, mark: Mark) -> tuple[Image.Image, list[float], tuple[int, int]]:
        """An empty mask just large enough to blur the mark in, the mark's points on it, and its corner."""
        points = mark.points / SHADING_REDUCTION
        corner = points.min(axis=0).astype(int) - 14
        width, height = (points.max(axis=0).astype(int) - corner + 14).tolist()
        return Image.new("L", (width, height)), (points - corner).ravel().tolist(), tuple(corner.tolist())

    def _shade(self, mark: Mark) -> None:
        """A piece casts a shadow on what lies under it, and is lit from the upper left."""
        mask, outline, (left, top) = self._soft_mask(mark)
        ImageDraw.Draw(mask).polygon(outline, 255)
        shadow = mask.filter(ImageFilter.GaussianBlur(2.5)).point(lambda value: value * 0.2)
        self.light.paste(0, (left + 1, top + 2), shadow)
        roundness = ImageChops.offset(mask.filter(ImageFilter.GaussianBlur(6)), -3, -1)
        self.light.paste(roundness.point(lambda value: 113 + value * 0.075), (left, top), mask)

    def _crease(self, mark: Mark) -> None:
        """A soft stroke of shade or light that fades at both ends."""
        mask, line, corner = self._soft_mask(mark)
        points = spaced(np.reshape(line, (-1, 2)), 13)
        draw = ImageDraw.Draw(mask)
        for step, strength in enumerate(np.sin(np.linspace(0.3, np.pi - 0.3, 12))):
            draw.line(points[step : step + 2].ravel().tolist(), int(42 * strength), 3)
        self.light.paste(0 if mark.tool == "fold" else 255, corner, mask.filter(ImageFilter.GaussianBlur(1.6)))

    def finished(self) -> Sketch:
        cloth, patterned, ink = self.masks.reduce(OVERSAMPLING).split()
        light = self.light.resize(SIZE, Image.Resampling.BILINEAR)
        return Sketch(self.trims.reduce(OVERSAMPLING), cloth, patterned, ink, light)
