"""Finding the item that an order line means."""

from collections import defaultdict
from functools import cached_property

from sqlalchemy import Connection, select

from modiste.store.schema import items, skus

OPTIONS_FOLLOW = " - "  # as in "Linen shirt - White / M"


class LineMatcher:
    """By an SKU that only one item has, then by name."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def find(self, code: str | None, name: str | None) -> str | None:
        coded = self._by_code.get(code or "", set())
        if len(coded) == 1:
            return next(iter(coded))
        named = self._named(name.casefold()) if name else set()
        found = named & coded if coded else named
        return next(iter(found)) if len(found) == 1 else None

    def _named(self, name: str) -> set[str]:
        title = name.strip()
        while title not in self._by_title:
            title, found, _ = title.rpartition(OPTIONS_FOLLOW)
            if not found:
                return set()
        colours = self._by_title[title]
        options = name[len(title) :].removeprefix(OPTIONS_FOLLOW)
        chosen = {item for item, colour in colours.items() if colour and f" / {colour} / " in f" / {options} / "}
        return chosen or set(colours)

    @cached_property
    def _by_code(self) -> dict[str, set[str]]:
        """SKUs, and the handles that a table of sales may give in their place."""
        by_code = defaultdict(set)
        with_skus = select(skus.c.sku, items.c.item_id).join(items, items.c.number == skus.c.item)
        for query in (with_skus, select(items.c.handle, items.c.item_id)):
            for code, item in self._connection.execute(query.where(items.c.listed, query.selected_columns[0] != "")):
                by_code[code].add(item)
        return by_code

    @cached_property
    def _by_title(self) -> dict[str, dict[str, str]]:
        by_title: dict[str, dict[str, str]] = defaultdict(dict)
        query = select(items.c.title, items.c.item_id, items.c.colour).where(items.c.listed, items.c.title != "")
        for title, item, colour in self._connection.execute(query):
            by_title[title.casefold()][item] = (colour or "").casefold()
        return by_title
