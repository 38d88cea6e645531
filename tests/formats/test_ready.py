from datetime import UTC, datetime

import pytest
from polars.testing import assert_frame_equal

from modiste.formats import read_records, reading
from modiste.formats.ready import ready_part

EVENT = {"user_id": "ann@example.com", "item_id": "007"}


@pytest.mark.parametrize(
    ("kind", "record"),
    [
        ("events", EVENT),
        ("events", EVENT | {"kind": "view", "event_id": "e-1", "timestamp": "2024-03-01T00:30:00.5+02:00"}),
        ("events", EVENT | {"quantity": 2, "order_id": "1", "timestamp": datetime(2024, 3, 1, tzinfo=UTC)}),
        ("items", {"sku": "A-1", "stock": 0}),
        ("items", {"price": 1.234, "sku": "A-1", "size": "M", "updated_at": "2024-03-01T10:00:00Z"}),
    ],
)
def test_the_short_cut_gives_what_the_readers_give(kind, record, monkeypatch):
    quick = ready_part(kind, record)
    monkeypatch.setattr(reading, "ready_part", lambda *_: None)
    (full,) = read_records(kind, [record])
    assert (quick.kind, quick.source) == (full.kind, full.source)
    assert_frame_equal(quick.rows, full.rows)


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "click"},
        {"quantity": -1},
        {"user_id": "guest"},
        {"item_id": " a"},
        {"item_id": None},
        {"colour": "red"},
    ],
)
def test_anything_else_is_left_to_the_readers(change):
    assert ready_part("events", EVENT | change) is None
