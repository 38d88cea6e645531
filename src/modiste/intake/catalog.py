"""Applying items and stock, whose rows may name an item by its id, its handle or a SKU."""

from collections.abc import Iterator, Sequence, Set

import polars as pl

from modiste.intake.matching import Matcher, sku_in
from modiste.intake.report import ImportReport
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.items import mark_departed, merge_items, read_unlisted, set_fields
from modiste.store.numbering import Numbering
from modiste.store.renaming import hand_over
from modiste.store.stock import Row, StockMerge, clear_prices, keep_prices
from modiste.tables import RECORDS, now

NAMING = {"handle", "title", "colour"}  # the fields that order lines are matched by


class CatalogImporter:
    def __init__(
        self, write: Write, items: Numbering, report: ImportReport, *, replace: bool, departed: Set[str]
    ) -> None:
        self._write, self._items, self._report = write, items, report
        self._replace, self._departed = replace, departed
        self._stock = StockMerge(write, now())
        self._items_fed: set[int] = set()
        # Items with a new price and no word yet on their sizes' prices: the source that said so, and the old price.
        self._repriced: dict[int, tuple[str, float | None]] = {}
        self._meant: dict[tuple[str, str | None], set[str]] = {}  # what each handle of a source stood for
        self._renamed = False
        self._unmatched: list[str] = []

    def apply_items(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        for rows in (rows for given in frames for rows in self._by_id(given, source) if len(rows)):
            ids = rows["item_id"].to_list()
            numbers = self._items.numbers(ids)
            # Word of a price or of stock does not put an item that left the feed back on sale.
            in_feed = self._replace or bool(set(rows.columns) - {"item_id", "handle", "price"})
            departed = [item_id in self._departed for item_id in ids] if in_feed else None
            # A nightly file repeats prices that its stock file refines. A program that sends a price means it.
            changes, old_prices = merge_items(self._write, rows, numbers, departed, restate_prices=source == RECORDS)
            self._items_fed.update(numbers)
            self._repriced |= {item: (source, price) for item, price in old_prices.items()}
            self._renamed |= bool(changes.added or (changes.changed and NAMING.intersection(rows.columns)))
            yield changes

    def apply_stock(self, frames: Iterator[pl.DataFrame], source: str) -> Iterator[Changes]:
        for given in frames:
            rows = self._stock_by_id(pl.DataFrame([column.to_physical() for column in given]).to_dicts(), source)
            for row, number in zip(rows, self._items.numbers([row.pop("item_id") for row in rows]), strict=True):
                row["item"] = number
            old_prices = {}
            if "price" in given.columns:
                # The item's new price only sums up these rows, so the sizes that they leave out keep the old one.
                spoken = {row["item"]: self._repriced.pop(row["item"]) for row in rows if row["item"] in self._repriced}
                old_prices = {item: old for item, (by, old) in spoken.items() if by == source}
                keep_prices(self._write, old_prices)
            yield self._stock.apply(rows)
            for item in old_prices.keys() - self._stock.current if source == RECORDS else ():
                set_fields(self._write, [item], price=old_prices[item])  # all that was said of it came too late

    def finish(self, skipped: Set[str]) -> None:
        """`skipped` has the ids, handles and SKUs of the bad rows, which were in the feed and so stay as they were."""
        write, changes = self._write, self._report.changes
        changes["stock"] += clear_prices(write, sorted(self._repriced))
        if self._replace:
            self._retire_the_rest(skipped)
        if self._renamed or self._stock.has_new_codes:
            self._match_earlier_rows()
        self._report.note_examples("Stock rows whose SKU names no single item", self._unmatched, "Give their item_id.")
        if self._stock.stale:
            self._report.notes.append(f"Stock rows older than what the shop holds, left out: {self._stock.stale:,}.")

    def _retire_the_rest(self, skipped: Set[str]) -> None:
        matcher, changes = Matcher(self._write.connection), self._report.changes
        matcher.look_up(skipped)
        by_handle = [item for name in skipped for item in matcher.with_handle(name)]
        whole = set(matcher.listed([*skipped, *by_handle]).values())
        by_sku = matcher.listed(item for name in skipped for item in matcher.with_sku(name)).values()
        if self._items_fed:
            changes["items"] += mark_departed(self._write, {*self._items_fed, *whole, *by_sku})
        if self._stock.named:
            changes["stock"] += self._stock.sell_out_others(whole, skipped)

    def _by_id(self, rows: pl.DataFrame, source: str) -> Sequence[pl.DataFrame]:
        """The rows with each handle replaced by the items under it, and then those that a known SKU names."""
        matcher, ids = Matcher(self._write.connection), rows["item_id"].to_list()
        ids_are_skus, rows = "sku" in rows.columns, rows.drop("sku") if "sku" in rows.columns else rows
        listed = matcher.listed(ids)
        matcher.look_up(name for name in ids if name not in listed)
        colours = [colour or "" for colour in rows["colour"]] if "colour" in rows.columns else [None] * len(ids)
        handles = rows["handle"].to_list() if "handle" in rows.columns else ids  # beside a handle, an id is an id
        whole: list[tuple[int, str]] = []
        by_sku: list[tuple[int, str]] = []
        for place, (name, colour) in enumerate(zip(ids, colours, strict=True)):
            if ids_are_skus and (owners := matcher.with_sku(name) - {name}):
                by_sku += [(place, owner) for owner in owners if len(owners) == 1]
            elif handles[place] == name and (owners := matcher.with_handle(name, colour)):
                whole += [(place, owner) for owner in sorted(owners)]
                self._meant.setdefault((source, name), set()).update(owners)
            else:
                whole.append((place, name))
        if whole == list(enumerate(ids)):
            return [rows]
        one_size = rows.drop("price", strict=False)  # a SKU's price is not its item's
        return [
            frame[[place for place, _ in pairs]].with_columns(item_id=pl.Series([item for _, item in pairs]))
            for frame, pairs in ((rows, whole), (one_size, by_sku))
            if pairs
        ]

    def _stock_by_id(self, rows: list[Row], source: str) -> list[Row]:
        matcher, found = Matcher(self._write.connection), []
        listed = matcher.listed({row.get("item_id") for row in rows})
        strays = (row for row in rows if row.get("item_id") not in listed)
        matcher.look_up(row.get(name) for row in strays for name in ("item_id", "sku"))
        for row in rows:
            name, sku = row.get("item_id"), row.get("sku")
            if name in listed:
                owners = {name}
            elif owners := self._meant.get((source, name)) or matcher.with_handle(name):
                owners = owners & matcher.with_sku(sku) or owners
            elif name is None or (sku in (None, name) and matcher.with_sku(name)):
                sku = sku or name
                owners = matcher.with_sku(sku)
            else:
                owners = {name}
            if sku is not None and len(owners) != 1:
                self._unmatched.append(sku)
            else:
                found += [row | {"item_id": owner, "sku": sku} for owner in sorted(owners)]
        return found

    def _match_earlier_rows(self) -> None:
        """Orders and outfits may have come before their products."""
        matcher, unlisted = Matcher(self._write.connection), read_unlisted(self._write.connection)
        matcher.look_up(sku_in(item_id, name) for _, item_id, name in unlisted)
        matches = ((number, own, matcher.find(sku_in(own, name), name)) for number, own, name in unlisted)
        found = {number: item for number, own, item in matches if item not in (None, own)}
        if moves := dict(zip(found, self._items.numbers(list(found.values())), strict=True)):
            hand_over(self._write, moves)
