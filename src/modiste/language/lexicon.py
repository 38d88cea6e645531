"""What words mean: concepts read from data files, each with its English and Korean words."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, get_args

import polars as pl

from modiste.catalog import AUDIENCES, SLOTS
from modiste.errors import BadFileError
from modiste.language.phrasebook import SECTIONS, Phrasebook
from modiste.language.text import inflections, spell, spelled

Kind = Literal["garment", "audience", "colour", "fabric", "detail", "season", "weather", "occasion", "mood", "grammar"]
Season = Literal["spring", "summer", "autumn", "winter"]
Use = Literal["everyday", "sport", "underwear", "sleep", "swim", "carried"]

SEASONS: tuple[Season, ...] = get_args(Season)  # season n is bit n of a mask
ALL_SEASONS = (1 << len(SEASONS)) - 1
USES: tuple[Use, ...] = get_args(Use)
MAX_FORMALITY = 4

DATA = Path(__file__).parent / "data"
_FILES = ("garments.toml", "looks.toml", "wishes.toml", "grammar.toml", "talk.toml")
_WORDS = ("en", "ko", "other", "weak")
_LINKS = ("is", "likes", "avoids")
_CHOICES = {"slot": SLOTS, "either": SLOTS, "use": USES, "allows": USES, "audience": AUDIENCES, "seasons": SEASONS}
_INHERITED = ("slot", "seasons", "formality", "use", "audience")


@dataclass(frozen=True, eq=False)
class Concept:
    """One meaning. docs/words.md explains the fields, which are the keys of the data files."""

    name: str
    kind: Kind
    korean: str | None = None  # its first Korean word, for replies
    lineage: tuple[str, ...] = ()  # itself, then all that it is, nearest first
    parents: tuple[str, ...] = ()
    slot: str | None = None
    either: str | None = None
    broad: bool = False
    seasons: int = ALL_SEASONS
    formality: float | None = None
    use: str | None = None
    allows: str | None = None
    audience: str | None = None
    likes: tuple[str, ...] = ()
    avoids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Phrase:
    """What a run of words means. A weak garment is meant only by a name that has no other: "Cargo Short"."""

    concept: Concept | None
    weak: Concept | None = None


@dataclass(frozen=True, eq=False)
class Lexicon:
    concepts: dict[str, Concept]
    phrases: dict[str, Phrase] = field(repr=False)  # by spelled form
    columns: dict[str, tuple[str, ...]]  # what attributes' names hold, by what the attributes tell
    plain: dict[str, tuple[str, ...]]  # words that are no concept
    phrasebook: Phrasebook = field(repr=False)
    foreign: frozenset[str] = field(repr=False)  # words of other languages, which catalogs use and shoppers do not

    def find(self, text: str) -> Iterator[tuple[int, int, Phrase]]:
        """Start, end and meaning of the phrases in one spelled text, the longest winning."""
        start = 0
        while start < len(text):
            lengths = self._lengths.get(text[start : start + 2], ())
            found = next((form for n in lengths if (form := text[start : start + n]) in self.phrases), None)
            if found:
                yield start, start + len(found), self.phrases[found]
            start += len(found) if found else 1

    def found_in(self, text: pl.Expr) -> pl.Expr:
        """The same for a column of raw text: each row's list of keys of `phrases`."""
        return spelled(text).str.extract_many(self._longest_first, leftmost=True)

    def family(self, garment: Concept) -> str:
        """The widest type that a garment belongs to, short of a broad one: a beanie is a hat."""
        types = [self.concepts[name] for name in garment.lineage]
        narrow = [c.name for c in types if c.kind == "garment" and not c.broad and c.name != _SLOT_WORDS.get(c.slot)]
        return narrow[-1] if narrow else garment.name

    @cached_property
    def _longest_first(self) -> list[str]:
        return sorted(self.phrases, key=len, reverse=True)

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        lengths: dict[str, dict[int, None]] = {}
        for form in self._longest_first:
            lengths.setdefault(form[:2], {})[len(form)] = None
        return {start: list(found) for start, found in lengths.items()}


# The garments that say no more than their slot.
_SLOT_WORDS: dict[str | None, str] = {
    "outer": "outerwear",
    "top": "top",
    "bottom": "bottoms",
    "one-piece": "one-piece",
    "shoes": "shoes",
    "bag": "bag",
    "accessory": "accessory",
}


def slot_word(slot: str | None) -> str | None:
    """The name of the garment that stands for a whole slot."""
    return _SLOT_WORDS.get(slot)


def load_lexicon(extra: Path | None = None) -> Lexicon:
    """The built-in lexicon, extended by a shop's file. There, words and links add up and other keys replace."""
    return _built_in() if extra is None else _load([*(DATA / name for name in _FILES), extra])


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise BadFileError(path, f"cannot be read as TOML in UTF-8 ({error}). Correct the file.") from error


@cache
def _built_in() -> Lexicon:
    return _load([DATA / name for name in _FILES])


