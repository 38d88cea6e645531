"""Reads the garments' outlines. The notation is explained at the top of clothes.toml."""

import math
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from modiste.demo.wardrobe import read_data

CURVE_STEPS = np.linspace(0, 1, 15)[1:, None]
LINE_POINTS = 48


@dataclass(frozen=True)
class Mark:
    tool: str
    points: np.ndarray


@cache
def _drawings() -> dict[str, str]:
    return tomllib.loads(read_data("clothes.toml")) | tomllib.loads(read_data("accessories.toml"))


def marks(name: str) -> Iterator[Mark]:
    """A drawing's marks, from the back to the front."""
    for line in filter(None, map(str.strip, re.split(r"[\n;]", _drawings()[name]))):
        tool, _, rest = line.partition(" ")
        if tool == "use":
            part, _, shift = rest.partition(" @ ")
            yield from (Mark(mark.tool, mark.points + _numbers(shift or "0 0")) for mark in marks(part))
            continue
        for points in _lines_between(rest) if "|" in rest else [_path(rest)]:
            if tool.endswith("!"):
                yield Mark(tool.removesuffix("!"), points)
            elif points[0, 0] == points[-1, 0] == 0:
                yield Mark(tool, np.vstack([points, points[::-1] * (-1, 1)]))
            else:
                yield from (Mark(tool, points), Mark(tool, points * (-1, 1)))


def spaced(points: np.ndarray, count: int) -> np.ndarray:
    """`count` points at equal steps along a line."""
    along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    steps = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(steps, along, axis) for axis in points.T])


def _lines_between(text: str) -> np.ndarray:
    count, first, last = text.split("|")
    return np.linspace(spaced(_path(first), LINE_POINTS), spaced(_path(last), LINE_POINTS), int(count))


def _numbers(text: str) -> np.ndarray:
    return np.array(text.split(), dtype=float).reshape(-1, 2)


def _path(text: str) -> np.ndarray:
    pieces: list[np.ndarray] = []
    for command, numbers in re.findall(r"([MLQCO])([^MLQCO]+)", text):
        points = _numbers(numbers)
        if command == "O":
            angles = np.linspace(0, math.tau, LINE_POINTS)[:, None] + math.pi / 4
            points = points[0] + points[1] * np.hstack([np.cos(angles), np.sin(angles)])
        elif command in "QC":
            degree, t = len(points), CURVE_STEPS
            controls = enumerate([pieces[-1][-1], *points])
            points = np.sum([math.comb(degree, n) * t**n * (1 - t) ** (degree - n) * at for n, at in controls], axis=0)
        pieces.append(points)
    return np.vstack(pieces)
