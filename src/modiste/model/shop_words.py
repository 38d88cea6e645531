"""The word files that a shop may keep in its folder."""

from pathlib import Path

from modiste.language import Lexicon, load_lexicon
from modiste.language.sizes import SizeChart, load_size_chart
from modiste.store.files import SIZES_FILE, WORDS_FILE


def shop_lexicon(folder: Path) -> Lexicon:
    return load_lexicon(_if_there(folder / WORDS_FILE))


def shop_size_chart(folder: Path) -> SizeChart:
    return load_size_chart(_if_there(folder / SIZES_FILE))


def _if_there(path: Path) -> Path | None:
    return path if path.exists() else None
