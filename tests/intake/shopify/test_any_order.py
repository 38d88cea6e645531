import random
from datetime import UTC, datetime

import pytest

from modiste import Shop
from modiste.store.shoppers import set_secret
from tests.intake.shopify.story import ANN, BO, COAT, SHIRT, Linked
from tests.shopify import MockShopify


def story(folder):
    store = MockShopify(now=datetime(2025, 3, 1, tzinfo=UTC), locations=(1, 2))
    shirt, coat = store.add_product(*SHIRT), store.add_product(*COAT)
    cap = store.add_product("cap", "Cap", [("One", "CAP", 0)], options=("Size",), tracked=False)
    ann, bo, cy = (store.add_customer(email) for email in (ANN, BO, "cy@example.com"))
    first = store.place_order(ann, {"R-S": 2, "C-M": 1, "B-S": 1})
    store.set_stock("R-S", 0)
    store.set_stock("C-M", 2, location=2)
    store.set_stock("C-M", 0)
    store.refund(first, {"B-S": 1}, "cancel")
    store.fulfil(first)
    store.add_variant(coat, "Navy", "L", "C-L", 1)
    store.edit(coat, handle="overcoat", title="Overcoat")
    store.refund(first, {"R-S": 1})
    store.cancel(store.place_order(bo, {"R-M": 1}))
    goodwill = store.place_order(bo, {"C-L": 1})
    store.fulfil(goodwill)
    store.refund(goodwill, {"C-L": 1}, "no_restock", in_full=True)
    store.place_order(None, {"CAP": 1, "B-S": 1})
    store.place_order(ann, {"CAP": 1}, test=True)
    store.place_order(cy, {"CAP": 3})
    store.emit("customers/delete", {"id": cy["id"]})
    del shirt["variants"][2]
    for variant in shirt["variants"]:
        variant |= {"option1": "Crimson", "price": "35.00"}
    store.edit(shirt)
    store.delete_product(cap)
    return store.take(), store.export_orders(folder / "orders.csv")


def after(shop, steps):
    with shop._database.writing() as write:
        set_secret(write, "the same in each shop")
    linked = Linked(shop, None)
    for step in steps:
        linked.hear([step]) if hasattr(step, "topic") else shop.import_files(step)
    return linked


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story")
    webhooks, export = story(folder)
    with Shop(folder / "shop") as shop:
        linked = after(shop, webhooks)
        yield [*webhooks, export], linked, linked.everything()


def test_the_story_in_its_own_order(told):
    _, linked, everything = told
    assert linked.on_sale() == {"shirt--crimson": "M", "overcoat--grey": "M", "overcoat--navy": "L"}
    assert linked.history(ANN) == [
        ("overcoat--grey", "purchase", 1),
        ("shirt--crimson", "purchase", 2),
        ("shirt--crimson", "return", 1),
    ]
    assert linked.history(BO) == [("overcoat--navy", "purchase", 1)]
    assert (len(everything["events"]), everything["counts"]) == (6, (2, 0))


@pytest.mark.parametrize("seed", range(4))
def test_any_order_with_repeats_and_an_export_gives_the_same_shop(told, either_shop, seed):
    steps, _, everything = told
    rng = random.Random(seed)
    steps = steps + rng.sample(steps, 10)
    rng.shuffle(steps)
    assert after(either_shop, steps).everything() == everything


def test_backwards_too(told, shop):
    steps, _, everything = told
    assert after(shop, steps[::-1]).everything() == everything
