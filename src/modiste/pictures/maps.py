"""The style map."""

import colorsys
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from modiste.errors import BadValueError
from modiste.pictures.cut_outs import cut_out
from modiste.pictures.page import BOARD, INK, MARGIN, PAGE, save
from modiste.pictures.text import SERIF, typeset

MAP_CELL = (84, 104)
MAP_LABEL_CELLS = 2
MAX_MAP_PHOTOS = 500
MAX_MAP_GROUPS = 100


def draw_map(points: np.ndarray, photos: Sequence[Path | None], labels: Sequence[str], path: Path) -> None:
    """Save a map of items, given each one's (x, y), photo and group name. A large catalog is sampled."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    if not len(labels) or len(photos) != len(labels) or points.shape != (len(labels), 2):
        raise BadValueError("map", "needs at least one item. Give a point, a photo and a label for each.")
    if not np.isfinite(points).all():
        raise BadValueError("map", "has a point that is not a number. Leave that item out.")
    names, firsts, groups = np.unique(labels, return_index=True, return_inverse=True)
    if len(names) > MAX_MAP_GROUPS:
        raise BadValueError("map", f"shows up to {MAX_MAP_GROUPS} groups, not {len(names)}. Ask for fewer.")
    shown = np.union1d(firsts, np.random.default_rng(0).permutation(len(labels))[: MAX_MAP_PHOTOS - len(names)])
    groups = groups[shown]
    rows = math.ceil(math.sqrt(len(shown) + 2 * MAP_LABEL_CELLS * len(names)))
    cells = np.array([(x, y) for y in range(rows) for x in range(MAP_LABEL_CELLS * math.ceil(0.85 * rows))])
    low, high = np.quantile(points[shown], [0.01, 0.99], axis=0)  # so that an outlier does not squeeze the rest
    places = ((points[shown] - low) / np.where(high > low, high - low, 1)).clip(0, 1) * cells[-1]

    # Names take their cells first, at the heart of each group, and the photos settle round them.
    label_cells = np.arange(len(cells)).reshape(-1, MAP_LABEL_CELLS)
    hearts = [np.median(places[groups == group], axis=0) for group in range(len(names))]
    named = label_cells[linear_sum_assignment(cdist(hearts, cells[label_cells].mean(axis=1), "sqeuclidean"))[1]]
    free = np.delete(cells, named.ravel(), axis=0)
    taken = free[linear_sum_assignment(cdist(places, free, "sqeuclidean"))[1]]

    page = Image.new("RGB", tuple(((cells[-1] + 1) * MAP_CELL + 2 * MARGIN).tolist()), PAGE)
    draw = ImageDraw.Draw(page)
    width, height = MAP_CELL
    for item, group, (x, y) in zip(shown, groups, (taken * MAP_CELL + MARGIN).tolist(), strict=True):
        draw.rectangle((x, y, x + width - 1, y + height - 1), BOARD, _group_colour(group), 3)
        if thumbnail := cut_out(photos[item], (width - 10, height - 10)):
            page.paste(thumbnail, (x + (width - thumbnail.width) // 2, y + (height - thumbnail.height) // 2))
    width *= MAP_LABEL_CELLS
    for group, (x, y) in enumerate((cells[named[:, 0]] * MAP_CELL + MARGIN).tolist()):
        draw.rectangle((x, y, x + width - 1, y + height - 1), _group_colour(group))
        name = typeset(names[group], 20, width - 16, lines=3, fallback=f"Style {group + 1}", face=SERIF)
        name.write(draw, (x + width // 2, y + (height - name.height) // 2 + 2), INK, anchor="ma")
    save(page, path)


def _group_colour(group: int) -> tuple[int, ...]:
    hue = group * 0.382 % 1  # steps of the golden angle keep any number of hues apart
    return tuple(round(255 * value) for value in colorsys.hls_to_rgb(hue, 0.8, 0.36))