def _load(paths: list[Path]) -> Lexicon:
    entries: dict[str, dict[str, Any]] = {}
    lists: dict[str, dict[str, tuple[str, ...]]] = {"columns": {}, "plain": {}}
    words: list[tuple[str, str, bool]] = []  # in the files' order, so that a shop's meaning of a word wins
    phrasebook, foreign = Phrasebook(), set[str]()
    for path in paths:
        for kind, table in read_toml(path).items():
            if kind not in (sections := (*get_args(Kind), *lists, *SECTIONS)) or not isinstance(table, dict):
                raise BadFileError(path, f"[{kind}] is not a section. Use {', '.join(sections)}.")
            if kind in SECTIONS:
                phrasebook.add(kind, table, path, built_in=path.parent == DATA)
                continue
            for name, given in table.items():
                if kind in lists:
                    lists[kind][name] = (*lists[kind].get(name, ()), *map(str.lower, _listed(given, path, name)))
                    continue
                keys = _checked(given, path, name)
                if name not in entries and kind != "grammar":
                    words.append((name, name, False))
                entry = entries.setdefault(name, {"kind": kind})
                if entry["kind"] != kind:
                    raise BadFileError(path, f"{name!r} is already a {entry['kind']}. Give the {kind} another name.")
                words += [(word, name, key == "weak") for key in _WORDS for word in keys.get(key, ())]
                foreign.update(keys.get("other", ()))
                entry |= keys | {key: (*entry.get(key, ()), *keys.get(key, ())) for key in (*_LINKS, "ko")}
    concepts = {name: _concept(name, entries, paths[-1]) for name in entries}
    return Lexicon(
        concepts, _phrases(words, concepts), lists["columns"], lists["plain"], phrasebook, frozenset(foreign)
    )


def _listed(value: object, path: Path, name: str) -> tuple[str, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    if not isinstance(parts, list) or not all(isinstance(part, str) for part in parts):
        raise BadFileError(path, f'{name}: {value!r} is not a list of words. Write it as "one, two".')
    return tuple(part.strip() for part in parts if part.strip())


def _checked(given: object, path: Path, name: str) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise BadFileError(path, f'{name} must be a table, such as {name} = {{ en = "one, two" }}.')
    keys = dict(given)
    for key, value in given.items():
        if key in (*_WORDS, *_LINKS, "seasons"):
            keys[key] = _listed(value, path, name)
        if key in _CHOICES:
            if any(choice not in _CHOICES[key] for choice in (keys[key] if key == "seasons" else [value])):
                raise BadFileError(path, f"{name}: {key} cannot be {value!r}. Use {', '.join(_CHOICES[key])}.")
        elif key == "formality":
            if not isinstance(value, int | float) or not 0 <= value <= MAX_FORMALITY:
                raise BadFileError(path, f"{name}: formality must be a number from 0 to {MAX_FORMALITY}.")
        elif key not in (*_WORDS, *_LINKS, "broad"):
            known = ", ".join((*_WORDS, *_LINKS, *_CHOICES, "formality", "broad"))
            raise BadFileError(path, f"{name}: {key!r} is not a key. Use {known}.")
    return keys


def _concept(name: str, entries: dict[str, dict[str, Any]], path: Path) -> Concept:
    entry, lineage = entries[name], [name]
    for known in lineage:  # grows as it is read
        for link in (link for key in _LINKS for link in entries[known][key] if link not in entries):
            raise BadFileError(path, f"{known} refers to {link!r}, which no file defines. Define it, or correct it.")
        lineage += [parent for parent in entries[known]["is"] if parent not in lineage]
    own: dict[str, Any] = {key: entry[key] for key in ("either", "broad", "allows", "likes", "avoids") if key in entry}
    for older in (entries[known] for known in lineage if entries[known]["kind"] == entry["kind"]):
        own = {key: older[key] for key in _INHERITED if key in older} | own
    if entry["kind"] == "garment" and "slot" not in own:
        raise BadFileError(path, f'The garment {name!r} has no slot. Give it slot = "top" or is = "shirt", say.')
    if entry["kind"] == "audience":
        own["audience"] = next((known for known in lineage if known in AUDIENCES), None)
    own["seasons"] = season_mask(own.get("seasons") or SEASONS)
    return Concept(name, entry["kind"], next(iter(entry["ko"]), None), tuple(lineage), entry["is"], **own)


def season_mask(seasons: Iterable[str]) -> int:
    return sum(1 << bit for bit, season in enumerate(SEASONS) if season in seasons)


def _phrases(words: list[tuple[str, str, bool]], concepts: dict[str, Concept]) -> dict[str, Phrase]:
    meanings: dict[bool, dict[str, Concept]] = {False: {}, True: {}}
    listed = [(form, *word[1:]) for form, word in zip(spell([w[0] for w in words]), words, strict=True) if form.strip()]
    for form, name, weak in listed:
        if concepts[name].kind != "grammar" or (not form.isascii() and len(form.strip()) > 1):
            meanings[weak] |= dict.fromkeys(inflections(form), concepts[name])
    for form, name, weak in listed:  # a listed word beats another's plural: "shorts" is not "short"
        if form.rstrip() not in meanings[weak]:  # a Korean word is there already, open to any ending
            meanings[weak][form] = concepts[name]
    strong, weak_garments = meanings[False], meanings[True]
    return {form: Phrase(strong.get(form), weak_garments.get(form)) for form in strong | weak_garments}
