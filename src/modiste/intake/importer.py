"""Applying parts to the store, inside one write."""

import json
from collections.abc import Iterable, Iterator, Set
from itertools import groupby

import polars as pl
from sqlalchemy import select

from modiste.errors import BadFileError
from modiste.intake.catalog import CatalogImporter
from modiste.intake.events import EventImporter
from modiste.intake.matching import Matcher
from modiste.intake.report import ImportReport
from modiste.store import schema
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.items import item_numbering, set_fields
from modiste.store.keyed import merge_rows
from modiste.tables import OUTFITS, TURNS, Part, completed


class Importer:
    def __init__(self, write: Write, report: ImportReport) -> None:
        self._write, self._report = write, report
        self._items = item_numbering(write)

    def apply(
        self,
        parts: Iterable[Part],
        *,
        replace: bool = False,
        departed: Set[str] = frozenset(),
        skipped: Set[str] = frozenset(),
    ) -> None:
        """With `replace`, items and SKUs that the parts leave out are taken off sale, as `departed` items are."""
        catalog = CatalogImporter(self._write, self._items, self._report, replace=replace, departed=departed)
        events = EventImporter(self._write, self._items, self._report)
        appliers = {
            "items": catalog.apply_items,
            "stock": catalog.apply_stock,
            "vectors": self._apply_vectors,
            "outfits": self._apply_outfits,
            "turns": self._apply_turns,
            "events": events.apply,
        }
        finished = False
        for (kind, source), run in groupby(parts, lambda part: (part.kind, part.source)):
            if kind not in ("items", "stock") and not finished:
                catalog.finish(skipped)  # first, so that the rest is matched against the catalog as it will stand
                finished = True
            self._report.changes[kind] += sum(appliers[kind]((part.rows for part in run), source), Changes())
        if not finished:
            catalog.finish(skipped)
        events.note_leftovers()

    def _numbers(self, names: pl.Series) -> pl.Series:
        """The item that each id, handle or SKU names."""
        matcher, given = Matcher(self._write.connection), names.to_list()
        listed = matcher.listed(set(given))
        matcher.look_up(name for name in given if name not in listed)
        return pl.Series(self._items.numbers([matcher.find(name, None) or name for name in given]), dtype=pl.Int64)

    def _apply_vectors(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        table, connection = schema.item_vectors, self._write.connection
        for rows in frames:
            other = connection.scalar(select(table.c.vector).limit(1))
            sizes = {*rows["vector"].bin.size().unique(), *([len(other)] if other else [])}
            if len(sizes) > 1:
                widths = " and ".join(str(size // 4) for size in sorted(sizes))
                raise BadFileError(
                    source, f"a shop's vectors must have one length, not {widths}. Import into a new shop."
                )
            numbers = self._numbers(rows["item_id"])
            if changes := merge_rows(connection, table, rows.select("vector", item=numbers)):
                set_fields(self._write, numbers.to_list())
            yield changes

    def _apply_outfits(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        given = pl.concat(frames, how="diagonal")
        rows = completed(given, OUTFITS)
        rows = rows.with_columns(item=self._numbers(rows["item_id"]))
        outfits = rows.group_by("outfit_id").agg(
            pieces=pl.format("[{}]", pl.col("item").unique().sort().cast(pl.String).str.join(",")),
            description=pl.col("description").drop_nulls().first(),
            rejected=pl.col("rejected").any(),
        )
        unsaid = [] if "description" in given.columns else ["description"]
        yield merge_rows(self._write.connection, schema.outfits, outfits.drop(unsaid))

    def _apply_turns(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        rows = completed(pl.concat(frames, how="diagonal"), TURNS).sort("turn", maintain_order=True)
        talks = rows.group_by("conversation_id").agg(turns=pl.struct("speaker", "text", "shown", "tags"))
        encoded = pl.Series(
            [json.dumps(turns, ensure_ascii=False) for turns in talks["turns"].to_list()], dtype=pl.String
        )
        yield merge_rows(self._write.connection, schema.conversations, talks.with_columns(turns=encoded))
