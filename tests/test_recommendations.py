"""Lists as a shop's own program gets them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from modiste import ModisteError, Shop

SHOPPER = "shopper-0001"


def ids(picks):
    return [pick.item_id for pick in picks]


def bought(shop, baskets, kind="purchase"):
    """Each shopper's items, one after another."""
    shop.record(
        {"user_id": user, "item_id": item, "position": place, "kind": kind}
        for user, items in baskets.items()
        for place, item in enumerate(items)
    )


def test_a_list_is_whole_distinct_and_for_sale(demo_shop):
    history = {event["item_id"] for event in demo_shop.export(user=SHOPPER)["events"]}
    picks = demo_shop.recommend(user=SHOPPER, k=20)
    assert len(picks) == len({pick.item_id.split("-")[0] for pick in picks}) == 20  # one colour of a style
    assert picks.note is None
    assert history.isdisjoint(ids(picks))
    assert all(pick.item.sizes and pick.item.price > 0 and pick.item.title and pick.reason for pick in picks)


def test_recommend_all_gives_what_recommend_gives(demo_shop):
    lists = demo_shop.recommend_all(k=12, max_price=100)
    assert lists.columns == ["user_id", "rank", "item_id", "score"]
    for user in lists["user_id"].unique(maintain_order=True)[::40]:
        theirs, picks = lists.filter(user_id=user), demo_shop.recommend(user=user, k=12, max_price=100)
        assert theirs.select("rank", "item_id", "score").rows() == [
            (n, p.item_id, p.score) for n, p in enumerate(picks, 1)
        ]


def test_among_restricts_one_ordering_and_keeps_owned_items(demo_shop, demo_files):
    everything = pl.read_csv(demo_files.tables[0])["item_id"].to_list()
    whole = ids(demo_shop.recommend(user=SHOPPER, among=everything, k=len(everything)))
    some = everything[::7]
    assert ids(demo_shop.recommend(user=SHOPPER, among=some, k=len(some))) == [item for item in whole if item in some]
    assert len(whole) == demo_shop.status().available < len(everything)


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        ({"slot": "shoes"}, lambda pick: pick.slot == "shoes"),
        ({"category": ["coats", "BOOTS"]}, lambda pick: pick.item.category in ("Coats", "Boots")),
        ({"min_price": 40, "max_price": 60}, lambda pick: 40 <= pick.item.price <= 60),
        ({"slot": "top", "sizes": {"top": "X-Large"}}, lambda pick: "XL" in pick.item.sizes),
    ],
)
def test_filters_hold_for_recommend_and_similar(demo_shop, filters, holds):
    item = demo_shop.recommend(k=1)[0].item_id
    for picks in (demo_shop.recommend(user=SHOPPER, k=3, **filters), demo_shop.similar(item=item, k=3, **filters)):
        assert len(picks) == 3
        assert all(map(holds, picks))


def test_an_empty_list_names_the_filter_that_binds(demo_shop):
    picks = demo_shop.recommend(user=SHOPPER, slot="outer", max_price=1)
    assert not picks
    assert "max_price" in picks.note


@pytest.mark.parametrize(
    ("arguments", "named"),
    [({"seen": ["nope"]}, "nope"), ({"k": 0}, "k"), ({"slot": "hat"}, "shoes"), ({"colour": "red"}, "category")],
)
def test_a_bad_query_names_its_cause(demo_shop, arguments, named):
    with pytest.raises(ModisteError, match=named):
        demo_shop.recommend(**arguments)


def test_asking_too_early_says_what_to_do(shop):
    with pytest.raises(ModisteError, match="import files"):
        shop.recommend()
    assert not shop.folder.exists()
    shop.update_items({"item_id": "a"})
    with pytest.raises(ModisteError, match="train"):
        shop.recommend()


def test_a_stranger_gets_a_labelled_fallback_until_they_like_something(own_shop):
    fallback = own_shop.recommend(user="new-shopper")
    assert "trending" in fallback.note
    liked = own_shop.recommend(slot="one-piece", k=30)[-1].item_id
    own_shop.record({"user_id": "new-shopper", "item_id": liked, "kind": "like"})
    personal = own_shop.recommend(user="new-shopper")
    assert personal.note is None
    assert ids(fallback) != ids(personal)
    assert ids(personal)[:3] == ids(own_shop.recommend(seen=[liked]))[:3]


