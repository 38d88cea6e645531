"""JSON, JSON Lines and Python dicts as tables."""

import ast
import json
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any

import numpy as np
import polars as pl

from modiste.formats.columns import FIELDS, plain_name
from modiste.formats.source import MAX_LINE, BadRow, Source
from modiste.formats.table import ROW, Table, trimmed

MAX_DOCUMENT = 500_000_000  # characters of JSON that is not one record to a line
MAX_LITERAL = 1_000_000  # characters of a line in Python's notation, whose parser takes 200 bytes for each
MAX_DEPTH = 16
MAX_KEYS = 500
KEY = "id"  # where a record's key goes, in a document that is an object of records
_NOT_DATA = ("#", "//", "```")
_AMOUNTS = ("price", "stock", "quantity")
_BATCH_ROWS = 50_000
_BATCH_VALUES = 2_000_000

Record = Mapping[str, Any]
Records = Iterator[tuple[int, Record]]  # each with its row
Cell = str | list[str] | None

# Numbers stay as they were written, so that a long id loses no digit.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=float, strict=False).decode
_ID_NAMES = {
    name for kind in FIELDS.values() for key in ("item_id", "outfit_id") for g in kind.get(key, ()) for name in g
}


def without_preamble(text: str) -> str:
    """The text from its first line that is not blank, a comment, or the fence of a pasted block of code."""
    return re.sub(rf"\A(?:\s++|(?:{'|'.join(_NOT_DATA)}).*+)++", "", text)


def json_records(source: Source) -> Records:
    """The records of JSON Lines, of lines of Python literals, or of one JSON document."""
    with source.text() as text:
        head = without_preamble(text.read(MAX_LINE))
    first, _, rest = head.partition("\n")
    by_line = first.startswith("{'") or (
        first.startswith("{") and len(first) > 2 and rest.lstrip().startswith(("{", *_NOT_DATA))
    )
    by_line &= not first.rstrip().endswith("[")
    del head, first, rest
    for row, record in _line_values(source) if by_line else enumerate(_document_values(source), 1):
        if isinstance(record, dict):
            yield row, record
        else:
            source.reject([(row, "is not a record. Write each as an object, in braces.", record)])


def _line_values(source: Source) -> Iterator[tuple[int, object]]:
    with source.text() as text:
        for row, line in enumerate(source.lines(text), 1):
            if not (line := line.strip()) or line.startswith(_NOT_DATA):
                continue
            if len(line) > MAX_LITERAL and line.startswith("{'"):
                source.reject(
                    [(row, f"is over the limit of {MAX_LITERAL:,} characters. Write it as JSON.", line[:2000])]
                )
                continue
            try:
                value = _literal(line) if line.startswith("{'") else _decode(line)
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
                reason = (
                    "nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", "bad value")
                )
                source.reject([(row, f"is not valid JSON ({reason}). Correct or remove the line.", line[:2000])])
            else:
                yield row, value


def _literal(line: str) -> object:
    with warnings.catch_warnings(action="ignore"):  # of escapes that Python no longer likes
        return ast.literal_eval(line)


