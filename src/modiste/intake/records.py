"""Events and items that a program sends as they happen."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from modiste.formats import read_records
from modiste.intake.importer import Importer
from modiste.intake.report import ImportReport
from modiste.store.database import Database
from modiste.tables import EVENTS, TIME, Kind, Part, completed, now

Records = Mapping[str, Any] | Iterable[Mapping[str, Any]]


def import_records(database: Database, kind: Kind, records: Records) -> ImportReport:
    parts = read_records(kind, [records] if isinstance(records, Mapping) else records)
    report = ImportReport()
    with database.writing() as write:
        Importer(write, report).apply(_timed(part) if part.kind == "events" else part for part in parts)
        if not report.changed:
            write.connection.rollback()
    return report


def _timed(part: Part) -> Part:
    """An event that has no time or position is happening now."""
    untimed = pl.when(pl.col("position").is_null()).then(pl.lit(now()).cast(TIME))
    return replace(part, rows=completed(part.rows, EVENTS).with_columns(pl.col("timestamp").fill_null(untimed)))
