"""Applying parts to the store, inside one write."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

import polars as pl
from sqlalchemy import select

from modiste.errors import BadFileError
from modiste.intake.matching import LineMatcher
from modiste.intake.report import ImportReport
from modiste.store import schema
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.event_keys import EventKeys
from modiste.store.events import ANONYMOUS, add_events, move_events
from modiste.store.frames import read_where
from modiste.store.items import item_numbering, listed_among, mark_departed, merge_items, set_fields
from modiste.store.keyed import merge_rows
from modiste.store.shoppers import Shoppers
from modiste.store.stock import clear_prices, merge_stock, sell_out_others
from modiste.tables import EVENTS, OUTFITS, TURNS, EventKind, Part, completed, now

KIND_NUMBERS = {kind.name.lower(): int(kind) for kind in EventKind}


class Importer:
    def __init__(self, write: Write, report: ImportReport) -> None:
        self._write, self._report, self._now = write, report, now()
        self._items = item_numbering(write)
        self._shoppers = Shoppers(write.connection)
        self._matcher = LineMatcher(write.connection)
        self._items_fed: set[int] = set()
        self._skus_fed: set[int] = set()
        self._repriced: set[int] = set()  # items with a new price, and no word yet on their sizes' prices
        self._unlisted: set[str] = set()
        self._unmatched_stock: list[str] = []
        self._erased_events = 0

    def apply(self, parts: Iterable[Part], *, replace: bool = False) -> None:
        """With `replace`, items and SKUs that the parts leave out are taken off sale."""
        appliers = {
            "items": self._apply_items,
            "stock": self._apply_stock,
            "vectors": self._apply_vectors,
            "outfits": self._apply_outfits,
            "turns": self._apply_turns,
            "events": self._apply_events,
        }
        changes = self._report.changes
        for (kind, source), run in groupby(parts, lambda part: (part.kind, part.source)):
            changes[kind] += sum(appliers[kind]((part.rows for part in run), source), Changes())
        clear_prices(self._write, sorted(self._repriced))
        if replace and self._items_fed:
            changes["items"] += mark_departed(self._write, self._items_fed)
        if replace and self._skus_fed:
            changes["stock"] += sell_out_others(self._write, self._skus_fed, self._now)
        if changes["items"] or changes["stock"].added:
            self._match_earlier_lines()
        self._note_leftovers()

    def _apply_items(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        for rows in frames:
            numbers = self._items.numbers(rows["item_id"])
            changes, repriced = merge_items(self._write, rows, numbers)
            self._items_fed.update(numbers.to_list())
            self._repriced.update(repriced)
            yield changes

    def _apply_stock(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        for rows in frames:
            ids = rows.get_column("item_id", default=pl.Series([None] * len(rows), dtype=pl.String))
            if ids.has_nulls():
                # Not the shared matcher, which would miss the SKUs that later parts bring.
                matcher, codes = LineMatcher(self._write.connection), rows["sku"]
                ids = ids.fill_null(pl.Series([matcher.find(code, None) for code in codes], dtype=pl.String))
                self._unmatched_stock += codes.filter(ids.is_null()).to_list()
            rows = rows.drop("item_id", strict=False).with_columns(item=self._items.numbers(ids)).drop_nulls("item")
            rows = rows.with_columns(pl.col(pl.Datetime).dt.epoch("us"))
            changes, skus = merge_stock(self._write, rows, self._now)
            self._skus_fed |= skus
            if "price" in rows.columns:
                self._repriced.difference_update(rows["item"].to_list())
            yield changes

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
            numbers = self._items.numbers(rows["item_id"])
            if changes := merge_rows(connection, table, rows.select("vector", item=numbers)):
                set_fields(self._write, numbers.to_list())
            yield changes

    def _apply_outfits(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        given = pl.concat(frames, how="diagonal")
        rows = completed(given, OUTFITS)
        rows = rows.with_columns(item=self._items.numbers(rows["item_id"]))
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

    def _apply_events(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        keys = EventKeys()
        for given in frames:
            rows = self._not_erased(completed(given, EVENTS))
            rows = rows.with_columns(
                pl.col("kind").replace_strict(KIND_NUMBERS, default=int(EventKind.PURCHASE), return_dtype=pl.Int64),
                pl.col("quantity").fill_null(1),
                pl.col("cancelled").fill_null(False),
                named=pl.coalesce("item_id", "sku", "item_name"),
                shopper=self._shoppers.numbers(rows["user_id"]).fill_null(ANONYMOUS),
            )
            rows = rows.with_columns(keys.of(rows), item=self._items_of(rows))
            yield add_events(self._write, rows)

    def _not_erased(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without what erased shoppers did before they were erased, and with ids and times as they are stored."""
        rows = rows.with_columns(pl.col("timestamp").dt.epoch("us"), self._shoppers.stored_ids(rows["user_id"]))
        erased_at = self._shoppers.erased_at(rows["user_id"])
        kept = rows.filter(erased_at.is_null() | (rows["timestamp"] > erased_at))
        self._erased_events += len(rows) - len(kept)
        return kept

    def _items_of(self, rows: pl.DataFrame) -> pl.Series:
        """Each event's item. One that the catalog lacks gets an unlisted item, by the name that the event gives."""
        lines = rows.select("item_id", "named", "item_name").unique()
        listed = listed_among(self._write.connection, lines["item_id"].drop_nulls().unique().to_list())
        strays = lines.filter(~pl.col("item_id").is_in(listed).fill_null(False))
        found = [self._matcher.find(code, name) for code, name in strays.select("named", "item_name").iter_rows()]
        strays = strays.with_columns(found=pl.Series(found, dtype=pl.String), stray=True)
        rows = rows.join(strays, on=lines.columns, how="left", nulls_equal=True, maintain_order="left")
        numbers = self._items.numbers(rows["found"].fill_null(rows["named"]))

        unmatched = rows.with_columns(item=numbers).filter("stray", ~pl.col("cancelled"), pl.col("found").is_null())
        self._report.unknown_item_events += len(unmatched)
        self._unlisted.update(unmatched["named"].unique().to_list())
        titles = dict(unmatched.select("item", "item_name").drop_nulls().unique("item").iter_rows())
        untitled = select(schema.items.c.number).where(schema.items.c.title.is_(None), ~schema.items.c.listed)
        for item in read_where(self._write.connection, untitled, schema.items.c.number, list(titles))["number"]:
            set_fields(self._write, [item], title=titles[item])
        return numbers

    def _match_earlier_lines(self) -> None:
        """Orders may have come before their products."""
        items, matcher = schema.items.c, LineMatcher(self._write.connection)
        unlisted = select(items.number, items.item_id, items.title).where(~items.listed, ~items.departed)
        rows = self._write.connection.execute(unlisted).all()
        found = {number: item for number, code, name in rows if (item := matcher.find(code, name))}
        numbers = self._items.numbers(pl.Series(list(found.values()), dtype=pl.String))
        move_events(self._write, dict(zip(found, numbers, strict=True)))
        set_fields(self._write, list(found), departed=True)

    def _note_leftovers(self) -> None:
        report = self._report
        report.note_examples("Stock rows whose SKU names no single item", self._unmatched_stock, "Give their item_id.")
        report.note_examples(
            f"Items that {report.unknown_item_events:,} events name and the catalog lacks",
            sorted(self._unlisted),
            "The events are kept. Import the products to match them.",
        )
        if self._erased_events:
            report.notes.append(f"Events of erased shoppers, left out: {self._erased_events:,}.")
