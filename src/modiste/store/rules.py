"""The merchandiser's rules, and the shop's settings."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import polars as pl
from sqlalchemy import Connection, delete, or_, select, update

from modiste.checked import Checked
from modiste.store.database import Write
from modiste.store.frames import write_frame
from modiste.store.schema import items, rules, state

RuleKind = Literal["pin", "boost", "block", "block-pair"]

NO_ITEM = -1


class Rule(Checked):
    kind: RuleKind
    item_id: str
    other_id: str | None = None  # the second of a pair
    amount: float | None = None  # a pin's place or a boost's factor


def put_rule(write: Write, kind: RuleKind, item: int, other: int = NO_ITEM, amount: float | None = None) -> None:
    if other != NO_ITEM:
        item, other = sorted((item, other))
    row = pl.DataFrame({"kind": [kind], "item": [item], "other": [other], "amount": [amount]})
    write_frame(write.connection, rules, row, overwrite=True)


def remove_rules(write: Write, numbers: Sequence[int]) -> int:
    about = or_(rules.c.item.in_(numbers), rules.c.other.in_(numbers))
    return write.connection.execute(delete(rules).where(about)).rowcount


def read_rules(connection: Connection) -> list[Rule]:
    others = items.alias()
    named = rules.join(items, items.c.number == rules.c.item).outerjoin(others, others.c.number == rules.c.other)
    query = select(rules.c.kind, items.c.item_id, others.c.item_id.label("other_id"), rules.c.amount).select_from(named)
    return [Rule(**row) for row in connection.execute(query.order_by(*query.selected_columns)).mappings()]


def read_settings(connection: Connection) -> dict[str, Any]:
    return dict(json.loads(connection.execute(select(state.c.settings)).scalar_one()))


def put_settings(write: Write, settings: Mapping[str, Any]) -> None:
    """None takes a setting back to its default."""
    merged = {
        name: value for name, value in (read_settings(write.connection) | dict(settings)).items() if value is not None
    }
    write.connection.execute(update(state).values(settings=json.dumps(merged)))
