"""Outfits, laid out as they are worn."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from modiste.catalog import SLOTS, Slot
from modiste.errors import BadValueError
from modiste.pictures.cut_outs import cut_out
from modiste.pictures.page import BOARD, FAINT_INK, INK, MARGIN, PAGE, TILE, save
from modiste.pictures.text import SERIF, typeset

MAX_LOOKS = 100

BOARD_SIZE = (600, 760)
BOARD_PADDING = 26
LINE_HEIGHT = 27
CAPTION_LINES = 3
HEIGHT_SHARES = {"top": 2.7, "bottom": 3.6, "one-piece": 6.3, "shoes": 1.3}
WIDTH_SHARES = {"bottom": 0.76, "shoes": 0.7, "accessory": 0.85}  # of the column, so that shorts stay in scale


@dataclass(frozen=True)
class Piece:
    slot: Slot
    photo: Path | None
    caption: str
    price: str | None


@dataclass(frozen=True)
class Look:
    pieces: Sequence[Piece]
    heading: str
    caption: str


def draw_outfits(looks: Sequence[Look], path: Path) -> None:
    """Save a picture with a card for each look."""
    if not 1 <= len(looks) <= MAX_LOOKS:
        raise BadValueError(
            "picture", f"shows 1 to {MAX_LOOKS} outfits, not {len(looks)}. Ask for a number in between."
        )
    cards = [_card(look, number) for number, look in enumerate(looks, 1)]
    columns = math.ceil(len(cards) / math.ceil(len(cards) / 5))
    rows = [cards[start : start + columns] for start in range(0, len(cards), columns)]
    tops = list(itertools.accumulate((max(card.height for card in row) + MARGIN for row in rows), initial=MARGIN))
    step = BOARD_SIZE[0] + MARGIN
    page = Image.new("RGB", (MARGIN + columns * step, tops[-1]), PAGE)
    for row, top in zip(rows, tops, strict=False):
        for column, card in enumerate(row):
            page.paste(card, (MARGIN + column * step, top))
    save(page, path)


def _card(look: Look, number: int) -> Image.Image:
    width, height = BOARD_SIZE
    card = Image.new("RGB", (width, height + 100 + LINE_HEIGHT * (CAPTION_LINES + len(look.pieces))), PAGE)
    card.paste(BOARD, (0, 0, *BOARD_SIZE))
    pieces = sorted(look.pieces, key=lambda piece: SLOTS.index(piece.slot))
    for picture, corner in _arrange(pieces):
        card.paste(picture, corner)
    draw = ImageDraw.Draw(card)
    heading = typeset(look.heading, 27, width, fallback=f"Outfit {number}", face=SERIF)
    y = heading.write(draw, (0, height + 22), INK) + 8
    for piece in pieces:
        price = typeset(piece.price or "", 18, width // 3)
        price.write(draw, (width, y), FAINT_INK, anchor="ra")
        name = typeset(piece.caption, 18, width - price.width - 24, fallback=piece.slot.capitalize())
        name.write(draw, (0, y), INK)
        y += LINE_HEIGHT
    y = typeset(look.caption, 17, width, lines=CAPTION_LINES).write(draw, (0, y + 12), FAINT_INK)
    return card.crop((0, 0, width, y))


def _arrange(pieces: list[Piece]) -> Iterator[tuple[Image.Image, tuple[int, int]]]:
    """Each piece's picture and its corner: the body in the middle column, outerwear to its left, the rest right."""
    body = [piece for piece in pieces if piece.slot in HEIGHT_SHARES]
    outer = [piece for piece in pieces if piece.slot == "outer"]
    extras = [piece for piece in reversed(pieces) if piece.slot != "outer" and piece.slot not in HEIGHT_SHARES]
    width, height = (side - 2 * BOARD_PADDING for side in BOARD_SIZE)
    # A column is its pieces, its share of the width, and the greatest height of one piece.
    columns = [column for column in ((outer, 2.1, 400), (body, 2.4, 600), (extras, 1.25, 190)) if column[0]]
    unit = min(width / sum(share for _, share, _ in columns), 125) if columns else 0
    stacks = []
    for stacked, share, tallest in columns:
        shares = np.array([HEIGHT_SHARES.get(piece.slot, 1) for piece in stacked])
        heights = np.minimum(height * shares / shares.sum(), tallest)
        stacks.append([_picture(piece, share * unit, room) for piece, room in zip(stacked, heights, strict=True)])
    widths = [max(picture.width for picture in stack) for stack in stacks]
    heights = [sum(picture.height for picture in stack) for stack in stacks]
    gap = min((width - sum(widths)) // (len(stacks) + 1), 24)
    left = (BOARD_SIZE[0] - sum(widths) - gap * (len(stacks) - 1)) // 2
    for (stacked, _, _), stack, across, down in zip(columns, stacks, widths, heights, strict=True):
        # Outerwear hangs from the same shoulder line as the top.
        top = (BOARD_SIZE[1] - (max(heights) if stacked is outer else down)) // 2
        for picture in stack:
            yield picture, (left + (across - picture.width) // 2, top)
            top += picture.height
        left += across + gap


def _picture(piece: Piece, width: float, height: float) -> Image.Image:
    size = (int(width * WIDTH_SHARES.get(piece.slot, 1)), max(int(height), 1))
    return cut_out(piece.photo, size) or _tile(piece, size)


def _tile(piece: Piece, size: tuple[int, int]) -> Image.Image:
    """Stands in for a missing photo."""
    width, height = min(size[0], 220), size[1]
    tile = Image.new("RGB", (width, height), BOARD)
    draw = ImageDraw.Draw(tile)
    draw.rounded_rectangle((5, min(5, height // 2), width - 6, max(height - 6, height // 2)), 6, TILE)
    lines = min(max(height // 30, 1), 4)
    label = typeset(piece.caption, 16, width - 28, lines=lines, fallback=piece.slot.capitalize())
    label.write(draw, (width // 2, (height - label.height) // 2), FAINT_INK, anchor="ma")
    return tile