def _document_values(source: Source) -> Iterable[object]:
    with source.text() as text:
        content = "".join(islice(iter(lambda: text.read(MAX_DOCUMENT // 100), ""), 100))
        if text.read(1):
            raise source.error(f"is over the limit of {MAX_DOCUMENT:,} characters. Write one record to a line.")
        try:
            document = _decode(without_preamble(content).rstrip("` \n"))
        except json.JSONDecodeError as error:
            raise source.error(f"is not valid JSON ({error.msg}, column {error.colno}).", error.lineno) from error
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    if document and all(isinstance(value, dict) for value in document.values()):
        return [{KEY: key, **value} for key, value in document.items()]
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    is_record = any(plain_name(key) in _ID_NAMES and isinstance(value, str) for key, value in document.items())
    return lists[0] if len(lists) == 1 and not is_record else [document]


def records_table(source: Source, records: Records, reshape: Callable[[Record], Record] | None = None) -> Table:
    """The table's columns are those of its first batch. A later batch may have others."""
    source.typed = True
    batches = _batches(source, records, reshape)
    first = next(batches)
    return Table(source, first.columns[1:], chain([first], batches))


def _batches(source: Source, records: Records, reshape: Callable[[Record], Record] | None) -> Iterator[pl.DataFrame]:
    names: dict[str, None] = {}
    while True:
        rows: list[dict[str, Any]] = []
        bad: list[BadRow] = []
        values = 0
        for row, record in records:
            try:
                cells = flattened(reshape(record) if reshape else record)
            except ValueError as error:
                bad.append((row, str(error), None))
                continue
            if not cells.keys() <= names.keys():
                names.update(dict.fromkeys(cells))
                if len(names) > MAX_KEYS:
                    raise source.error(f"is over the limit of {MAX_KEYS} different keys. Remove some.", row)
            values += sum(len(cell) for cell in cells.values() if type(cell) is list)
            rows.append(cells | {ROW: row})
            if len(rows) == _BATCH_ROWS or values > _BATCH_VALUES:
                break
        source.reject(bad)
        columns = [_column(name, [cells.get(name) for cells in rows]) for name in names]
        yield trimmed(pl.DataFrame([pl.Series(ROW, [cells[ROW] for cells in rows], pl.Int64), *columns]))
        if len(rows) < _BATCH_ROWS and values <= _BATCH_VALUES:
            return


def _column(name: str, cells: list[Cell]) -> pl.Series:
    types = set(map(type, cells))
    if list in types and str not in types:
        return pl.Series(name, cells, pl.List(pl.String))
    if list in types:
        cells = ["|".join(cell) if isinstance(cell, list) else cell for cell in cells]
    return pl.Series(name, cells, pl.String)


def flattened(record: Record, prefix: str = "", depth: int = 0) -> dict[str, Cell]:
    """A record's values as text or lists of text, under plain names. Raises ValueError if it has no such form."""
    if depth > MAX_DEPTH:
        raise ValueError(f"is nested over the limit of {MAX_DEPTH} levels. Flatten it.")
    cells: dict[str, Cell] = {}
    for key, value in record.items():
        name = prefix + plain_name(_text(key) or "")
        if type(value) is str and name:
            cells[name] = _clean(value)
        elif isinstance(value, Mapping):
            cells = flattened(value, "" if name == "attributes" else f"{name}_", depth + 1) | cells
        elif isinstance(value, list | tuple | set | np.ndarray) and name:
            if name in ("id", "item_id", "user_id", "order_id", "sku"):
                raise ValueError(f"{name} is a list. Give one record for each value.")
            cells[name] = list(leaves(value, depth))
        elif isinstance(value, float) and math.isnan(value) and name not in _AMOUNTS:
            cells[name] = None  # how pandas leaves a text empty
        elif name:
            cells[name] = _text(value)
    cells.pop("", None)
    return cells


def leaves(value: object, depth: int = 0) -> Iterator[str]:
    """The text in nested lists. A record in a list stands for its id, if it has one."""
    if depth > MAX_DEPTH:
        raise ValueError(f"is nested over the limit of {MAX_DEPTH} levels. Flatten it.")
    if isinstance(value, Mapping):
        value = next(
            (value[key] for key in ("item_id", "product_id", "src", "url", "id") if key in value), [*value.values()]
        )
    if isinstance(value, list | tuple | set | np.ndarray | Mapping):
        for inner in [value] if isinstance(value, Mapping) else value:
            yield from leaves(inner, depth + 1)
    elif text := (_text(value) or "").strip():
        yield text


def _text(value: object) -> str | None:
    match value:
        case None:
            return None
        case Enum():
            return value.name.lower()
        case str():
            return _clean(value)
        case bool() | np.bool_():
            return str(value).lower()
        case Integral() | Decimal():
            return str(value)
        case Real():
            return "NaN" if math.isnan(value) else str(value).removesuffix(".0")
        case date():
            return value.isoformat()
        case bytes():
            raise ValueError("holds bytes. Use text, numbers, times and lists of them.")
    return _clean(str(value))


def _clean(text: str) -> str:
    """Half a surrogate pair and the zero character are valid in JSON, and no database takes them."""
    if text.isprintable():
        return text
    return text.encode(errors="replace").decode().replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
