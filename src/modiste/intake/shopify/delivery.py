"""One webhook, while it is applied."""

from collections.abc import Iterable, Set
from datetime import datetime

import polars as pl

from modiste.formats.shopify_rows import WEBHOOK
from modiste.intake.importer import Importer
from modiste.intake.report import ImportReport
from modiste.store.database import Write
from modiste.store.shopify import Kind as RecordKind
from modiste.store.shopify import Record, Records
from modiste.store.times import time_of
from modiste.tables import Kind, Part, now


class Delivery:
    def __init__(self, write: Write, triggered_at: datetime | None) -> None:
        self.write, self.records = write, Records(write.connection)
        self._triggered_at = triggered_at

    def record(
        self, kind: RecordKind, id: str, parent: str | None, body: str = "null", updated_at: datetime | None = None
    ) -> Record:
        """Where the payload or the headers give no time, the other's stands in."""
        own, triggered = (
            time_of(moment) if moment else now()
            for moment in (updated_at or self._triggered_at, self._triggered_at or updated_at)
        )
        return Record(kind, id, parent, body, own, triggered)

    def apply(self, frames: Iterable[tuple[Kind, pl.DataFrame]], departed: Set[str] = frozenset()) -> None:
        parts = (Part(kind, rows, WEBHOOK) for kind, rows in frames)
        Importer(self.write, ImportReport()).apply(parts, departed=departed)
