import json
import logging
import os
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families
from typer.testing import CliRunner

from modiste import Shop
from modiste.cli import app
from modiste.errors import BadValueError
from modiste.server import ServerOptions
from modiste.server.watching import JsonLines
from modiste.store.database import Database
from tests.server.serving import Api, as_a_command, eventually, in_a_thread, problem


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_an_acknowledged_write_survives_a_kill_and_a_stop_is_clean(small_shop, tmp_path):
    with as_a_command(small_shop.folder, tmp_path / "first.log") as (process, url, printed):
        assert url.startswith("http://127.0.0.1:")
        key = re.search(r"modiste_admin_\w+", printed)[0]
        small_shop.close()
        with Api(url, key) as api:
            api.ask("training")
            api.ask("events", user_id="zelda-quill", item_id="007", kind="like")
            process.kill()
    with as_a_command(small_shop.folder, log := tmp_path / "second.log") as (process, url, printed):
        assert "modiste_admin" not in printed
        with Api(url, key) as api:
            assert [event["item_id"] for event in api.read("shoppers/zelda-quill")["events"]] == ["007"]
            assert "interrupted" in api.read("training")["error"]
            api.read("history", user="zelda-quill")
            api.ask("similar", text="a shirt for zelda")
            api.post("/v1/similar", json={"item": "zelda"})
            api.ask("training")
        process.terminate()
        assert process.wait() == 0
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert ("/v1/shoppers/{user}", 200) in {(line.get("route"), line.get("status")) for line in lines}
    assert "zelda" not in log.read_text() and key not in log.read_text()
    assert {one.kind: one.answers for one in small_shop.answers.outcomes()}["similar"] == 1


def test_a_fault_of_ours_is_a_problem_and_its_log_quotes_nothing(api, monkeypatch, caplog):
    monkeypatch.setattr(Shop, "page", lambda _, request, __: {}[request.user])
    response = api.post("/v1/recommend", json={"user": "zelda"})
    assert problem(response)[:2] == (500, "fault")
    (line,) = (JsonLines().format(record) for record in caplog.records if record.levelno == logging.ERROR)
    assert response.headers["x-request-id"] in line and "KeyError" in line and "zelda" not in line


def test_answers_go_on_while_writes_wait_for_an_import(small_shop, monkeypatch):
    monkeypatch.setattr("modiste.server.lanes.MAX_WAITING", 3)
    with in_a_thread(small_shop) as api, ThreadPoolExecutor(4) as pool, closing(Database(small_shop.folder)) as store:
        with store.writing():
            writes = [pool.submit(api.post, "/v1/events", json={"user_id": n, "item_id": "001"}) for n in "abcd"]
            assert problem(next(as_completed(writes)).result())[:2] == (503, "busy")
            assert len(api.ids()) == 10 and api.get("/health/ready").is_success
        assert sorted(write.result().status_code for write in writes) == [200, 200, 200, 503]


def test_metrics_count_by_route(api):
    for name in ("a", "b"):
        api.get(f"/v1/items/{name}")
    api.ask("events", user_id="ann", item_id=api.ids()[0])
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}
    assert samples["modiste_requests_total", "/v1/items/{name}", "404", "GET"] == 2
    assert samples["modiste_request_seconds_count", "/v1/events"] == samples["modiste_events_total",] == 1


def test_a_backup_while_serving_is_whole(small_shop, tmp_path):
    stop, acknowledged = threading.Event(), []
    with in_a_thread(small_shop) as api:

        def write():
            while not stop.is_set():
                user = f"pair-{len(acknowledged)}"
                acknowledged.append(api.ask("events", [{"user_id": user, "item_id": item} for item in ("001", "002")]))

        (writer := threading.Thread(target=write)).start()
        try:
            least = eventually(lambda: len(acknowledged))
            run("backup", small_shop.folder, tmp_path / "backup")
        finally:
            stop.set()
            writer.join()
    run("restore", tmp_path / "restored", tmp_path / "backup")
    with Shop(tmp_path / "restored") as restored:
        pairs = restored.shoppers(search="pair-", k=10_000)
        assert len(pairs) >= least and {shopper.events for shopper in pairs} == {2}
        assert restored.recommend(user="u1") == small_shop.recommend(user="u1")


def test_keys_from_the_command_line(served):
    key = run("keys", "add", served.folder, "--name", "storefront").strip()
    (listed,) = (row for row in json.loads(run("keys", "list", served.folder, "--format", "json")) if row["name"])
    assert served.keys.caller(key, "key").key_id == listed["key_id"]
    run("keys", "revoke", served.folder, listed["key_id"])
    assert served.keys.caller(key, "key") is None
    address, _, token = run("keys", "link", served.folder, "--port", 9000).strip().partition("/#token=")
    assert address == "http://127.0.0.1:9000" and served.keys.caller(token, "link").role == "admin"


def test_options_come_from_the_argument_then_the_environment(monkeypatch):
    monkeypatch.setenv("MODISTE_PORT", "9000")
    assert (ServerOptions.resolved(port=None).port, ServerOptions.resolved(port=0).port) == (9000, 0)
    monkeypatch.setenv("MODISTE_RATE_LIMIT", "fast")
    with pytest.raises(BadValueError, match="rate_limit"):
        ServerOptions.resolved()


def test_a_port_in_use_is_explained(served):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadValueError, match="another --host or"):
        run("serve", served.folder, "--port", taken.getsockname()[1])
