"""Events as files give them, to events as they are stored.

Texts are looked up once for each distinct value and the rest is numpy, which is quick for one event and for millions.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modiste.events import NO_TIME
from modiste.intake.coding import Coded, ShopperCodes, has_values
from modiste.intake.matching import Matcher, told_apart
from modiste.intake.report import ImportReport
from modiste.store.changes import Changes
from modiste.store.database import Write
from modiste.store.event_keys import EXPORTED_KEY, EventKeys, text_hashes
from modiste.store.events import MAX_QUANTITY, WITHDRAWN, add_events
from modiste.store.items import name_unlisted, titles_of
from modiste.store.numbering import Numbering
from modiste.tables import EventKind

ROWS_AT_ONCE = 1_000_000  # the more, the fewer times that one id is looked up
KIND_NUMBERS = {None: int(EventKind.PURCHASE)} | {kind.name.lower(): int(kind) for kind in EventKind}


class EventImporter:
    def __init__(self, write: Write, items: Numbering, report: ImportReport) -> None:
        self._write, self._items, self._report = write, items, report
        self._shoppers = ShopperCodes(write.connection)
        self._unlisted: set[str] = set()
        self._erased = 0

    def apply(self, frames: Iterator[pl.DataFrame], _source: str) -> Iterator[Changes]:
        keys, matcher = EventKeys(), Matcher(self._write.connection)
        yield add_events(self._write, (self._stored(rows, keys, matcher) for rows in _gathered(frames)))

    def note_leftovers(self) -> None:
        report = self._report
        report.note_examples(
            f"Items that {report.unknown_item_events:,} events name and the catalog lacks",
            sorted(self._unlisted),
            "The events are kept. Import the products to match them.",
        )
        if self._erased:
            report.notes.append(f"Events of erased shoppers, left out: {self._erased:,}.")

    def _stored(self, rows: pl.DataFrame, keys: EventKeys, matcher: Matcher) -> pl.DataFrame:
        rows, users = self._without_erased(rows)
        if rows.is_empty():
            return rows
        named, kinds = Coded.of(rows, "item_id", "sku", "item_name"), Coded.of(rows, "kind")
        kind, orders = kinds.spread([KIND_NUMBERS[name] for name in kinds.values]), Coded.of(rows, "order_id").hashes()
        quantity = np.clip(_numbers(rows, "quantity", 1), 1, MAX_QUANTITY)
        cancelled = _numbers(rows, "cancelled", 0).astype(bool)
        key = keys.of(
            self._shoppers.hashes[users],
            named.hashes(),
            kind,
            _numbers(rows, "timestamp", NO_TIME),
            _numbers(rows, "position", NO_TIME),
            orders,
            np.where(orders == 0, quantity, 0),  # an order's line is the same line when its quantity is edited
        )
        stored: dict[str, Any] = {
            name: rows[name].to_physical()
            for name in ("timestamp", "position", "event_id", "order_id", "answer_id")
            if has_values(rows, name)
        }
        if "event_id" in stored:
            key, stored["event_id"] = _by_id(key, stored["event_id"])
        stored |= {
            "shopper": self._shoppers.numbers(users),
            "key": key,
            "item": self._items_of(rows, named, ~cancelled, matcher).astype(np.int32),
            "kind": kind.astype(np.int8),
            "quantity": np.where(cancelled, WITHDRAWN, quantity).astype(np.int32),
        }
        return pl.DataFrame(stored)

    def _without_erased(self, rows: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.integer]]:
        """Without what erased shoppers did before they were erased. Also the code of each row's shopper."""
        users = self._shoppers.codes(rows)
        since = self._shoppers.erased_at[users]
        if (since == NO_TIME).all():
            return rows, users
        kept = (since == NO_TIME) | (_numbers(rows, "timestamp", NO_TIME) > since)
        self._erased += int((~kept).sum())
        return rows.filter(kept), users[kept]

    def _items_of(
        self, rows: pl.DataFrame, named: Coded, counted: NDArray[np.bool_], matcher: Matcher
    ) -> NDArray[np.int64]:
        """Each event's item. One that the catalog lacks gets an unlisted item, by the name that the event gives."""
        ids, skus, titles = Coded.of(rows, "item_id"), Coded.of(rows, "sku"), Coded.of(rows, "item_name")
        listed = matcher.listed(ids.values)
        numbers = ids.spread([listed.get(item_id, -1) for item_id in ids.values])
        strays = np.flatnonzero(numbers < 0)
        if not len(strays):
            return numbers
        codes = named.codes[strays].astype(np.int64) * len(skus.values) + skus.codes[strays]
        _, firsts, line_of = np.unique(codes * len(titles.values) + titles.codes[strays], True, True)
        lines = [[column.values[column.codes[row]] for column in (named, skus, titles)] for row in strays[firsts]]
        matcher.look_up(code for name, sku, _ in lines for code in (name, sku))
        found = [matcher.find(sku, None) or matcher.find(name, title) for name, sku, title in lines]
        unknown = sorted((place for place, item in enumerate(found) if item is None), key=firsts.__getitem__)
        titled = titles_of(self._write.connection, [lines[place][0] for place in unknown if lines[place][2]])
        for place in unknown:
            name, sku, title = lines[place]
            # Products may share a SKU, so lines that give it different names are kept apart.
            is_shared = title and name == sku and titled.setdefault(name, title) != title
            found[place] = told_apart(name, title) if is_shared else name
        of_lines = self._items.numbers(found)
        numbers[strays] = np.array(of_lines)[line_of]

        counts = np.bincount(line_of[counted[strays]], minlength=len(lines))
        self._report.unknown_item_events += int(counts[unknown].sum())
        self._unlisted.update(lines[place][0] for place in unknown if counts[place])
        name_unlisted(self._write, {of_lines[place]: lines[place][2] for place in unknown if lines[place][2]})
        return numbers


def _by_id(keys: NDArray[np.int64], ids: pl.Series) -> tuple[NDArray[np.int64], pl.Series]:
    """The keys once ids have had their say, and the ids without those that only carry an exported key."""
    texts = ids.to_list()
    keys = np.where(ids.is_null().to_numpy(), keys, text_hashes(texts))
    if not any(text and text.startswith(EXPORTED_KEY) for text in texts):
        return keys, ids
    exported = ids.str.extract(rf"^{EXPORTED_KEY}(-?\d+)$").cast(pl.Int64, strict=False)
    return exported.fill_null(pl.Series(keys)).to_numpy(), ids.set(exported.is_not_null(), None)


def _numbers(rows: pl.DataFrame, name: str, default: int) -> NDArray[np.int64]:
    if not has_values(rows, name):
        return np.full(len(rows), default, np.int64)
    column = rows[name].cast(pl.Int64)
    return (column.fill_null(default) if column.has_nulls() else column).to_numpy()


def _gathered(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    for rows in frames:
        held.append(rows)
        if sum(map(len, held)) >= ROWS_AT_ONCE:
            yield pl.concat(held, how="diagonal")
            held = []
    if held:
        yield pl.concat(held, how="diagonal")
