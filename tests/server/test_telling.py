import pytest

from modiste import Shop
from tests.server.serving import in_a_thread, problem


def added(report, what="events"):
    return report["changes"][what]["added"]


def test_an_event_shifts_the_very_next_list_and_counts_once(api):
    before = api.ids(user="v-1")
    event = {"user_id": "v-1", "item_id": before[0], "kind": "view", "event_id": "e-1"}
    assert added(api.ask("events", event)) == 1
    after = api.ids(user="v-1")
    assert after[:9] != before[1:] and before[0] not in after
    assert added(api.ask("events", [event, event | {"event_id": "e-2"}, event | {"event_id": "e-2"}])) == 1
    api.ask("identify", visitor="v-1", user="Ann@example.com")
    assert api.ids(user="ann@example.com") == api.ids(user="v-1") != before


def test_a_batch_is_stored_whole_or_not_at_all(api):
    good = {"user_id": "v-2", "item_id": api.ids()[0]}
    assert problem(api.post("/v1/events", json=[good, good | {"kind": "stare"}])) == (422, "bad-value", "1.kind")
    assert problem(api.post("/v1/events", json=[good, {"user_id": "v-2"}]))[0] == 422
    assert api.read("shoppers/v-2")["events"] == []


def test_a_sold_out_size_is_gone_from_lists_outfits_and_chat(api):
    def shown():
        talk = f"conversations/{api.ask('conversations')['id']}/messages"
        answers = api.ask("outfits", text="for the office", sizes="M"), api.ask(talk, text="For the office, size M")
        picks = ([pick for outfit in answer["outfits"] for pick in outfit["items"]] for answer in answers)
        return [{pick["item_id"] for pick in some if "M" in pick["item"]["sizes"]} for some in picks]

    in_outfits, in_chat = shown()
    gone = in_outfits | in_chat
    assert in_outfits and in_chat and gone <= set(api.ids(sizes="M", k=200))
    api.ask("items", [{"item_id": item, "size": "M", "stock": 0} for item in gone])
    api.ask("items", [{"item_id": item, "size": "M", "stock": 9, "updated_at": "2020-01-01T00:00Z"} for item in gone])
    assert gone.isdisjoint(api.ids(sizes="M", k=200))
    assert [gone.isdisjoint(items) for items in shown()] == [True, True]


def test_a_new_item_is_recommended_with_no_training(api):
    api.ask("items", item_id="007/b", title="Teal linen shirt", category="Novelties", price=59, fit="boxy")
    assert api.ids(user="shopper-0001", category="Novelties") == ["007/b"]
    api.ask("items", item_id="007/b", price=49)
    api.ask("corrections", slots={"007/b": "outer"})
    found = api.read("items/007/b")
    assert (found["slot"], found["item"]["price"], found["item"]["attributes"]) == ("outer", 49, {"fit": "boxy"})


def test_clicks_and_purchases_are_counted_per_kind_of_answer(api):
    answer = api.ask("similar", text="coat")
    event = {"user_id": "v-3", "item_id": answer["items"][0]["item_id"], "answer_id": answer["answer_id"]}
    api.ask("events", [event | {"kind": "view"}, event | {"kind": "purchase"}])
    counts = {one["kind"]: (one["answers"], one["clicks"], one["purchases"]) for one in api.read("outcomes")["kinds"]}
    assert (counts["similar"], counts["match"]) == ((1, 1, 1), (0, 0, 0))


def test_a_saved_outfit_is_stored(api):
    before = api.read("status")["outfits"]
    api.ask("judgements", items=api.ids(k=2), good=True)
    assert api.read("status")["outfits"] == before + 1


def test_an_erased_shopper_is_gone_and_the_next_import_does_not_bring_them_back(api, demo_files):
    user, fallback = "shopper-0002", api.ids(user="stranger")
    talk = api.ask("conversations", user=user)["id"]
    stored = api.read(f"shoppers/{user}")
    assert api.ids(user=user) != fallback and len(stored["conversations"]) == 1
    assert api.delete(f"/v1/shoppers/{user}").json() == {"events": len(stored["events"])}
    files = [("files", (path.name, path.read_bytes())) for path in demo_files.tables]
    assert added(api.post("/v1/imports", files=files).json()) == 0
    assert api.read(f"shoppers/{user}") == {"ids": [], "events": [], "conversations": []}
    assert api.ids(user=user) == api.ids(user="stranger")
    assert api.get(f"/v1/conversations/{talk}").status_code == 404


def test_an_upload_is_tried_then_confirmed(api, served, tmp_path):
    def upload(name, text, **options):
        return api.post("/v1/imports", files={"files": (name, text.encode())}, data=options)

    text, columns = "Code,title\nup-1,Wool scarf\n", '{"item_id": "Code"}'
    tried = upload(str(tmp_path / "new.csv"), text, dry_run=True, columns=columns).json()
    assert (added(tried, "items"), list(tried["formats"]), list(tmp_path.iterdir())) == (1, ["new.csv"], [])
    assert problem(api.get("/v1/items/up-1"))[:2] == (404, "unknown-item")
    assert upload("new.csv", text, columns=columns).is_success and served.item("up-1").title == "Wool scarf"
    refused = upload("bad.csv", "item_id,title,price\nup-2,Hat,dear\n")
    assert problem(refused) == (422, "bad-file", "bad.csv") and refused.json()["detail"].startswith("bad.csv, row 2")
    assert problem(upload("new.csv", text, skip_bad_rows=str(tmp_path / "rows")))[::2] == (422, "skip_bad_rows")


def test_a_write_to_one_replica_shows_on_another_at_once(demo_shop, tmp_path, database_url):
    with Shop(tmp_path / "shop", database_url=database_url) as shop:
        shop.restore(demo_shop.folder)
        with in_a_thread(shop) as one, in_a_thread(shop) as other:
            viewed, hidden, *_ = other.ids(user="zoe")
            one.ask("events", user_id="zoe", item_id=viewed, kind="view")
            one.ask("items", item_id=hidden, hidden=True)
            assert {viewed, hidden}.isdisjoint(other.ids(user="zoe", k=200))
            talk = f"conversations/{one.ask('conversations', user='zoe')['id']}"
            other.ask(f"{talk}/messages", text="a party")
            assert len(one.read(talk)["turns"]) == 2
            assert one.read("status") == other.read("status") | {"model_age_days": pytest.approx(0, abs=1)}
