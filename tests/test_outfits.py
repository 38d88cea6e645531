"""Outfits through `Shop`, on the demo shop."""

import random
from itertools import combinations

import polars as pl
import pytest

from modiste import ModisteError

MAIN = ("top", "bottom", "one-piece", "shoes")


@pytest.fixture(scope="module")
def facts(demo_shop):
    return {row["item_id"]: row for row in demo_shop.slots().iter_rows(named=True)}


@pytest.fixture(scope="module")
def look(demo_shop):
    return demo_shop.outfits(text="a shirt and trousers", audience="women", k=1)[0]


def one(outfit, slot):
    return next(pick for pick in outfit.items if pick.slot == slot)


def some(facts, **wanted):
    return next(item for item, row in facts.items() if wanted.items() <= row.items())


@pytest.mark.parametrize("seed", range(4))
def test_the_rules_hold_together(demo_shop, demo_files, facts, seed):
    rng, answered = random.Random(seed), 0
    stock = pl.read_csv(next(path for path in demo_files.tables if path.stem == "stock"), infer_schema=False)
    in_stock = set(stock.filter(pl.col("stock") != "0").select("item_id", "size").iter_rows())
    for _ in range(15):
        given, *excluded = rng.sample(sorted(facts), 30)
        items, size, budget = rng.choice([[], [given]]), rng.choice("SML"), rng.randrange(120, 700)
        outfits = demo_shop.outfits(
            items=items,
            text=rng.choice([None, "work", "a cold day", "summer party, nothing black"]),
            user=rng.choice([None, "shopper-0002"]),
            sizes={"top": size},
            budget=budget,
            exclude=excluded,
        )
        assert outfits or outfits.note.startswith("No outfit fits")
        answered += bool(outfits)
        for outfit in outfits:
            slots = [pick.slot for pick in outfit.items if pick.slot != "accessory"]
            assert sorted(set(slots) & set(MAIN)) in (["bottom", "shoes", "top"], ["one-piece", "shoes"])
            assert len(set(slots)) == len(slots)
            assert len({facts[item]["audience"] for item in outfit.item_ids} - {"anyone"}) <= 1
            assert set(items) <= set(outfit.item_ids)
            assert not set(excluded) & set(outfit.item_ids)
            assert outfit.price == pytest.approx(sum(pick.item.price for pick in outfit.items))
            assert outfit.price <= budget
            tops = [pick.item_id for pick in outfit.items if pick.slot == "top" and pick.item_id not in items]
            assert all((top, size) in in_stock for top in tops)
    assert answered >= 8


def test_outfits_come_best_first_and_share_no_main_piece(demo_shop):
    outfits = demo_shop.outfits(audience="women", k=4)
    assert [outfit.score for outfit in outfits] == sorted((outfit.score for outfit in outfits), reverse=True)
    mains = [{pick.item_id for pick in outfit.items if pick.slot in MAIN} for outfit in outfits]
    assert len(mains) == 4
    assert not any(first & second for first, second in combinations(mains, 2))


def test_the_budget_that_a_note_names_is_just_enough(demo_shop):
    none = demo_shop.outfits(budget=5)
    assert not none
    assert "budget of 5.00 binds" in none.note
    least = float(none.note.split()[-1].rstrip("."))
    assert demo_shop.outfits(budget=least)[0].price == least
    assert not demo_shop.outfits(budget=least - 0.01)


def test_a_size_that_binds_is_named(demo_shop):
    assert demo_shop.outfits(sizes={"shoes": "EU 60"}).note == "No outfit fits: sizes is what binds, leaving no shoes."
    assert demo_shop.outfits(sizes="Medium"), "a letter says nothing of shoes"


def test_given_items_that_clash_are_named(demo_shop, facts):
    dress, skirt = some(facts, slot="one-piece"), some(facts, slot="bottom")
    assert "are worn in the same place" in demo_shop.outfits(items=[dress, skirt]).note
    assert "different audiences" in demo_shop.outfits(items=[dress, some(facts, slot="shoes", audience="men")]).note
    assert "the audience is men" in demo_shop.outfits(items=[dress], audience="men").note
    winter = some(facts, garment="beanie")
    assert "share no season" in demo_shop.outfits(items=[winter, some(facts, garment="sandals")]).note


def test_words_name_refuse_and_set_a_budget(demo_shop, facts):
    outfits = demo_shop.outfits(text="blue jeans for a man, nothing black, under 400")
    assert len(outfits) == 3
    for outfit in outfits:
        assert facts[one(outfit, "bottom").item_id]["garment"] == "jeans"
        assert all(pick.item.colour.lower() != "black" for pick in outfit.items)
        assert all(facts[item]["audience"] in ("men", "anyone") for item in outfit.item_ids)
        assert outfit.price <= 400
        assert "jeans" in outfit.reason


def test_what_the_shop_lacks_is_said(demo_shop, facts):
    outfits = demo_shop.outfits(text="fuchsia jeans")
    assert "no fuchsia jeans" in outfits.note
    assert facts[one(outfits[0], "bottom").item_id]["garment"] == "jeans"
    assert "made no difference" in demo_shop.outfits(text="zzyzx").note


def test_taste_changes_the_result(demo_shop):
    firsts = {tuple(demo_shop.outfits(user=f"shopper-{n:04}", k=1)[0].item_ids) for n in range(1, 13)}
    assert len(firsts) >= 6


def test_a_product_shot_is_built_around(demo_shop, look):
    shoes = one(look, "shoes")
    outfit = demo_shop.outfits(photo=shoes.photo.read_bytes(), k=1)[0]
    assert shoes.item_id in outfit.item_ids
    assert "like the photo" in one(outfit, "shoes").reason


