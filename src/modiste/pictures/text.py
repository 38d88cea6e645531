"""Words fitted to a space, in a font that has their letters."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageDraw, ImageFont

SANS, SERIF = "DejaVuSans.ttf", "DejaVuSerif.ttf"  # matplotlib ships both
MAX_TEXT = 600  # more than any block of text can show


@dataclass(frozen=True)
class Text:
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


def typeset(text: str, size: int, width: int, *, lines: int = 1, fallback: str = "", face: str = SANS) -> Text:
    """`text` wrapped and cut to fit, or `fallback` if it is empty or no font here has its letters."""
    text = unicodedata.normalize("NFC", text[:MAX_TEXT])
    file = _font_file(face, frozenset(filter(str.isalnum, text)))
    # What the font still lacks is only a symbol, such as an emoji, which the words can do without.
    words = "".join(char for char in text if char.isspace() or _has_glyph(file, char)).split() if file else []
    if not (file and words) and fallback:
        return typeset(fallback, size, width, lines=lines, face=face)
    font = ImageFont.truetype(file or _bundled_font(face), size)
    rest = " ".join(words)
    wrapped: list[str] = []
    while rest and len(wrapped) < lines:
        if font.getlength(rest) <= width:
            return Text([*wrapped, rest], font)
        ending = "…" if len(wrapped) == lines - 1 else ""
        fits = next(end for end in range(1, len(rest) + 1) if font.getlength(rest[: end + 1] + ending) > width)
        end = space if (space := rest.rfind(" ", 0, fits + 1)) > 0 and not ending else fits
        wrapped.append(rest[:end].rstrip() + ending)
        rest = rest[end:].lstrip()
    return Text(wrapped, font)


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
