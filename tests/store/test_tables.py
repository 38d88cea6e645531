"""What a shop stores, on each database."""

import pytest

from modiste import Shop
from modiste.errors import BadFileError, BadValueError, NotReadyError
from modiste.store import keys
from modiste.store.jobs import Job
from modiste.store.times import DAY
from modiste.tables import now


def exported(shop, folder):
    files = (path for path in shop.export(folder) if path.suffix == ".csv")
    return {path.name: sorted(path.read_text().splitlines()) for path in files}


def test_the_demo_imports_once_and_trains(shop, demo_files):
    first = shop.import_files(*demo_files.tables)
    assert first.changes["events"].added == shop.status().events > 1_000
    assert not shop.import_files(*demo_files.tables).changed
    assert shop.train(model="popular", compatibility="style-distance").events == shop.status().events
    assert len(shop.recommend(user="shopper-0001")) == 10


def test_a_dry_run_changes_nothing(shop, demo_files):
    assert shop.import_files(*demo_files.tables, dry_run=True).changes["items"].added == 200
    shop.record({"user_id": "ann", "item_id": "a"})
    assert (shop.status().items, shop.status().events) == (1, 1)


def test_an_order_that_came_before_its_product_is_matched_and_can_be_cancelled(shop):
    line = {"user_id": "Ann@example.com", "sku": "SH-M", "event_id": "1", "order_id": "#1"}
    shop.record([line, {"order_id": "#2", "sku": "SH-M"}])
    shop.update_items({"item_id": "shirt", "title": "100% linen", "sku": "SH-M", "size": "M", "stock": 1})
    assert [event["item_id"] for event in shop.export(user="ann@example.com")["events"]] == ["shirt"]
    assert shop.record(line | {"cancelled": True}).changes["events"].removed == 1
    assert (shop.record(line).changed, shop.status().events) == (False, 1)


def test_an_erased_shopper_stays_erased_under_all_their_names(shop):
    events = [{"user_id": name, "item_id": "a", "timestamp": "2024-01-01"} for name in ("v-1", "ann", "bo")]
    shop.record(events)
    shop.identify(visitor="v-1", user="ann")
    assert [(found.user, found.events) for found in shop.shoppers()] == [("ann", 2), ("bo", 1)]
    assert [found.user for found in shop.shoppers(search="v-1")] == ["ann"]
    assert shop.shoppers(search="%") == shop.shoppers(after="bo") == []
    assert shop.erase("ann\0") == 2
    assert not shop.record(events).changed
    assert [found.user for found in shop.shoppers()] == ["bo"]


def test_a_backup_restores_to_the_same_shop(shop, own_shop, tmp_path):
    key = own_shop.keys.create("ask")
    own_shop.rules.pin(own_shop.recommend(k=30)[-1].item_id)
    shop.restore(own_shop.folder)
    shop.backup(tmp_path / "backup")
    with Shop(tmp_path / "backup") as copy:
        assert exported(copy, tmp_path / "a") == exported(own_shop, tmp_path / "b")
        for other in (shop, copy):
            picks = other.recommend(user="shopper-0001")
            assert picks == own_shop.recommend(user="shopper-0001") and picks[0].photo.is_file()
            assert other.keys.caller(key.key, "key").role == "ask"


def test_a_backup_or_a_restore_never_overwrites(shop, tmp_path):
    shop.record({"user_id": "ann", "item_id": "a"})
    shop.backup(tmp_path / "backup")
    with pytest.raises(BadFileError, match="not empty"):
        shop.backup(tmp_path / "backup")
    with pytest.raises((BadFileError, BadValueError), match=r"not empty|already holds"):
        shop.restore(tmp_path / "backup")
    with pytest.raises(NotReadyError, match="no shop"):
        Shop(tmp_path / "new").restore(tmp_path / "mistyped")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup", "shop"]
    assert shop.status().events == 1


def test_first_keys_are_made_once_even_if_they_are_revoked(shop):
    first = shop.keys.create_first()
    session, _ = shop.keys.open_session(first[0].key, "key")
    assert [shop.keys.caller(key.key, "key").role for key in first] == ["ask", "admin"]
    assert shop.keys.caller(session, "session") and not shop.keys.caller(session, "key")
    for key in first:
        shop.keys.revoke(key.key_id)
    assert shop.keys.create_first() == []
    assert not shop.keys.caller(first[0].key, "key") and not shop.keys.caller(session, "session")


def test_links_and_sessions_expire(shop, monkeypatch):
    shop.keys.create_first()
    late, (session, _) = shop.keys.create_link(), shop.keys.open_session(shop.keys.create_link(), "link")
    monkeypatch.setattr(keys, "now", lambda: now() + DAY)
    assert shop.keys.open_session(late, "link") is None and shop.keys.caller(session, "session")
    monkeypatch.setattr(keys, "now", lambda: now() + 8 * DAY)
    assert shop.keys.caller(session, "session") is None


def test_answers_are_counted_in_memory_and_events_by_the_answer_that_they_quote(shop):
    listed, _, styled = map(shop.answers.new_id, ("recommend", "recommend", "outfits"))
    old = f"recommend.{now() // DAY - 40}.0"
    quoted = [(listed, "view"), (listed, "purchase"), (styled, "cart"), (old, "view"), ("their-own", "view")]
    shop.record([{"user_id": "ann", "item_id": "a", "kind": kind, "answer_id": name} for name, kind in quoted])
    with Shop(shop.folder, database_url=shop.database_url) as replica:
        assert replica.answers.outcomes()[0].answers == 0
        shop.answers.save()
        replica.answers.new_id("recommend")
        replica.answers.save()
    found = {one.kind: (one.answers, one.clicks, one.carts, one.purchases) for one in shop.answers.outcomes()}
    assert (found["recommend"], found["outfits"], found["chat"]) == ((3, 1, 0, 1), (1, 0, 1, 0), (0, 0, 0, 0))
    assert shop.answers.outcomes(days=60)[0].clicks == 2


def test_a_job_whose_server_is_gone_has_failed(shop):
    shop.jobs.save("training", Job(state="running"))
    with shop.jobs.lock("training"):
        assert shop.jobs.latest("training").state == "running"
    assert (shop.jobs.latest("training").state, shop.jobs.latest("evaluation").state) == ("failed", "never")


@pytest.mark.parametrize(
    "named", [{"item_id": "cap"}, {"item_id": "tee", "title": "Tee"}, {"item_id": "tee", "size": "M"}]
)
@pytest.mark.parametrize("in_one_batch", [False, True])
def test_an_older_price_never_overwrites_a_newer_one(shop, named, in_one_batch):
    item = named["item_id"]
    shop.update_items([{"item_id": "cap", "price": 5}, {"item_id": "tee", "size": "M", "stock": 2, "price": 5}])
    updates = [named | {"price": price, "updated_at": f"2099-01-0{day}T00:00Z"} for price, day in ((10, 2), (7, 1))]
    for update in [updates] if in_one_batch else updates:
        shop.update_items(update)
    assert (shop.item(item).price, shop.item(item).attributes, shop.status().available) == (10, {}, 2)
    shop.update_items({"item_id": item, "price": 12})
    assert shop.item(item).price == 12