def test_a_swap_changes_one_piece_only(demo_shop, look):
    shoes = one(look, "shoes").item_id
    swapped = demo_shop.swap(look.item_ids, item=shoes, k=2)
    assert len({one(outfit, "shoes").item_id for outfit in swapped} - {shoes}) == 2
    for outfit in swapped:
        assert set(outfit.item_ids) ^ set(look.item_ids) == {shoes, one(outfit, "shoes").item_id}
    assert "budget" in demo_shop.swap(look.item_ids, item=shoes, budget=1).note
    with pytest.raises(ModisteError, match="not in the outfit"):
        demo_shop.swap([one(look, "top").item_id], item=shoes)


def test_rules_and_stock_hold_from_the_next_answer(own_shop, look):
    top, bottom = one(look, "top").item_id, one(look, "bottom").item_id
    first = own_shop.match([top], slot="shoes")[0].item_id
    own_shop.rules.block_pair(top, first)
    own_shop.update_items({"item_id": bottom, "hidden": True})
    shown = {item for outfit in own_shop.outfits(items=[top], k=8) for item in outfit.item_ids}
    assert not {first, bottom} & (shown | {pick.item_id for pick in own_shop.match([top], k=200)})
    assert not own_shop.match([top], among=[first, bottom])
    assert "blocked pair" in own_shop.outfits(items=[top, first]).note
    assert "not on sale" in own_shop.outfits(items=[bottom]).note
    last = own_shop.match([top], slot="shoes", k=200)[-1].item_id
    own_shop.rules.boost(last, factor=1e30)
    assert own_shop.match([top], slot="shoes")[0].item_id == last
    assert last in own_shop.outfits(items=[top], k=1)[0].item_ids


def test_a_new_item_and_a_correction_need_no_training(own_shop):
    own_shop.update_items({"item_id": "new", "title": "Turquoise linen dungarees", "audience": "women", "price": 40})
    assert own_shop.similar(text="turquoise dungarees")[0].item_id == "new"
    assert one(own_shop.outfits(text="dungarees")[0], "one-piece").item_id == "new"
    own_shop.correct(slots={"new": "bottom"}, audiences={"new": "men"})
    outfit = own_shop.outfits(items=["new"])[0]
    assert one(outfit, "bottom").item_id == "new"
    audiences = own_shop.slots().filter(pl.col("item_id").is_in(outfit.item_ids))["audience"]
    assert set(audiences) <= {"men", "anyone"}


def test_match_offers_other_slots_in_one_order(demo_shop, look):
    top = one(look, "top").item_id
    picks = demo_shop.match([top], k=200)
    assert not {"top", "one-piece", "none"} & {pick.slot for pick in picks}
    assert len({pick.slot for pick in picks[:10]}) >= 3
    assert demo_shop.match([top], slot="shoes")[0] == next(pick for pick in picks if pick.slot == "shoes")
    assert picks[0].reason


def test_scores_stand_alone_and_follow_the_request(demo_shop):
    work, weekend = (demo_shop.outfits(text=text, k=1)[0].item_ids for text in ("a job interview", "the beach"))
    for request, best in (("a job interview", 0), ([("stylist", "Where to?"), ("shopper", "the beach")], 1)):
        scores = demo_shop.score_outfits([work, weekend], request=request)
        assert scores.index(max(scores)) == best
        assert demo_shop.score_outfits([weekend[::-1]], request=request) == pytest.approx(scores[1:])
    assert demo_shop.score_outfits([]) == []


def test_a_capsule_beats_the_best_sellers_and_uses_what_is_owned(demo_shop, look):
    capsule = demo_shop.capsule(pieces=8, audience="women")
    assert len(capsule.items) == 8
    assert capsule.outfit_count > capsule.popular_outfit_count
    assert {item for outfit in capsule.outfits for item in outfit.item_ids} <= {p.item_id for p in capsule.items}
    shoes = one(look, "shoes").item_id
    around = demo_shop.capsule(pieces=2, owned=[shoes], text="trousers")
    assert [pick.item_id for pick in around.owned] == [shoes]
    assert shoes not in {pick.item_id for pick in around.items}
    assert "too few pieces" in demo_shop.capsule(pieces=1).note


def test_styles_have_names_and_outfits_of_their_own(demo_shop):
    styles = demo_shop.styles(k=4)
    assert len({style.name for style in styles}) == 4
    assert len({tuple(style.outfit.item_ids) for style in styles}) == 4
    for style in styles:
        assert len({pick.item_id for pick in style.items} & set(style.outfit.item_ids)) >= 2


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda shop, item: shop.outfits(items=["nothing"]), "no item"),
        (lambda shop, item: shop.outfits(items=[item], exclude=[item]), "also to be kept"),
        (lambda shop, item: shop.outfits(budget=float("nan")), "budget"),
        (lambda shop, item: shop.outfits(k=51), "k:"),
        (lambda shop, item: shop.outfits(photo=b"not a photo"), "cannot be read as a photo"),
        (lambda shop, item: shop.match([]), "items"),
        (lambda shop, item: shop.score_outfits([item]), "outfits"),
        (lambda shop, item: shop.judge_outfit([item, item], good=True), "two different items"),
        (lambda shop, item: shop.correct(slots={item: "hat"}), "slots"),
        (lambda shop, item: shop.correct(slots={"nothing": "top"}), "no item"),
    ],
)
def test_bad_requests_name_their_cause(demo_shop, look, ask, message):
    with pytest.raises(ModisteError, match=message):
        ask(demo_shop, look.item_ids[0])
