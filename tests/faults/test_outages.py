"""PostgreSQL goes away and comes back."""

from contextlib import closing

import pytest

from modiste import Shop
from modiste.errors import StoreError
from modiste.store.database import Database
from tests.faults.mishaps import Relay
from tests.server.serving import eventually, in_a_thread, problem

pytestmark = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def relay(trained):
    with closing(Relay(trained.database_url)) as relay:
        yield relay


@pytest.fixture
def relayed(trained, relay):
    with Shop(trained.folder, database_url=relay.url) as shop:
        yield shop


def test_a_restart_between_two_calls_goes_unnoticed(relayed, relay):
    before = relayed.recommend(user="u1")
    with relay.cut():
        pass
    assert relayed.recommend(user="u1") == before


def test_a_server_says_that_it_is_away_and_recovers_by_itself(relayed, relay):
    with in_a_thread(relayed) as api:
        before = api.ids(user="u1")
        api.ask("events", user_id="ann", item_id="007")
        with relay.cut():
            assert problem(api.post("/v1/events", json={"user_id": "ann", "item_id": "008"}))[0] == 503
            assert (api.get("/health/live").status_code, api.get("/health/ready").status_code) == (200, 503)
        assert api.ids(user="u1") == before and api.get("/health/ready").is_success
        assert [event["item_id"] for event in api.read("shoppers/ann")["events"]] == ["007"]


def test_a_training_that_ends_while_it_is_away_says_why_it_failed(relayed, relay, caplog):
    with in_a_thread(relayed) as api:
        api.ask("training")
        with relay.cut():
            eventually(lambda: any(record.name == "modiste.server.jobs" for record in caplog.records))
        assert "Check that PostgreSQL runs" in api.ended("training")["error"]
        assert api.read("models")["loaded"] == 1


def test_an_import_that_is_cut_off_changes_nothing(relayed, relay, feed):
    def restart(*_):
        with relay.cut():
            pass

    with pytest.raises(StoreError, match=r"Nothing was changed. Check that PostgreSQL runs"):
        relayed.import_files(*feed.glob("*.csv"), photos=feed / "photos", progress=restart)
    assert (relayed.status().items, relayed.status().events) == (25, 40)


def test_a_commit_with_no_reply_is_not_said_to_have_changed_nothing(trained, relay):
    database = Database(trained.folder, relay.url)
    with closing(database), pytest.raises(StoreError, match="may or may not"), database.writing(), relay.cut():
        pass