def test_what_is_hidden_sold_out_or_blocked_is_gone_at_once(own_shop):
    hidden, sold_out, blocked, *rest = ids(own_shop.recommend(user=SHOPPER, k=8))
    with Shop(own_shop.folder) as other_process:
        other_process.update_items([{"item_id": hidden, "hidden": True}, {"item_id": sold_out, "stock": 0}])
        other_process.rules.block(blocked)
    gone = [hidden, sold_out, blocked]
    for picks in (
        own_shop.recommend(user=SHOPPER, k=500),
        own_shop.recommend(k=500),
        own_shop.similar(item=rest[0], k=500),
    ):
        assert picks
        assert set(gone).isdisjoint(ids(picks))
    assert not own_shop.recommend(user=SHOPPER, among=gone)


def test_pins_and_boosts_move_an_item_until_they_are_cleared(own_shop):
    before = ids(own_shop.recommend(user=SHOPPER, k=60))
    own_shop.rules.pin(before[-1], place=3)
    own_shop.rules.boost(before[-2], factor=1e9)
    picks = own_shop.recommend(user=SHOPPER)
    assert (picks[0].item_id, picks[2].item_id, picks[2].reason) == (before[-2], before[-1], "picked by the shop")
    assert own_shop.rules.clear(before[-1]) == own_shop.rules.clear(before[-2]) == 1
    assert ids(own_shop.recommend(user=SHOPPER, k=60)) == before


def test_diversity_spreads_a_list_over_more_categories(demo_shop):
    item = demo_shop.recommend(slot="top", k=1)[0].item_id
    narrow, wide = ({p.item.category for p in demo_shop.similar(item=item, diversity=d)} for d in (0, 0.9))
    assert len(wide) > len(narrow)


def test_a_photo_finds_its_own_item(demo_shop, demo_files):
    item = demo_shop.recommend(slot="outer", k=1)[0].item
    assert demo_shop.similar(photo=demo_files.photos / item.image, k=1)[0].item_id == item.item_id


def test_threads_share_a_shop(own_shop):
    expected = ids(own_shop.recommend(user=SHOPPER))

    def work(number):
        own_shop.record({"user_id": f"visitor-{number}", "item_id": expected[0], "kind": "view"})
        return ids(own_shop.recommend(user=SHOPPER))

    with ThreadPoolExecutor(6) as pool:
        assert all(got == expected for got in pool.map(work, range(30)))


def test_another_process_gives_the_same_list(demo_shop):
    program = "import sys, modiste; print(*(p.item_id for p in modiste.Shop(sys.argv[1]).recommend(user=sys.argv[2])))"
    printed = subprocess.check_output([sys.executable, "-c", program, demo_shop.folder, SHOPPER], text=True)
    assert printed.split() == ids(demo_shop.recommend(user=SHOPPER))


def test_each_group_gets_its_own_style_and_not_the_tee_that_all_viewed(shop):
    for style in ("sport", "suit"):
        bought(shop, {f"{style}{n}": [f"{style}-{(n + step) % 6}" for step in range(3)] for n in range(5)})
        bought(shop, {f"{style}{n}": ["tee"] for n in range(5)}, "view")
    report = shop.train()
    assert any("Import a catalog" in note for note in report.notes)
    for user, items in shop.recommend_all(k=3).group_by("user_id").agg("item_id").iter_rows():
        assert all(item.startswith(user[:-1]) for item in items)


def test_shoppers_go_by_id_and_one_who_has_everything_stops_nobody(shop):
    bought(shop, {"2": ["007", "7", "c"], "0": ["007"], "1": ["7"]})
    shop.train()
    assert "history" in shop.recommend(user="2").note
    assert sorted(ids(shop.recommend(user="0"))) == ["7", "c"]
    assert dict(shop.recommend_all()["user_id"].value_counts().iter_rows()) == {"0": 2, "1": 2}


