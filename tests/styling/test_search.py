"""The search on random wardrobes, against the rules written out plainly and against trying every outfit."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from modiste.catalog import AUDIENCES, SLOTS
from modiste.language import USES, Traits
from modiste.outfits import StyleDistance
from modiste.styling.capsule import CapsuleSearch
from modiste.styling.orders import Order, Want
from modiste.styling.search import search_outfits
from modiste.styling.wardrobe import ANY_SETTING, BAG, BOTTOM, ONE_PIECE, SHOES, TOP, Wardrobe

NOBODY = np.zeros(0, np.int32)


def random_traits(rng, count, **fixed):
    slot = rng.integers(len(SLOTS), size=count).astype(np.int8)
    family = np.where(slot == SLOTS.index("accessory"), rng.choice(["hat", "ring", "earrings"], count), "thing")
    traits = Traits(
        slot=slot,
        audience=rng.integers(len(AUDIENCES), size=count).astype(np.int8),
        garment=family,
        family=family,
        colour=np.full(count, ""),
        doubtful=np.zeros(count, bool),
        formality=np.full(count, 2.5, np.float32),
        seasons=rng.choice([15, 15, 15, 2, 3, 12, 8, 13], count).astype(np.uint8),
        use=rng.choice([0] * 9 + [USES.index("sleep")], count).astype(np.int8),
        baby=np.zeros(count, bool),
    )
    return replace(traits, **{name: np.full_like(getattr(traits, name), value) for name, value in fixed.items()})


def plain_order(traits, rng):
    count = len(traits)
    prices = rng.integers(5, 100, count).astype(float)
    return Order(Wardrobe.of(traits), NOBODY, np.ones(count, bool), ANY_SETTING, np.zeros(count, np.float32), prices)


def unalike(items, others):
    return np.zeros((len(items), len(others)), np.float32)


def search(order, matcher, k=1):
    return search_outfits(order, matcher, k, styles=np.arange(len(order.allowed)), likeness=unalike)


def keeps_the_rules(items, traits, order):
    slots = [SLOTS[traits.slot[item]] for item in items]
    places = [traits.family[i] if slot == "accessory" else slot for i, slot in zip(items, slots, strict=True)]
    audiences = {AUDIENCES[traits.audience[item]] for item in items}
    return (
        {"top", "bottom", "one-piece"}.intersection(slots) in ({"top", "bottom"}, {"one-piece"})
        and "shoes" in slots
        and "none" not in slots
        and len(set(places)) == len(places)
        and (audiences == {"children"} or audiences <= {"women", "anyone"} or audiences <= {"men", "anyone"})
        and np.bitwise_and.reduce(traits.seasons[list(items)]) != 0
        and len(set(traits.use[list(items)])) == 1
        and set(order.given) <= set(items)
        and all(order.allowed[item] for item in items if item not in order.given)
        and (order.budget is None or order.prices[list(items)].sum() <= order.budget)
        and not any(second in order.blocked.get(first, ()) for first, second in combinations(items, 2))
    )


def every_bare_outfit(traits):
    of = {slot: np.flatnonzero(traits.slot == slot).tolist() for slot in (TOP, BOTTOM, ONE_PIECE, SHOES)}
    return [*product(of[TOP], of[BOTTOM], of[SHOES]), *product(of[ONE_PIECE], of[SHOES])]


@pytest.mark.parametrize("seed", range(80))
def test_outfits_keep_the_rules_and_are_found_whenever_one_exists(seed):
    rng = np.random.default_rng(seed)
    traits = random_traits(rng, 70)
    order, blocked = plain_order(traits, rng), {}
    order.prices[rng.random(70) < 0.1] = np.nan
    for first, second in rng.integers(70, size=(150, 2)).tolist():
        blocked.setdefault(first, []).append(second)
        blocked.setdefault(second, []).append(first)
    order = replace(
        order,
        given=rng.choice(np.flatnonzero(traits.slot != SLOTS.index("none")), seed % 2).astype(np.int32),
        allowed=rng.random(70) < 0.8,
        appeal=rng.normal(size=70).astype(np.float32),
        budget=None if seed % 5 == 0 else float(rng.integers(40, 260)),
        blocked=blocked,
    )
    found = search(order, StyleDistance(rng.normal(size=(70, 4)).astype(np.float32)), k=4)
    assert all(keeps_the_rules(items, traits, order) for items in found)
    assert len(set(map(frozenset, found))) == len(found)
    bare = ({*items, *order.given.tolist()} for items in every_bare_outfit(traits))
    assert bool(found) == any(keeps_the_rules(sorted(items), traits, order) for items in bare)


@pytest.mark.parametrize("seed", range(5))
def test_the_very_lowest_budget_is_met_in_a_large_catalog_where_the_dear_items_appeal(seed):
    rng = np.random.default_rng(seed)
    traits = random_traits(rng, 6000)
    order = plain_order(traits, rng)
    order = replace(order, prices=order.prices + rng.random(6000), appeal=order.prices.astype(np.float32))
    matcher, lowest = StyleDistance(rng.normal(size=(6000, 4)).astype(np.float32)), replace(order, budget=1).least_cost
    (items,) = search(replace(order, budget=lowest), matcher)
    assert keeps_the_rules(items, traits, replace(order, budget=lowest + 1e-6))
    assert not search(replace(order, budget=lowest - 0.001), matcher)


def test_pieces_are_chosen_for_each_other_and_not_slot_by_slot():
    rng = np.random.default_rng(0)
    traits = random_traits(rng, 7, audience=0, seasons=15, use=0)
    traits.slot[:] = [BAG, TOP, TOP, BOTTOM, BOTTOM, SHOES, SHOES]
    # The first of each slot is nearest to the bag, but they lie in three directions from it.
    points = np.array([[0, 0], [1, 0], [0, 1.2], [-0.5, -0.87], [0, 1.2], [-0.87, 0.3], [0, 1.2]], np.float32)
    order = replace(plain_order(traits, rng), given=np.array([0], np.int32))
    assert sorted(search(order, StyleDistance(points))[0]) == [0, 2, 4, 6]


def test_a_wanted_piece_is_in_every_outfit_and_the_other_pieces_change():
    rng = np.random.default_rng(0)
    traits = random_traits(rng, 200, audience=0, seasons=15, use=0)
    skirt = np.flatnonzero(traits.slot == BOTTOM)[0]
    order = replace(plain_order(traits, rng), wants=[Want(BOTTOM, np.arange(200) == skirt)])
    found = search(order, StyleDistance(rng.normal(size=(200, 4)).astype(np.float32)), k=5)
    assert len(found) == 5
    assert all(set(first) & set(second) == {skirt} for first, second in combinations(found, 2))


@pytest.mark.parametrize("seed", range(4))
def test_a_capsule_comes_close_to_the_best_of_all_choices(seed):
    rng = np.random.default_rng(seed)
    traits = random_traits(rng, 12, audience=0, seasons=15, use=0)
    traits.slot[:] = [TOP] * 5 + [BOTTOM] * 4 + [SHOES] * 3
    matcher = StyleDistance(rng.normal(size=(12, 3)).astype(np.float32))
    capsules = CapsuleSearch(plain_order(traits, rng), matcher, NOBODY)
    good = [set(items) for items in capsules.counted(np.arange(12)).outfits]
    most = max(sum(items <= set(choice) for items in good) for choice in combinations(range(12), 6))
    pieces = capsules.best(6, styles=np.arange(12), likeness=unalike)
    assert len(pieces) <= 6
    assert len(capsules.counted(pieces).outfits) >= most - 1 > 0
