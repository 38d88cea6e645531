"""The latest word of Shopify's webhooks on each thing.

Of two records of one thing the later stays, so the table ends the same however often and in whatever order they come.

| Kind | Id | Parent | Body |
|---|---|---|---|
| product | product | its handle | the product, less its variants |
| variant | variant | product | the variant |
| inventory-item | inventory item | product | |
| tracked | inventory item | | whether its stock is counted |
| level | inventory item and location | inventory item | what is available there |
| location | location | | |
| order | order | | the order, less its customer and refunds |
| refund | refund | order | the refund |
| awaited | variant and order | variant | the order, which named the variant before its product did |
| deleted-product, deleted-order, redacted-order | product or order | | |
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from modiste.store.frames import among, rows_among, write_columns
from modiste.store.schema import shopify_records as table

Kind = Literal[
    "product",
    "variant",
    "inventory-item",
    "tracked",
    "level",
    "location",
    "order",
    "refund",
    "awaited",
    "deleted-product",
    "deleted-order",
    "redacted-order",
]

_BY_ID = select(table).where(among(table.c.id))
_BY_PARENT = select(table).where(among(table.c.parent))
_DROP = delete(table).where(table.c.kind == bindparam("kind"), table.c.id == bindparam("id"))


class Record(NamedTuple):
    kind: Kind
    id: str
    parent: str | None = None
    body: str = "null"
    updated_at: int = 0  # the thing's own time, which Shopify gives to the second
    triggered_at: int = 0  # the webhook's, which is finer
    user_id: str | None = None

    @property
    def version(self) -> tuple[int, int, str]:
        return self.updated_at, self.triggered_at, self.body


class Records:
    """The table, as one transaction sees it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def keep(self, records: Iterable[Record]) -> bool:
        """Store those that are later than what is stored, and say whether any was."""
        by_kind: dict[Kind, dict[str, Record]] = defaultdict(dict)
        for record in records:
            by_kind[record.kind][record.id] = record
        later: list[Record] = []
        for kind, given in by_kind.items():
            stored = self.by_id(kind, list(given))
            later += (new for new in given.values() if new.id not in stored or new.version > stored[new.id].version)
        if later:
            columns = dict(zip(Record._fields, zip(*later, strict=True), strict=True))
            write_columns(self._connection, table, columns, overwrite=True)
        return bool(later)

    def one(self, kind: Kind, id: str) -> Record | None:
        return self.by_id(kind, [id]).get(id)

    def by_id(self, kind: Kind, ids: Sequence[str]) -> dict[str, Record]:
        rows = rows_among(self._connection, _BY_ID.where(table.c.kind == kind), ids)
        return {row.id: Record(*row) for row in rows}

    def under(self, kind: Kind, parents: Sequence[str]) -> list[Record]:
        return sorted(Record(*row) for row in rows_among(self._connection, _BY_PARENT, parents) if row.kind == kind)

    def all(self, kind: Kind | None = None) -> list[Record]:
        query = select(table).where(table.c.kind == kind) if kind else select(table)
        return sorted(Record(*row) for row in self._connection.execute(query))

    def products_counted_by_location(self) -> Sequence[str]:
        """Those with a level that is later than its variant's total."""
        level, item = table.alias(), table.alias()
        later = (level.c.kind == "level") & (level.c.parent == item.c.id) & (level.c.updated_at > item.c.triggered_at)
        return self._connection.scalars(
            select(item.c.parent).where(item.c.kind == "inventory-item", later).distinct()
        ).all()

    def drop(self, records: Sequence[Record]) -> None:
        if records:
            self._connection.execute(_DROP, [{"kind": record.kind, "id": record.id} for record in records])

    def forget(self, user_ids: Sequence[str]) -> None:
        """Delete these shoppers' orders, with their refunds."""
        theirs = table.c.user_id.in_(user_ids)
        orders = self._connection.scalars(select(table.c.id).where(theirs)).all()
        self.drop(self.under("refund", orders))
        self._connection.execute(delete(table).where(theirs))
