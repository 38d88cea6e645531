"""Polyvore's outfits and items. Polyvore Outfits' own lists of outfits are plain tables, and need nothing here."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from modiste.formats.activity import read_outfits
from modiste.formats.catalog import read_items
from modiste.formats.records import KEY, Record, Records, records_table
from modiste.formats.source import Frames, Reading, Source

_SLOTS = {"upper": None, "bottom": "bottom", "shoe": "shoes", "bag": "bag", "accessory": "accessory"}  # upper has coats
_QUESTIONS = "holds Polyvore's test questions, which are not a shop's data. Import the outfits and the item metadata."


def refuse_polyvore_text(source: Source, start: str) -> None:
    """The sets' other files, which people import along with the rest."""
    lines = start.split("\n")[:20]
    lines = [line for line in lines[:-1] or lines if line.strip()]
    if re.match(r"[01]( \d+_\d+){2}", start):
        raise source.error(_QUESTIONS)
    if all(re.fullmatch(r"\d+ [^\W\d][^\t;]*", line) for line in lines):
        raise source.error(
            "is a list of numbered names, such as Polyvore's categories, and names no item. Leave it out."
        )


def recognise_polyvore(source: Source, first: Record, records: Records) -> Reading | None:
    if first.keys() >= {"question", "answers"}:
        raise source.error(_QUESTIONS)
    if first.keys() == {KEY, "url_name", "title"}:
        raise source.error("holds the titles of Polyvore's outfits, and names no item. Leave it out.")
    if first.keys() >= {"url_name", "semantic_category"}:
        return Reading("Polyvore item metadata", "items", read_items(records_table(source, records, _item)))
    pieces = list(_pieces(first))
    if pieces and all("index" in piece and "item_id" not in piece for _, piece in pieces):
        return Reading("Polyvore outfits with their items", "items", _sets(source, records))
    return None


def _item(record: Record) -> Record:
    title = record.get("title")
    return {
        "item_id": record.get(KEY),
        "title": record.get("url_name") if not title or title == "Untitled" else title,
        "description": record.get("description"),
        "category": record.get("semantic_category"),
        "tags": record.get("catgeories") or None,  # so spelt in the set
        "polyvore_category": record.get("category_id"),
    }


def _pieces(record: Record) -> Iterator[tuple[str | None, Mapping[str, Any]]]:
    """An outfit's items with their slots: in a list, or each under its slot."""
    items = record.get("items")
    if "set_id" in record and isinstance(items, list):
        yield from ((None, item) for item in items if isinstance(item, Mapping))
    else:
        yield from ((slot, record[key]) for key, slot in _SLOTS.items() if isinstance(record.get(key), Mapping))


def _sets(source: Source, records: Records) -> Frames:
    """These items have no ids, and go by `SET_INDEX`, as the sets' questions name them."""
    items: list[tuple[int, Record]] = []
    outfits: list[tuple[int, Record]] = []
    for row, record in records:
        outfit = record.get("set_id", record.get(KEY))
        for slot, piece in _pieces(record):
            index = piece.get("index")
            item = f"{outfit}_{index}" if outfit and index else None
            fields = {"title": piece.get("name"), "slot": slot, "polyvore_category": piece.get("categoryid")}
            items.append((row, {"item_id": item, **fields, "image": f"{outfit}/{index}.jpg"}))
            outfits.append((row, {"outfit_id": outfit, "item_id": item, "description": record.get("name")}))
    yield from read_items(records_table(source, iter(items)))
    yield from read_outfits(records_table(source, iter(outfits)))
