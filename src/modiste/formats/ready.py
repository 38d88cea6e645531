"""A short cut for one event or stock update that is already as our tables have it, which is what a server is sent.

The readers cost milliseconds however few rows they get. Anything that needs reading or refusing is left to them.
"""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import polars as pl

from modiste.formats.activity import NOBODY
from modiste.tables import RECORDS, SCHEMAS, EventKind, Kind, Part

_ID = re.compile(r"\w[\w@.:/-]{0,99}", re.ASCII)
_ISO = re.compile(r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[-+](0\d|1[0-4]):[0-5]\d)", re.ASCII)
_KINDS = [kind.name.lower() for kind in EventKind]
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LARGEST = 10**9


def _id(value: object) -> str | None:
    return value if type(value) is str and _ID.fullmatch(value) and value not in NOBODY else None


def _time(value: object) -> int | None:
    if isinstance(value, datetime):
        value = value.isoformat()
    if not (isinstance(value, str) and _ISO.fullmatch(value)):
        return None
    try:
        return (datetime.fromisoformat(value) - _EPOCH) // timedelta(microseconds=1)
    except ValueError:
        return None


# Each gives the value to store, or None if it is not plainly right.
_FIELDS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("user_id", "item_id", "sku", "size", "event_id", "order_id", "answer_id"), _id),
    **dict.fromkeys(("timestamp", "updated_at"), _time),
    "kind": lambda value: value if type(value) is str and value in _KINDS else None,
    "quantity": lambda value: value if type(value) is int and 0 < value < _LARGEST else None,
    "stock": lambda value: value if type(value) is int and 0 <= value < _LARGEST else None,
    "price": lambda value: float(value) if type(value) in (int, float) and 0 <= value < _LARGEST else None,
}


def ready_part(kind: Kind, record: Mapping[str, Any]) -> Part | None:
    if kind == "events" and record.get("user_id") is not None and ("item_id" in record or "sku" in record):
        schema = SCHEMAS[kind]
    elif kind in ("items", "stock") and "sku" in record and "item_id" not in record:
        kind, schema = "stock", SCHEMAS["stock"]
    else:
        return None
    values = {name: _FIELDS[name](record[name]) for name in schema if name in record and name in _FIELDS}
    if len(values) < len(record) or None in values.values():
        return None
    return Part(kind, pl.DataFrame([pl.Series(name, [value], schema[name]) for name, value in values.items()]), RECORDS)
