"""Finding the item that a row means, when it gives a SKU, a handle or a name in place of the id."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection, select

from modiste.formats.cells import MAX_ID
from modiste.store.frames import among, rows_among
from modiste.store.schema import items, skus

OPTIONS_FOLLOW = " - "  # as in "Linen shirt - White / M"

_CANDIDATE = (items.c.item_id, items.c.colour, items.c.listed, items.c.departed)
_LISTED = select(items.c.item_id, items.c.number).where(items.c.listed, among(items.c.item_id))
_BY_SKU = select(skus.c.sku, *_CANDIDATE).join(items, items.c.number == skus.c.item).where(among(skus.c.sku))
_BY_HANDLE = select(items.c.handle, *_CANDIDATE).where(among(items.c.handle))


class Candidate(NamedTuple):
    item_id: str
    colour: str | None
    listed: bool
    departed: bool


class Matcher:
    """Remembers what it has read, so make a new one after items or SKUs are written."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._listed: dict[str, int] = {}
        self._looked_up: set[str | None] = {None}
        self._by_sku: dict[str | None, set[Candidate]] = defaultdict(set)
        self._by_handle: dict[str | None, set[Candidate]] = defaultdict(set)

    def listed(self, ids: Iterable[str | None]) -> dict[str, int]:
        """The numbers of the catalog's items, for these ids at least."""
        self._listed.update(rows_among(self._connection, _LISTED, [i for i in ids if i and i not in self._listed]))
        return self._listed

    def look_up(self, codes: Iterable[str | None]) -> None:
        """Read these SKUs and handles in bulk. The methods below know no others."""
        new = list(set(codes) - self._looked_up)
        self._looked_up.update(new)
        for query, found in ((_BY_SKU, self._by_sku), (_BY_HANDLE, self._by_handle)):
            for code, *candidate in rows_among(self._connection, query, new):
                found[code].add(Candidate(*candidate))

    def with_sku(self, sku: str | None) -> set[str]:
        return _current(self._by_sku.get(sku, ()))

    def with_handle(self, handle: str | None, colour: str | None = None) -> set[str]:
        if not (found := self._by_handle.get(handle)):
            return set()
        return _current(item for item in found if colour is None or (item.colour or "").casefold() == colour.casefold())

    def find(self, code: str | None, name: str | None) -> str | None:
        """By a SKU or handle that only one item has, then by name."""
        found = self.with_sku(code) or self.with_handle(code)
        if len(found) != 1 and name:
            named = self._named(name.casefold().strip())
            found = {item.item_id for item in named} & found if found else _current(named)
        return next(iter(found)) if len(found) == 1 else None

    def _named(self, name: str) -> list[Candidate]:
        title = name
        while title not in self._by_title:
            title, found, _ = title.rpartition(OPTIONS_FOLLOW)
            if not found:
                return []
        colours = self._by_title[title]
        options = f" / {name[len(title) :].removeprefix(OPTIONS_FOLLOW)} / "
        return [item for item in colours if item.colour and f" / {item.colour.casefold()} / " in options] or colours

    @cached_property
    def _by_title(self) -> dict[str, list[Candidate]]:
        by_title = defaultdict(list)
        query = select(items.c.title, *_CANDIDATE).where(items.c.listed, items.c.title != "")
        for title, *candidate in self._connection.execute(query):
            by_title[title.casefold()].append(Candidate(*candidate))
        return by_title


def told_apart(sku: str, name: str) -> str:
    """An id for an unknown item whose SKU another unknown item has."""
    return f"{sku} ({name})"[:MAX_ID]


def sku_in(item_id: str, name: str | None) -> str:
    """The reverse of `told_apart`. Any other id stays as it is."""
    return item_id.removesuffix(f" ({name})")


def _current(candidates: Iterable[Candidate]) -> set[str]:
    """A product that was renamed leaves its SKUs on a departed item too. The one in the feed is meant."""
    standing = {item.item_id: (item.listed, not item.departed) for item in candidates}
    best = max(standing.values(), default=None)
    return {item_id for item_id, rank in standing.items() if rank == best}
