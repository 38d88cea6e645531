"""Shops that earlier releases stored open whole, and answer as they did."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from modiste import Shop
from modiste.errors import StoreError
from modiste.store.migrations import SCHEMA_VERSION
from modiste.store.models import MODEL_FORMAT
from tests.store.databases import postgres_url  # noqa: F401
from tests.stored.writing import ERASED, MEMBER, OLD_ORDER, SHOPS, contents, scores

ROUNDING = 1e-3  # processors add floats in different orders


@pytest.fixture(params=sorted(SHOPS.glob("*.zip")), ids=lambda archive: archive.stem)
def release(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


@pytest.fixture
def answered(release):
    return json.loads((release / "answers.json").read_text())


@pytest.fixture
def stored(release):
    with Shop(release / "shop") as shop:
        yield shop


def assert_as_it_was(shop, answered):
    held, scored = json.loads(json.dumps(contents(shop, answered["given"]))), scores(shop, answered["given"])
    for name, then in answered["contents"].items():
        assert held[name] == then, name
    for name, then in answered["scores"].items():
        assert scored[name] == pytest.approx(then, abs=ROUNDING, rel=ROUNDING), name


def test_it_holds_and_answers_what_it_did(stored, answered):
    assert_as_it_was(stored, answered)


def test_it_moves_to_postgresql_whole(stored, answered, tmp_path, postgres_url):  # noqa: F811
    with Shop(tmp_path / "moved", database_url=postgres_url) as moved:
        moved.restore(stored.folder)
        assert_as_it_was(moved, answered)


def test_its_life_goes_on(stored, answered):
    given = answered["given"]
    stored.record(OLD_ORDER | {"item_id": given["items"][0]})
    assert stored.export(user=ERASED)["events"] == []

    chat = stored.chat(id=given["chat"], user=MEMBER)
    before = chat.turns()
    assert chat.say("show me more").outfits and chat.turns()[: len(before)] == before

    assert stored.keys.caller(stored.keys.create("admin").key, "key").role == "admin"
    assert stored.train(model="popular", compatibility="style-distance").version == 2
    assert stored.roll_back() == 1


def test_a_newer_schema_is_refused_and_left_alone(stored):
    with closing(sqlite3.connect(file := stored.folder / "shop.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '0099'")
    before = file.read_bytes()
    with pytest.raises(StoreError, match=f"version 99.*up to {SCHEMA_VERSION}. Upgrade"):
        stored.record(OLD_ORDER | {"item_id": "a"})
    assert file.read_bytes() == before


def test_a_newer_model_is_refused(stored):
    (stored.folder / "models" / "1" / "format").write_text("99")
    with pytest.raises(StoreError, match=f"format 99.*up to {MODEL_FORMAT}. Upgrade"):
        stored.recommend()
