"""Which size labels fit a shopper."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Mask
from modiste.errors import BadFileError, BadValueError
from modiste.language.lexicon import DATA, read_toml

SIZE_CHART = DATA / "sizes.toml"
MAX_LABEL_LENGTH = 60

Size = tuple[str, str]  # system and value: ("EU", "38"), ("letter", "XL"), or ("", "38") for a bare number

_NUMBER = r"\d+(?:\.\d+)?"
_INSEAM = re.compile(r"(?<=\d)[\s/]*(?:x\s*\d\d\b|l\s*\d\d\b)|(?<=\dw)[\s/x]*\d\d\s*l\b")


@dataclass(frozen=True)
class _Table:
    slots: tuple[str, ...]
    audiences: tuple[str, ...]
    rows: dict[Size, set[int]]
    bare: dict[str, str]  # the system of each number that is given with none
    inseam: bool

    def placed(self, sizes: list[Size]) -> list[Size]:
        """With the system of bare numbers filled in, and a length dropped."""
        sizes = [(system or self.bare.get(value, ""), value) for system, value in sizes]
        return sizes[:1] if self.inseam and sizes and sizes[0][0] == "waist" else sizes

    def knows(self, sizes: list[Size]) -> bool:
        return any(size in self.rows for size in self.placed(sizes))

    def agree(self, wanted: list[Size], offered: list[Size]) -> bool:
        """A row may hold waists 32 and 33, but in its own system a size fits only itself."""
        return any(
            a == b if a[0] == b[0] else not self.rows.get(a, set()).isdisjoint(self.rows.get(b, ()))
            for a in self.placed(wanted)
            for b in self.placed(offered)
        )


@dataclass(frozen=True)
class SizeChart:
    one_size: frozenset[str]
    letters: dict[str, str]  # by squeezed spelling
    systems: dict[str, str]
    tables: tuple[_Table, ...]

    def fits(self, labels: Sequence[str | None], sizes: str | Iterable[str], *, slot: str, audience: str) -> Mask:
        """Which labels fit one of the shopper's sizes. One-size and no label always fit, as does all with no sizes."""
        wanted = [sizes] if isinstance(sizes, str) else list(sizes)
        if any(len(size) > MAX_LABEL_LENGTH or not _squeezed(size) for size in wanted):
            raise BadValueError("sizes", f"a size has 1 to {MAX_LABEL_LENGTH} characters, such as M or EU 38.")
        tables = [table for table in self.tables if slot in table.slots and audience in table.audiences]
        offered = [self._read(label or "") for label in labels]
        fit = np.array([not wanted or not label for label in offered], bool)
        for size in map(self._read, wanted):
            agree = next((table.agree for table in tables if table.knows(size)), _spelt_alike)
            fit |= np.array([agree(size, label) for label in offered], bool)
        return fit

    def _read(self, label: str) -> list[Size]:
        """The sizes that a label covers; none for one-size."""
        if not (whole := _squeezed(label)) or whole in self.one_size:
            return []
        if whole in self.letters:
            return [("letter", self.letters[whole])]
        text = re.sub(r"(?<=\d)\s*(?:½|\s1/2|,5\b)", ".5", label[:MAX_LABEL_LENGTH].casefold())
        parts = re.split(r"[/()|,]|(?<=\d)\s*[-–]\s*(?=\d)", _INSEAM.sub("", text))
        sizes = [size for part in parts for size in self._read_part(part)]
        # "EU 38/40" and "6-7 years" name their system once.
        systems = {system for system, _ in sizes} - {"", "letter", "other"}
        return [(system or min(systems), value) for system, value in sizes] if len(systems) == 1 else sizes

    def _read_part(self, part: str) -> list[Size]:
        word, numbers = _squeezed(re.sub(_NUMBER, "", part)), re.findall(_NUMBER, part)
        if len(numbers) == 1 and _squeezed(part) not in self.letters and (not word or word in self.systems):
            return [(self.systems.get(word, ""), f"{float(numbers[0]):g}")]
        for pieces in ([part], part.split("-")):
            if all(_squeezed(piece) in self.letters for piece in pieces):
                return [("letter", self.letters[_squeezed(piece)]) for piece in pieces]
        return [("other", _squeezed(part))] if _squeezed(part) else []


def _spelt_alike(wanted: list[Size], offered: list[Size]) -> bool:
    return any(a == b or (a[1] == b[1] and "" in (a[0], b[0])) for a in wanted for b in offered)


def _squeezed(text: str) -> str:
    return re.sub(r"\bsize\b|사이즈|[\W_]", "", text.casefold())


def load_size_chart(path: Path | None = None) -> SizeChart:
    """The built-in chart, or a shop's edited copy of `SIZE_CHART`."""
    return _built_in() if path is None else _load(path)


@cache
def _built_in() -> SizeChart:
    return _load(SIZE_CHART)


def _load(path: Path) -> SizeChart:
    given = read_toml(path)
    try:
        letters, systems = (
            {_squeezed(word): name for name, words in given[key].items() for word in (name, *words)}
            for key in ("letters", "systems")
        )
        tables = tuple(_table(chart, {"letter", *systems.values()}) for chart in given.get("chart", ()))
        return SizeChart(frozenset(map(_squeezed, given["one_size"])), letters, systems, tables)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadFileError(path, f"is not a size chart: {cause}. Start from a copy of {SIZE_CHART}.") from error


def _table(chart: dict[str, Any], systems: set[str]) -> _Table:
    for key, known in (("slots", SLOTS), ("audiences", AUDIENCES), ("columns", systems), ("bare", chart["columns"])):
        if unknown := [name for name in chart[key] if name not in known]:
            raise ValueError(f"{key} holds {unknown[0]!r}, which is not one of {', '.join(sorted(known))}")
    rows: dict[Size, set[int]] = {}
    for number, row in enumerate(chart["rows"]):
        if len(row) != len(chart["columns"]):
            raise ValueError(f"the row {row} does not have one cell for each column")
        for system, cell in zip(chart["columns"], row, strict=True):
            for value in filter(None, str(cell).split("/")):
                rows.setdefault((system, value if system == "letter" else f"{float(value):g}"), set()).add(number)
    bare = {value: system for first in reversed(chart["bare"]) for system, value in rows if system == first}
    return _Table(tuple(chart["slots"]), tuple(chart["audiences"]), rows, bare, bool(chart.get("inseam")))
