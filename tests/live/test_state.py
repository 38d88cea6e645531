import random

import numpy as np
import pytest

from modiste.errors import UnknownItemError
from modiste.live import Live
from modiste.store.database import Database


def test_catching_up_equals_loading_afresh(shop):
    rng, live = random.Random(1), Live(Database(shop.folder))
    shop.update_items({"item_id": "0", "title": "Tee"})
    for _ in range(40):
        item, size = str(rng.randrange(5)), rng.choice("SM")
        changes = [
            {"size": size, "stock": rng.randrange(2)},
            {"stock": rng.randrange(2)},
            {"price": rng.randrange(1, 9)},
            {"hidden": rng.random() < 0.3, "fit": size, "style_id": size},
        ]
        shop.update_items({"item_id": item} | rng.choice(changes))
        if rng.random() < 0.2:
            shop.record({"user_id": "ann", "item_id": str(rng.randrange(8))})
        kept, fresh = live.state().stock, Live(Database(shop.folder)).state().stock
        assert kept.catalog.numbers == fresh.catalog.numbers
        assert [kept.item(n) for n in range(len(kept.catalog))] == [fresh.item(n) for n in range(len(fresh.catalog))]
        np.testing.assert_array_equal(kept.available, fresh.available)
        np.testing.assert_array_equal(kept.catalog.styles, fresh.catalog.styles)


def test_a_state_in_hand_never_changes(shop):
    shop.update_items({"item_id": "a", "size": "S", "stock": 1})
    live = Live(Database(shop.folder))
    before = live.state()
    shop.update_items({"item_id": "a", "size": "S", "stock": 0})
    assert (live.state().stock.available[0], before.stock.available[0]) == (False, True)


def test_sizes_are_one_item_that_goes_by_id_handle_or_sku(shop):
    shop.update_items(
        [{"item_id": f"jeans-{c}", "handle": "jeans", "sku": c + size, "size": size} for c in "ab" for size in "SML"]
    )
    stock = Live(Database(shop.folder)).state().stock
    assert len(stock.catalog) == 2
    assert [stock.catalog.ids[n] for n in stock.numbers(["jeans-b", "aM"])] == ["jeans-b", "jeans-a"]
    assert (stock.marked(["jeans"]).sum(), stock.marked(["aM"]).sum()) == (2, 1)
    with pytest.raises(UnknownItemError):
        stock.numbers(["cords"])


def test_a_basket_is_one_step_in_an_order_that_owes_nothing_to_ids(shop):
    ids = [f"item-{n:02}" for n in range(20)]
    shop.record([{"user_id": "ann", "item_id": item, "timestamp": "2024-01-01T10:00:00"} for item in ids])
    state, _, trail = Live(Database(shop.folder)).state_and_trail("ann")
    order = [state.catalog.ids[item] for item in trail.items]
    assert set(trail.steps) == {0} and sorted(order) == ids and order not in (ids, ids[::-1])
