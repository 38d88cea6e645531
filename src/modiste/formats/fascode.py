"""ETRI's FASCODE: items, training dialogues and evaluation dialogues. All are CP949, with tabs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import xxhash

from modiste.formats.options import ReadNotes, ReadOptions
from modiste.formats.source import Frames, Reading, Source
from modiste.tables import TURNS, VALUE_SEPARATOR

_TYPES = {
    "JK": ("jacket", "outer"),
    "JP": ("casual jacket", "outer"),  # 점퍼: a blouson, parka or padded jacket
    "CT": ("coat", "outer"),
    "CD": ("cardigan", "outer"),
    "VT": ("vest", "outer"),
    "KN": ("knit top", "top"),
    "SW": ("sweater", "top"),
    "SH": ("shirt", "top"),
    "BL": ("blouse", "top"),
    "SK": ("skirt", "bottom"),
    "PT": ("trousers", "bottom"),
    "OP": ("dress", "one-piece"),  # filed among the bottoms
    "SE": ("shoes", "shoes"),
}
_SLOTS = {"O": "outer", "T": "top", "B": "bottom", "S": "shoes"}
_ASPECTS = {"F": "features", "M": "materials", "C": "colours", "E": "moods"}
_SPEAKERS = {"US": "shopper", "CO": "stylist", "AC": "stylist"}


@dataclass(frozen=True)
class RankedDialogue:
    """A dialogue, and outfits for it with the best first."""

    number: int
    turns: tuple[tuple[str, str], ...]  # the speaker, shopper or stylist, and the words
    outfits: tuple[tuple[str, ...], ...]


def recognise_fascode(source: Source, head: bytes) -> Reading | None:
    if re.match(rb"\S+ *\t[OTBS] *\t[A-Z]{2} *\t[FMCE] *\t", head):
        return Reading("FASCODE items", "items", _items(source))
    if re.match(rb"\d+ *\t *< ?(CO|US|AC) ?> *\t", head):
        return Reading("FASCODE dialogues", "turns", _turns(source))
    if re.match(rb"; *\d+\s+(US|CO) *\t", head):
        raise source.error("holds FASCODE's evaluation dialogues, which are questions to score. Leave it out.")
    return None


def read_ranked_dialogues(path: str | Path, *, encoding: str | None = None) -> list[RankedDialogue]:
    """The dialogues of an evaluation file, such as ac_eval_t1.dev."""
    source = Source(str(path), ReadOptions(encoding=encoding), ReadNotes())
    blocks: list[tuple[int, list[tuple[str, str]], dict[str, tuple[str, ...]]]] = []
    for row, (label, *rest) in _rows(source):
        text = " ".join(rest).strip()
        if label.startswith(";"):
            blocks.append((row, [], {}))
        elif blocks and label in ("US", "CO"):
            blocks[-1][1].append((_SPEAKERS[label], text))
        elif blocks and re.fullmatch(r"R[1-9]", label) and text:
            blocks[-1][2][label] = tuple(text.split())
        else:
            raise source.error(
                "is not a line of an evaluation dialogue: `; N`, or US, CO, R1, R2 or R3 and a tab.", row
            )
    dialogues: list[RankedDialogue] = []
    for row, turns, outfits in blocks:
        if turns and len(outfits) < 2:
            raise source.error("opens a dialogue with fewer than two outfits to rank. Add its R lines.", row)
        if outfits:
            dialogues.append(RankedDialogue(len(dialogues), tuple(turns), tuple(outfits[r] for r in sorted(outfits))))
    if not dialogues:
        raise source.error("holds no evaluation dialogue. Give a file such as ac_eval_t1.dev.")
    return dialogues


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    with source.text("cp949") as text:
        for row, line in enumerate(source.lines(text), 1):
            if line.strip():
                yield row, [" ".join(cell.replace("\0", "").split()) for cell in line.split("\t")]


def _items(source: Source) -> Frames:
    kinds: dict[str, tuple[str, str]] = {}
    phrases: dict[tuple[str, str], list[str]] = {}
    for row, cells in _rows(source):
        if len(cells) < 5 or not cells[0] or cells[1] not in _SLOTS or cells[3] not in _ASPECTS:
            source.reject(
                [(row, "needs an id, a slot (OTBS), a type, an aspect (FMCE) and text, between tabs.", cells)]
            )
            continue
        item, slot, code, aspect, *text = cells
        kinds.setdefault(item, _TYPES.get(code, (code, _SLOTS[slot])))
        if phrase := " ".join(text).replace(VALUE_SEPARATOR, " ").strip():
            phrases.setdefault((item, aspect), []).append(phrase)
    rows = [
        (item, *kind, *(VALUE_SEPARATOR.join(phrases.get((item, aspect), ())) or None for aspect in _ASPECTS))
        for item, kind in kinds.items()
    ]
    schema = dict.fromkeys(("item_id", "category", "slot", *_ASPECTS.values()), pl.String)
    yield "items", pl.DataFrame(rows, schema, orient="row")


def _turns(source: Source) -> Frames:
    dialogues: list[list[tuple[str, str | None, list[str], list[str]]]] = []
    for row, cells in _rows(source):
        number, speaker, text, tags = [*cells, "", "", ""][:4]
        speaker = speaker.strip("<> ")
        if not number.isdecimal() or speaker not in _SPEAKERS:
            source.reject([(row, "needs a turn number, <CO>, <US> or <AC>, and text, between tabs.", cells)])
            continue
        if not number.strip("0") or not dialogues:
            dialogues.append([])
        words, shown = (None, text.split()) if speaker == "AC" else (text or None, [])
        dialogues[-1].append((_SPEAKERS[speaker], words, shown, tags.replace(";", " ").split()))
    # The file gives no ids. One made from the content stays the same wherever the dialogue lies.
    rows = []
    repeats: dict[str, int] = {}
    for dialogue in dialogues:
        digest = xxhash.xxh64_hexdigest(repr(dialogue).encode())
        repeats[digest] = repeats.get(digest, 0) + 1
        rows += [(f"{digest}-{repeats[digest]}", number, *turn) for number, turn in enumerate(dialogue)]
    yield "turns", pl.DataFrame(rows, TURNS, orient="row")
