import csv
import io
from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest

from modiste.formats import write_table
from modiste.tables import SCHEMAS, completed

MOMENT = datetime(2024, 1, 31, 9, 30, 0, 123456, tzinfo=UTC)
AWKWARD = ["=1+1", "'=x", "-5", "@a", "'007", 'a,"b"\nc', "007", "none", "한글;|", "Total"]
TABLES = {
    "items": [
        {"item_id": text, "title": text, "price": 1.234, "hidden": n == 0, "slot": "none", "image": f"{n}.jpg"}
        for n, text in enumerate(AWKWARD)
    ],
    "stock": [
        {"item_id": "a", "sku": "-1", "size": "8,5", "stock": -2, "price": 12.345, "updated_at": MOMENT},
        {"item_id": "a", "sku": None, "size": "M", "stock": None},
    ],
    "vectors": [{"item_id": "007", "vector": np.array([0.1, -1e-30, 3e38], "<f4").tobytes()}],
    "outfits": [{"outfit_id": "1", "item_id": text, "description": "+ a look"} for text in AWKWARD],
    "turns": [
        {"conversation_id": "c", "turn": 0, "speaker": "shopper", "text": "=hi", "shown": [], "tags": ["USER_FAIL"]},
        {"conversation_id": "c", "turn": 1, "speaker": "stylist", "shown": AWKWARD},
    ],
    "events": [
        {"user_id": "u", "item_id": "=a", "kind": "return", "timestamp": MOMENT, "quantity": 2, "cancelled": False},
        {"order_id": "#1", "item_name": "Tee - S / Red", "position": -3, "event_id": "e"},
    ],
}


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
@pytest.mark.parametrize("kind", SCHEMAS)
def test_every_kind_comes_back_unchanged(read, tmp_path, kind, suffix):
    frame = pl.DataFrame(TABLES[kind], SCHEMAS[kind])
    write_table(frame, tmp_path / f"out{suffix}")
    found = read(tmp_path / f"out{suffix}")
    assert list(found) == [kind]
    assert completed(found[kind], SCHEMAS[kind]).to_dicts() == frame.to_dicts()


def test_attributes_with_telling_names_come_back_as_attributes(read, tmp_path):
    attributes = (
        "gender",
        "name",
        "type",
        "id",
        "quantity",
        "active",
        "look",
        "customer",
        "image_link",
        "availability",
    )
    frame = completed(pl.DataFrame({"item_id": ["a"], "title": ["Tee"]}), SCHEMAS["items"])
    frame = frame.with_columns(pl.lit("x").alias(name) for name in attributes)
    write_table(frame, tmp_path / "items.csv")
    assert {kind: rows.to_dicts() for kind, rows in read(tmp_path / "items.csv").items()} == {"items": frame.to_dicts()}


def test_no_cell_is_a_formula():
    stream = io.StringIO()
    write_table(pl.DataFrame({"=head": ["=1", "+1", "-a", "@a", "\t=1"], "stock": [-1] * 5}), stream)
    rows = list(csv.reader(io.StringIO(stream.getvalue())))
    assert all(row[0].startswith("'") for row in rows)
    assert rows[1][1] == "-1"
