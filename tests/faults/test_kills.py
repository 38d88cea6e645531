"""A process may be killed at any moment. Nothing acknowledged is lost, and nothing is left half done."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from modiste import Shop
from modiste.errors import NotReadyError
from tests.faults.mishaps import listed, names_in, on_sqlite, on_unix, signalled
from tests.server.serving import in_a_thread
from tests.stored.writing import SHOPS

pytestmark = on_unix


def kill(shop, moment, *command):
    assert signalled(shop, moment, signal.SIGKILL, *command).wait() == -signal.SIGKILL


def test_an_import_beside_a_server_is_seen_whole_or_not_at_all(trained, feed):
    tables, before = sorted(feed.glob("*.csv")), listed(trained)[0]
    with in_a_thread(trained) as api:
        importing = signalled(trained, r"n1\.jpg", signal.SIGSTOP, "import", *tables, "--photos", feed / "photos")
        try:
            assert os.WIFSTOPPED(os.waitpid(importing.pid, os.WUNTRACED)[1])  # with every row and one photo written
            assert api.ids(user="u1") == before and api.read("status")["items"] == 25
        finally:
            importing.kill()
            importing.wait()
        api.ask("events", user_id="ann", item_id="007")
        assert [api.read("status")[name] for name in ("items", "events", "photos")] == [25, 41, 0]
        trained.import_files(*tables, photos=feed / "photos")
        assert [api.read("status")[name] for name in ("items", "events", "photos")] == [2025, 2041, 3]


@pytest.mark.parametrize(
    ("moment", "serving", "database_url"),
    [
        pytest.param(r"2/model\.sales\.trend\.npy w", 1, "sqlite", id="while it is saved"),
        pytest.param("UPDATE state SET model", 1, "sqlite", id="in the switch"),
        pytest.param("UPDATE state SET model", 1, "postgresql", id="in the switch on PostgreSQL"),
        pytest.param(r"2/checksums\.json r$", 2, "sqlite", id="after the switch"),
    ],
    indirect=["database_url"],
)
def test_a_killed_training_leaves_a_whole_model_serving(trained, moment, serving):
    before = listed(trained)[0]
    kill(trained, moment, "train")
    assert listed(trained) == (before, serving)
    assert trained.train().version == serving + 1
    assert names_in(trained.folder / "models") == [str(version) for version in range(1, serving + 2)]


@on_sqlite
def test_a_second_training_is_refused_only_while_the_first_lives(trained):
    first = signalled(trained, "FROM outfits", signal.SIGSTOP, "train")
    try:
        assert os.WIFSTOPPED(os.waitpid(first.pid, os.WUNTRACED)[1])
        with pytest.raises(NotReadyError, match=r"already being trained. Wait"):
            trained.train()
    finally:
        first.kill()
        first.wait()
    assert trained.train().version == 2


def test_a_killed_migration_leaves_the_old_schema(tmp_path):
    shutil.unpack_archive(SHOPS / "schema-1-model-1.zip", tmp_path)
    with Shop(tmp_path / "shop") as shop:
        with closing(sqlite3.connect(shop.folder / "shop.sqlite")) as connection:
            before = list(connection.iterdump())
            kill(shop, "ALTER TABLE", "status")
            assert list(connection.iterdump()) == before
        assert shop.status().items == 101


def test_a_shop_that_was_killed_while_it_was_made_can_be_made_again(tmp_path, database_url, feed):
    with Shop(tmp_path / "shop", database_url=database_url) as shop:
        kill(shop, "CREATE TABLE items", "import", feed / "items.csv")
        assert shop.import_files(feed / "items.csv").changes["items"].added == 2000
