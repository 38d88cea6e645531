"""The kinds of garment that the demo shop sells, and their colours."""

import csv
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from modiste.tables import VALUE_SEPARATOR

SEASONS = ("winter", "spring", "summer", "autumn")
STYLES = ("sporty", "casual", "romantic", "classic", "formal")


def read_data(name: str) -> str:
    return files("modiste.demo").joinpath(name).read_text(encoding="utf-8")


_colours = tomllib.loads(read_data("colours.toml"))
COLOURS: dict[str, str] = _colours["colours"]
NEUTRALS: list[str] = _colours["neutrals"]


@dataclass(frozen=True)
class Garment:
    name: str
    slot: str
    category: str
    price: float
    details: str
    colours: list[str]
    audiences: list[str]
    styles: list[str]
    seasons: list[str]
    fabrics: list[str]
    patterns: list[str]


def _garment(row: dict[str, str]) -> Garment:
    lists = [row[name].split(VALUE_SEPARATOR) for name in ("audiences", "styles", "seasons", "fabrics", "patterns")]
    colours = _colours["palettes"][row["palette"]]
    return Garment(row["name"], row["slot"], row["category"], float(row["price"]), row["details"], colours, *lists)


GARMENTS = [_garment(row) for row in csv.DictReader(read_data("kinds.csv").splitlines())]


def listed(words: list[str]) -> str:
    """Words as a sentence lists them: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
