"""Answers as pictures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from modiste.answers import Outfit, Pick, Style
from modiste.pictures import Look, Piece, draw_map, draw_outfits


def draw_looks(outfits: Sequence[Outfit], path: str | Path, headings: Sequence[str] | None = None) -> None:
    headings = headings or [f"Outfit {number}" for number in range(1, len(outfits) + 1)]
    looks = []
    for outfit, heading in zip(outfits, headings, strict=True):
        total = _money(outfit.price, outfit.items[0].item.currency)
        looks.append(Look(list(map(_piece, outfit.items)), f"{heading} · {total}" if total else heading, outfit.reason))
    draw_outfits(looks, Path(path))


def draw_style_map(styles: Sequence[Style], path: str | Path) -> None:
    points = np.array([point for style in styles for point in style.points]).reshape(-1, 2)
    photos = [pick.photo for style in styles for pick in style.items]
    draw_map(points, photos, [style.name for style in styles for _ in style.items], Path(path))


def _piece(pick: Pick) -> Piece:
    item = pick.item
    return Piece(pick.slot, pick.photo, pick.name, _money(item.price, item.currency))


def _money(price: float | None, currency: str | None) -> str | None:
    return None if price is None else f"{price:,.2f} {currency or ''}".strip()
