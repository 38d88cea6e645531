import base64
import io
import json
from dataclasses import asdict

import pytest
from PIL import Image

from tests.server.serving import in_a_thread, problem

USER = "shopper-0001"


def pieces(outfits):
    return [[pick["item_id"] for pick in outfit["items"]] for outfit in outfits]


def pages(api, path, **question):
    page = api.ask(path, **question)
    yield page
    while page["next"]:
        yield (page := api.ask(path, **question, cursor=page["next"]))


def test_an_untitled_item_has_one_name(api):
    api.ask("items", item_id="untitled", category="Coats", colour="navy")
    assert (
        api.read("items/untitled")["name"]
        == api.ask("recommend", among=["untitled"])["items"][0]["name"]
        == "navy coat"
    )
    api.ask("items", item_id="untitled", hidden=True)


def test_lists_are_the_librarys(api, served):
    first = served.recommend(user=USER)[0]
    photo = first.photo.read_bytes()
    for name, question in [
        ("recommend", {"user": USER, "sizes": {"top": "M"}, "max_price": 120, "exclude": [first.item_id]}),
        ("recommend", {"user": "stranger", "audience": None}),
        ("recommend", {"seen": [first.item_id], "slot": "shoes", "k": 200}),
        ("similar", {"text": "wool coat", "k": 3}),
        ("similar", {"photo": photo}),
        ("match", {"items": [first.item_id], "diversity": 0.5}),
    ]:
        sent = question | ({"photo": f"data:;base64,{base64.b64encode(photo).decode()}"} if "photo" in question else {})
        got, expected = api.ask(name, **sent, reasons=True), getattr(served, name)(**question)
        assert got["items"] and got["note"] == expected.note
        for pick, same in zip(got["items"], expected, strict=True):
            assert (pick["item_id"], pick["slot"], pick["reason"]) == (same.item_id, same.slot, same.reason)
            assert pick["score"] == pytest.approx(same.score, abs=1e-4)
            assert pick["item"] == json.loads(json.dumps(asdict(same.item)))


def test_every_shoppers_list_is_the_librarys(api, served):
    rows = list(map(json.loads, api.post("/v1/recommend-all", json={"k": 2, "slot": "top"}).text.splitlines()))
    expected = served.recommend_all(k=2, slot="top").drop("score")
    assert [(row["user_id"], row["rank"], row["item_id"]) for row in rows] == expected.rows() != []


def test_outfits_are_the_librarys(api, served):
    question = {"text": "something for work", "user": USER, "budget": 600}
    outfits = pieces(api.ask("outfits", **question)["outfits"])
    assert outfits == [outfit.item_ids for outfit in served.outfits(**question)] != []
    swapped = api.ask("swap", items=outfits[0], item=outfits[0][0])["outfits"]
    assert pieces(swapped) == [outfit.item_ids for outfit in served.swap(outfits[0], item=outfits[0][0])]
    turns = [("shopper", "a party")]
    scores = api.ask("score-outfits", outfits=outfits, request=turns)["scores"]
    assert scores == pytest.approx(served.score_outfits(outfits, request=turns))
    assert api.ids("capsule", pieces=5) == [pick.item_id for pick in served.capsule(pieces=5).items]
    styles = api.ask("styles", k=2)["styles"]
    assert [(style["name"], len(style["points"])) for style in styles] == [
        (style.name, len(style.items)) for style in served.styles(k=2)
    ]


def test_a_conversation_is_resumed_and_is_its_shoppers_own(api):
    path = f"conversations/{api.ask('conversations', user=USER)['id']}"
    reply = api.ask(f"{path}/messages", text="An outfit for the office, under 500")
    stored = api.read(path, user=USER)
    assert stored["turns"][-1] == {"speaker": "stylist", "text": reply["text"], "outfits": pieces(reply["outfits"])}
    assert stored["items"].keys() == {item for outfit in pieces(reply["outfits"]) for item in outfit} != set()
    chip = reply["brief"]["chips"][0]
    assert chip not in api.ask(f"{path}/messages", drop=[chip["key"]])["brief"]["chips"]
    assert problem(api.get(f"/v1/{path}", params={"user": "shopper-0002"})) == (404, "unknown-conversation", "id")