def test_exactly_k_when_k_qualify(shop):
    bought(shop, {f"u{n}": [f"i{item}" for item in range(n + 1)] for n in range(10)})
    shop.train(model="popular")
    assert ids(shop.recommend(k=3, exclude=["i8", "i9"])) == ["i0", "i1", "i2"]


def test_sizes_listed_as_items_are_one_garment(shop):
    shop.update_items({"item_id": f"jeans-{size}", "style_id": "jeans", "title": "Jeans"} for size in "SML")
    shop.update_items({"item_id": name, "title": name} for name in ("belt", "shirt"))
    bought(shop, {"owner": ["jeans-M"], "other": ["belt"], "third": ["belt", "jeans-S", "jeans-L"]})
    shop.train()
    assert sorted(ids(shop.recommend(user="owner"))) == ["belt", "shirt"]
    assert sum(item.startswith("jeans") for item in ids(shop.recommend(user="other", k=2))) == 1


def test_reasons_state_what_happened(shop):
    titles = {"shirt": "linen shirt", "hat": "straw hat", "blouse": "linen shirt with frills", "mug": "mug"}
    shop.update_items({"item_id": name, "title": title} for name, title in titles.items())
    bought(shop, {f"u{n}": ["shirt", "hat"] for n in range(4)} | {"me": ["shirt"], "late": ["hat"]})
    shop.train()
    reasons = {pick.item_id: pick.reason for pick in shop.recommend(user="me")}
    assert reasons["hat"] == "often bought after your linen shirt"
    assert reasons["blouse"] == "similar to your linen shirt"
    assert "linen" not in reasons["mug"]
    assert "after" not in shop.recommend(user="late", among=["shirt"])[0].reason
    assert "your" not in shop.recommend(seen=["shirt"], among=["hat"])[0].reason


def test_a_catalog_alone_trains_and_takes_new_items(shop):
    shop.update_items(
        {"item_id": f"{n}", "title": title} for n, title in enumerate(["linen shirt", "wool coat", "boots"])
    )
    assert any("no events" in note for note in shop.train().notes)
    shop.update_items({"item_id": "new", "title": "White linen shirt"})
    assert ids(shop.recommend(seen=["0"], k=1)) == ids(shop.similar(item="0", k=1)) == ["new"]


def test_a_new_item_is_seen_with_no_training(own_shop):
    like = own_shop.recommend(user=SHOPPER, k=1)[0].item
    own_shop.update_items({"item_id": "new", "title": like.title, "category": like.category, **like.attributes})
    assert "new" in ids(own_shop.recommend(user=SHOPPER, k=40))


def test_a_broken_photo_is_reported_and_its_item_still_works(shop, tmp_path, demo_files):
    (photos := tmp_path / "photos").mkdir()
    (photos / "good.jpg").write_bytes(next(demo_files.photos.iterdir()).read_bytes())
    (photos / "bad.jpg").write_bytes(b"not a photo")
    shop.update_items({"item_id": name, "title": "linen shirt"} for name in ("good", "bad"))
    notes = shop.import_files(photos=photos).notes + shop.train(photo_encoder="builtin").notes
    assert any("cannot be read" in note and "bad" in note for note in notes)
    assert ids(shop.similar(item="good")) == ["bad"]


def test_a_setting_comes_from_the_argument_then_the_environment_then_the_shop(shop, monkeypatch):
    bought(shop, {"u": ["a", "b"]})
    shop.configure(model="popular", seed=1, factors=2, epochs=2)
    monkeypatch.setenv("MODISTE_SEED", "2")
    monkeypatch.setenv("MODISTE_FACTORS", "3")
    used = shop.train(factors=4).settings
    assert [used[name] for name in ("model", "seed", "factors", "lags")] == ["popular", 2, 4, 2]


def test_a_model_can_be_rolled_back(own_shop):
    before = ids(own_shop.recommend(user=SHOPPER))
    assert own_shop.train(model="popular").version == 2
    assert ids(own_shop.recommend(user=SHOPPER)) != before
    assert own_shop.roll_back() == 1
    assert ids(own_shop.recommend(user=SHOPPER)) == before
