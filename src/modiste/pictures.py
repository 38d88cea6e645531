"""Pictures of outfits, laid out as they are worn, and of the style map."""

import colorsys
import itertools
import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from modiste.catalog import SLOTS, Slot
from modiste.errors import BadFileError, BadValueError
from modiste.images import open_photo

PAGE, BOARD, TILE, INK, FAINT_INK = "#ffffff", (241, 239, 234), "#e4e0d8", "#26241f", "#6b665e"
SANS, SERIF = "DejaVuSans.ttf", "DejaVuSerif.ttf"  # matplotlib ships both
STUDY_SIDE = 150  # a photo is this small while its backdrop is sought
MAX_LOOKS = 100
MAX_TEXT = 600  # more than any block of text can show
FORMATS = (".png", ".jpg", ".jpeg", ".webp")

MARGIN = 44
BOARD_SIZE = (600, 760)
BOARD_PADDING = 26
LINE_HEIGHT = 27
CAPTION_LINES = 3
HEIGHT_SHARES = {"top": 2.7, "bottom": 3.6, "one-piece": 6.3, "shoes": 1.3}
WIDTH_SHARES = {"bottom": 0.76, "shoes": 0.7, "accessory": 0.85}  # of the column, so that shorts stay in scale

MAP_CELL = (84, 104)
MAP_LABEL_CELLS = 2
MAX_MAP_PHOTOS = 500
MAX_MAP_GROUPS = 100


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
    _save(page, path)


def _card(look: Look, number: int) -> Image.Image:
    width, height = BOARD_SIZE
    card = Image.new("RGB", (width, height + 100 + LINE_HEIGHT * (CAPTION_LINES + len(look.pieces))), PAGE)
    card.paste(BOARD, (0, 0, *BOARD_SIZE))
    pieces = sorted(look.pieces, key=lambda piece: SLOTS.index(piece.slot))
    for picture, corner in _arrange(pieces):
        card.paste(picture, corner)
    draw = ImageDraw.Draw(card)
    heading = _typeset(look.heading, 27, width, fallback=f"Outfit {number}", face=SERIF)
    y = heading.write(draw, (0, height + 22), INK) + 8
    for piece in pieces:
        price = _typeset(piece.price or "", 18, width // 3)
        price.write(draw, (width, y), FAINT_INK, anchor="ra")
        name = _typeset(piece.caption, 18, width - price.width - 24, fallback=piece.slot.capitalize())
        name.write(draw, (0, y), INK)
        y += LINE_HEIGHT
    y = _typeset(look.caption, 17, width, lines=CAPTION_LINES).write(draw, (0, y + 12), FAINT_INK)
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
    label = _typeset(piece.caption, 16, width - 28, lines=lines, fallback=piece.slot.capitalize())
    label.write(draw, (width // 2, (height - label.height) // 2), FAINT_INK, anchor="ma")
    return tile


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
        name = _typeset(names[group], 20, width - 16, lines=3, fallback=f"Style {group + 1}", face=SERIF)
        name.write(draw, (x + width // 2, y + (height - name.height) // 2 + 2), INK, anchor="ma")
    _save(page, path)


def _group_colour(group: int) -> tuple[int, ...]:
    hue = group * 0.382 % 1  # steps of the golden angle keep any number of hues apart
    return tuple(round(255 * value) for value in colorsys.hls_to_rgb(hue, 0.8, 0.36))


def _save(page: Image.Image, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise BadFileError(path, f"is not a picture's name. End it with one of {', '.join(FORMATS)}.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        page.save(path, quality=92)
    except (OSError, ValueError) as error:
        raise BadFileError(path, f"cannot be written ({error}). Choose another place or format.") from error


@dataclass(frozen=True)
class _Text:
    lines: list[str]
    font: ImageFont.FreeTypeFont

    @property
    def width(self) -> int:
        return math.ceil(max(map(self.font.getlength, self.lines), default=0))

    @property
    def height(self) -> int:
        return len(self.lines) * round(self.font.size * 1.4)

    def write(self, draw: ImageDraw.ImageDraw, at: tuple[int, int], colour: str, *, anchor: str = "la") -> int:
        """Returns the y below the text."""
        for number, line in enumerate(self.lines):
            draw.text((at[0], at[1] + number * self.height // len(self.lines)), line, colour, self.font, anchor)
        return at[1] + self.height


def _typeset(text: str, size: int, width: int, *, lines: int = 1, fallback: str = "", face: str = SANS) -> _Text:
    """`text` wrapped and cut to fit, or `fallback` if it is empty or no font here has its letters."""
    text = unicodedata.normalize("NFC", text[:MAX_TEXT])
    file = _font_file(face, frozenset(filter(str.isalnum, text)))
    # What the font still lacks is only a symbol, such as an emoji, which the words can do without.
    words = "".join(char for char in text if char.isspace() or _has_glyph(file, char)).split() if file else []
    if not (file and words) and fallback:
        return _typeset(fallback, size, width, lines=lines, face=face)
    font = ImageFont.truetype(file or _bundled_font(face), size)
    rest = " ".join(words)
    wrapped: list[str] = []
    while rest and len(wrapped) < lines:
        if font.getlength(rest) <= width:
            return _Text([*wrapped, rest], font)
        ending = "…" if len(wrapped) == lines - 1 else ""
        fits = next(end for end in range(1, len(rest) + 1) if font.getlength(rest[: end + 1] + ending) > width)
        end = space if (space := rest.rfind(" ", 0, fits + 1)) > 0 and not ending else fits
        wrapped.append(rest[:end].rstrip() + ending)
        rest = rest[end:].lstrip()
    return _Text(wrapped, font)


def _font_file(face: str, letters: frozenset[str]) -> str | None:
    def candidates() -> Iterator[str]:
        yield from (_bundled_font(face), _bundled_font(SANS))
        yield from _system_fonts()  # slow to list, and seldom needed

    return next((file for file in candidates() if all(_has_glyph(file, letter) for letter in letters)), None)


def _bundled_font(face: str) -> str:
    import matplotlib

    return str(Path(matplotlib.get_data_path(), "fonts", "ttf", face))


@cache
def _system_fonts() -> list[str]:
    """Short names first, which are a family's regular weight. "Last resort" fonts have a box for every letter."""
    from matplotlib.font_manager import findSystemFonts

    files = [file for file in findSystemFonts() if "lastresort" not in file.lower()]
    return sorted(files, key=lambda file: ("bold" in file.lower(), len(Path(file).name), file))


@lru_cache(maxsize=100_000)
def _has_glyph(file: str, char: str) -> bool:
    from matplotlib.font_manager import get_font

    try:
        return get_font(file).get_char_index(ord(char)) != 0
    except (OSError, RuntimeError):
        return False  # a bitmap font, or a broken one
