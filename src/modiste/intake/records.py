"""Events and items that a program sends as they happen."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from modiste.errors import BadValueError
from modiste.formats import read_records
from modiste.intake.importer import Importer
from modiste.intake.report import ImportReport
from modiste.store.database import Database
from modiste.tables import TIME, Kind, Part, now

Records = Mapping[str, Any] | Iterable[Mapping[str, Any]]


def import_records(database: Database, kind: Kind, records: Records) -> ImportReport:
    if isinstance(records, str) or not isinstance(records, Iterable):
        raise BadValueError(kind, "give a dict, or a list of dicts.")
    given = [records] if isinstance(records, Mapping) else list(records)
    parts = read_records(kind, given)
    report = ImportReport()
    with database.writing() as write:
        Importer(write, report).apply(_timed(part) if part.kind == "events" else part for part in parts)
        if not report.changed:
            write.connection.rollback()
    return report


def _timed(part: Part) -> Part:
    """An event that has no time or position is happening now."""
    rows, time = part.rows, now()
    if "timestamp" in rows.columns and not rows["timestamp"].has_nulls():
        return part
    times, positions = (
        rows[name].to_physical().to_list() if name in rows.columns else [None] * len(rows)
        for name in ("timestamp", "position")
    )
    times = [time if given is None and place is None else given for given, place in zip(times, positions, strict=True)]
    others = (column for column in rows if column.name != "timestamp")
    return replace(part, rows=pl.DataFrame([*others, pl.Series("timestamp", times, pl.Int64).cast(TIME)]))
