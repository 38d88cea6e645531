import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Engine, event

from modiste import Shop
from modiste.errors import BadValueError, StoreError
from modiste.store.database import Database
from modiste.store.migrations import SCHEMA_VERSION
from modiste.store.schema import metadata

VIEW = {"user_id": "ann", "item_id": "a", "kind": "view"}


def start(code, shop, *arguments):
    command = [sys.executable, "-c", f"import os, sys; from modiste import Shop\n{code}", shop.folder, *arguments]
    return subprocess.Popen(command, env=os.environ | {"MODISTE_DATABASE_URL": shop.database_url or ""})


@pytest.fixture
def catalog(tmp_path):
    (path := tmp_path / "items.csv").write_text("item_id,title\n" + "".join(f"i{n},Shirt {n}\n" for n in range(2000)))
    return path


def test_the_migrations_build_the_schema(tmp_path, database_url):
    with closing(Database(tmp_path, database_url)) as database, database.writing() as write:
        assert compare_metadata(MigrationContext.configure(write.connection), metadata) == []


def test_a_newer_schema_is_refused(shop):
    shop.record(VIEW)
    with closing(Database(shop.folder, shop.database_url)) as database, database.writing() as write:
        write.connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0099'")
    with pytest.raises(StoreError, match=f"version 99.*up to {SCHEMA_VERSION}"):
        Shop(shop.folder, database_url=shop.database_url).status()


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_kill_keeps_what_was_acknowledged_and_no_part_of_an_import(shop, catalog, tmp_path):
    code = f"""shop = Shop(sys.argv[1]); shop.record({VIEW})
shop.import_files(sys.argv[2], photos=sys.argv[3], progress=lambda *_: os.kill(os.getpid(), 9))"""
    assert start(code, shop, catalog, tmp_path).wait() == -9
    assert (shop.status().events, shop.status().items) == (1, 1)
    assert shop.import_files(catalog).changes["items"].added == 2000


def test_two_processes_make_and_write_one_shop(shop):
    code = "shop = Shop(sys.argv[1])\nfor n in range(20): shop.record({'user_id': sys.argv[2], 'item_id': n})"
    assert [process.wait() for process in [start(code, shop, name) for name in "ab"]] == [0, 0]
    assert (shop.status().events, shop.status().items, shop.status().shoppers) == (40, 20, 2)


def test_threads_make_shops_at_once(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: Shop(tmp_path / str(n % 2)).record(VIEW | {"event_id": n}), range(6)))
    assert [Shop(tmp_path / name).status().events for name in "01"] == [3, 3]


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count = 1", "full"), ("query_only = ON", "readonly")])
def test_a_full_or_read_only_disk_is_explained_and_loses_nothing(shop, catalog, pragma, cause):
    def restrict(connection, _record):
        connection.execute(f"PRAGMA {pragma}")

    shop.record(VIEW)
    event.listen(Engine, "connect", restrict)
    try:
        with pytest.raises(StoreError, match=f"{cause}.*Nothing was changed"):
            Shop(shop.folder).import_files(catalog)
    finally:
        event.remove(Engine, "connect", restrict)
    assert (shop.status().events, shop.status().items) == (1, 1)


def test_a_folder_that_cannot_be_made_or_a_damaged_file_is_explained(catalog, tmp_path):
    with pytest.raises(StoreError, match="cannot be used"):
        Shop(catalog / "shop").record(VIEW)
    (tmp_path / "shop.sqlite").write_text("no database" * 100)
    with pytest.raises(StoreError, match="not a database"):
        Shop(tmp_path).status()


def test_a_reader_sees_one_moment_and_does_not_wait_for_a_writer(shop):
    shop.record(VIEW)
    with closing(Database(shop.folder, shop.database_url)) as database, database.reading() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM events").scalar() == 1
        shop.record(VIEW | {"item_id": "b"})
        assert connection.exec_driver_sql("SELECT count(*) FROM events").scalar() == 1
        with database.writing():
            assert shop.status().events == 2


def test_a_wrong_database_url_is_explained_without_its_password(tmp_path):
    with pytest.raises(BadValueError, match="postgresql://"):
        Shop(tmp_path, database_url="mysql://ann:hunter2@localhost/shop").status()
    pytest.importorskip("psycopg")
    with socket.socket() as closed, pytest.raises(StoreError, match="MODISTE_DATABASE_URL") as raised:
        closed.bind(("127.0.0.1", 0))
        Shop(tmp_path, database_url=f"postgres://ann:hunter2@127.0.0.1:{closed.getsockname()[1]}/shop").status()
    assert "hunter2" not in str(raised.value)


def test_a_folder_is_never_used_with_both_databases(tmp_path):
    Shop(tmp_path / "local").record(VIEW)
    with pytest.raises(StoreError, match="modiste restore"):
        Shop(tmp_path / "local", database_url="never-opened").status()
    (tmp_path / "shared" / "models").mkdir(parents=True)
    with pytest.raises(StoreError, match="Set MODISTE_DATABASE_URL"):
        Shop(tmp_path / "shared").record(VIEW)
