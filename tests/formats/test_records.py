from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pytest

from modiste.errors import ModisteError
from modiste.formats import read_records
from modiste.tables import EventKind


def test_events_take_python_values():
    moment = datetime(2024, 3, 1, 0, 30, tzinfo=timezone(timedelta(hours=2)))
    (part,) = read_records(
        "events",
        [
            {"user_id": np.int64(7), "item_id": "007", "kind": EventKind.CART, "timestamp": moment},
            {"user_id": "u", "item_id": 7},
        ],
    )
    assert part.rows.rows() == [("7", "007", "cart", datetime(2024, 2, 29, 22, 30, tzinfo=UTC)), ("u", "7", None, None)]


def test_a_missing_key_is_left_out_and_none_clears():
    records = [
        {"item_id": "a", "price": Decimal("1.234")},
        {"item_id": "b", "title": None, "attributes": {"fit": ["slim", "long"]}},
        {"item_id": "c", "price": 2},
    ]
    assert [part.rows.to_dicts() for part in read_records("items", records)] == [
        [{"item_id": "a", "price": 1.234}, {"item_id": "c", "price": 2}],
        [{"item_id": "b", "title": None, "fit": "slim|long"}],
    ]


def test_changes_to_one_item_keep_their_order():
    records = [{"item_id": "b", "price": 9}, {"item_id": "a", "price": 1, "hidden": True}, {"item_id": "a", "price": 2}]
    rows = [row for part in read_records("items", records) for row in part.rows.to_dicts()]
    assert [row["price"] for row in rows if row["item_id"] == "a"] == [1, 2]


def test_no_records_give_no_parts():
    assert read_records("events", []) == []


@pytest.mark.parametrize(
    ("kind", "records", "message"),
    [
        ("items", [{"item_id": "a", "price": 1}, {"item_id": "b", "price": float("nan")}], "row 2: price 'NaN'"),
        ("items", [{}], "row 1: has no id"),
        ("items", ["a"], "as a dict"),
        ("events", [{"user_id": "u"}], "item_id"),
        ("events", [{"user_id": "u", "item_id": ["a", "b"]}], "is a list"),
        ("events", [{"user_id": "u", "item_id": "a", "timestmap": 1}], "timestmap"),
    ],
)
def test_bad_records(kind, records, message):
    with pytest.raises(ModisteError, match=message):
        read_records(kind, records)


def test_nan_is_never_an_id():
    (part,) = read_records("events", [{"user_id": float("nan"), "order_id": 1.0, "item_id": "a"}])
    assert part.rows.rows() == [(None, "a", "1")]