@pytest.mark.parametrize(("path", "question"), [("recommend", {"user": USER}), ("similar", {"text": "cotton"})])
def test_pages_add_up_to_the_one_long_list(api, path, question):
    paged = [pick["item_id"] for page in pages(api, path, **question, k=17) for pick in page["items"]]
    assert paged == api.ids(path, **question, k=200) and len(paged) > 17


@pytest.mark.parametrize("viewed", [3, 15])  # one that was shown, and one that is still to come
def test_a_view_between_pages_makes_no_repeat_or_gap_on_another_replica(small_shop, viewed):
    with in_a_thread(small_shop) as one, in_a_thread(small_shop) as other:
        whole, first = one.ids(user="zoe", k=25), one.ask("recommend", user="zoe")
        one.ask("events", user_id="zoe", item_id=whole[viewed], kind="view")
        second = other.ask("recommend", user="zoe", cursor=first["next"])
        third = one.ask("recommend", user="zoe", cursor=second["next"])
        assert [[pick["item_id"] for pick in page["items"]] for page in (first, second, third)] == [
            whole[:10],
            whole[10:20],
            whole[20:],
        ]
        assert third["next"] is None and whole[viewed] not in one.ids(user="zoe", k=25)


def test_pages_survive_a_reordering_and_drop_what_is_hidden(small_shop):
    with in_a_thread(small_shop) as api:
        whole, first = api.ids(k=25), api.ask("recommend")
        api.ask("rules", kind="boost", item_id=whole[-1], amount=1e5)
        api.ask("items", [{"item_id": whole[place], "hidden": True} for place in (0, 12)])
        assert api.ids(cursor=first["next"], k=25) == [whole[-1], *whole[10:12], *whole[13:-1]]


def test_the_catalog_is_browsed_by_page_and_category(api, served):
    category = api.read("categories")["categories"][0]
    found = list(pages(api, "browse", category=category["name"], k=4))
    picks = [pick for page in found for pick in page["items"]]
    assert len({pick["item_id"] for pick in picks}) == len(picks) == category["items"] == found[0]["total"]
    assert {pick["item"]["category"] for pick in picks} == {category["name"]}
    assert api.ask("browse")["total"] == served.status().available


def test_a_photo_is_a_thumbnail_that_can_be_kept(api):
    pick = api.ask("recommend")["items"][0]
    assert api.read(f"items/{pick['item_id']}")["photo"] == pick["photo"]
    response = api.get(pick["photo"], params={"size": 100})
    assert max(Image.open(io.BytesIO(response.content)).size) == 160
    assert response.headers["cache-control"] == "private, max-age=31536000, immutable"


def test_no_route_reads_another_file(api, served):
    assert problem(api.get(f"/v1/photos/{'0' * 32}"))[:2] == (404, "unknown-photo")
    for name in ("..%2F..%2Fshop.sqlite", "shop.sqlite", "%2E%2E"):
        assert problem(api.get(f"/v1/photos/{name}"))[0] in (404, 422)
    path = str(served.recommend()[0].photo)
    for route in ("similar", "outfits"):
        assert problem(api.post(f"/v1/{route}", json={"photo": path}))[::2] == (422, "photo")


def test_shoppers_and_slots_are_paged(api, served):
    def everything(path, entries, name):
        page = {"next": ""}
        while page["next"] is not None:
            page = api.read(path, k=70, cursor=page["next"])
            yield from (entry[name] for entry in page[entries])

    shoppers = list(everything("shoppers", "shoppers", "user"))
    assert len(shoppers) == len(set(shoppers)) == served.status().shoppers
    assert list(everything("slots", "items", "item_id")) == sorted(served.slots()["item_id"])
    history, last = api.read("history", user=USER, k=1), served.export(user=USER)["events"][-1]
    assert [event["product"]["item_id"] for event in history["events"]] == [last["item_id"]]
