from datetime import timedelta

import pytest

from modiste.errors import BadValueError
from modiste.store.changes import Changes
from tests.intake.shopify.story import ANN, SHIRT, Linked
from tests.shopify import MockShopify

ALL = {"shirt--red": "MS", "shirt--blue": "S", "coat--grey": "M"}


def only(webhooks, topic):
    return [webhook for webhook in webhooks if webhook.topic.startswith(topic)]


@pytest.fixture
def exported(shop, tmp_path):
    """A shop that knows an older store by its export alone."""
    store = MockShopify()
    store.now -= timedelta(days=1)
    store.add_product(*SHIRT)
    store.add_product("cap", "Cap", [("One", "CAP", 0)], options=("Size",), tracked=False)
    shop.import_files(store.export_products(tmp_path / "products.csv"))
    store.take()
    store.now += timedelta(days=1, minutes=1)
    return Linked(shop, store)


def test_an_export_adds_nothing_to_what_webhooks_said(linked, shop, store, tmp_path):
    store.edit(store.products["coat"], image={"id": 1, "src": "https://cdn.example.com/coat.jpg?v=1"})
    linked.hear()
    assert linked.on_sale() == ALL
    report = shop.import_files(store.export_products(tmp_path / "products.csv"), replace=True)
    assert (report.changes["items"], report.changed) == (Changes(unchanged=3), False)


def test_a_webhook_keeps_what_only_an_export_knows(linked, shop, store, tmp_path):
    store.add_product("mule-red", "Mule in Red", [("Red", "38", "M-R", 1)])
    columns = {"Google Shopping / Gender": "Female", "Fabric (product.metafields.shopify.fabric)": "linen"}
    shop.import_files(store.export_products(tmp_path / "products.csv", **columns))
    before = shop._live.state().catalog.rows
    assert "acme--clothes--female--mule" in before["style_id"]
    linked.hear()
    assert shop._live.state().catalog.rows.equals(before)


@pytest.mark.parametrize(
    "fields", [{"status": "draft"}, {"status": "archived"}, {"published_at": None}, {"product_type": "Gift Cards"}]
)
def test_what_is_not_for_sale_is_hidden_until_it_is(linked, store, fields):
    coat = store.products["coat"]
    before = {name: coat[name] for name in fields}
    store.edit(coat, **fields)
    linked.hear()
    assert "coat--grey" not in linked.on_sale()
    store.edit(coat, **before)
    linked.hear()
    assert linked.on_sale() == ALL


def test_levels_alone_sell_out_and_restock_and_may_come_first(linked, store):
    products = store.take()
    store.set_stock("C-M", 0)
    linked.hear(only(store.take(), "inventory_levels") + products)
    assert "coat--grey" not in linked.on_sale()
    store.set_stock("C-M", 5)
    linked.hear(only(store.take(), "inventory_levels"))
    assert linked.on_sale() == ALL


@pytest.mark.parametrize("step", [1, -1])
def test_one_empty_location_does_not_sell_out_the_others(linked, store, step):
    linked.hear()
    store.set_stock("C-M", 0, location=2)
    store.set_stock("R-S", 1, location=1)
    linked.hear(only(store.take(), "inventory_levels")[::step])
    assert linked.on_sale() == ALL
    store.set_stock("C-M", 0, location=1)
    linked.hear(only(store.take(), "inventory_levels"))
    assert "coat--grey" not in linked.on_sale()


def test_a_disconnected_location_no_longer_counts(linked, store):
    linked.hear()
    store.set_stock("C-M", 3, location=2)
    store.set_stock("C-M", 0, location=1)
    linked.hear(only(store.take(), "inventory_levels"))
    assert linked.on_sale() == ALL
    item = store.variant("C-M")[1]["inventory_item_id"]
    store.emit("inventory_levels/disconnect", {"inventory_item_id": item, "location_id": 2})
    linked.hear()
    assert "coat--grey" not in linked.on_sale()


def test_a_variant_that_keeps_selling_is_on_sale_at_zero(linked, store):
    coat, variant = store.variant("C-M")
    variant["inventory_policy"] = "continue"
    store.set_stock("C-M", -2)
    linked.hear()
    assert linked.on_sale() == ALL
    variant["inventory_policy"] = "deny"
    store.edit(coat)
    linked.hear()
    assert "coat--grey" not in linked.on_sale()


def test_an_older_api_says_in_the_product_what_is_untracked(linked, store):
    store.variant("C-M")[1]["inventory_management"] = None
    store.set_stock("C-M", 0)
    linked.hear(only(store.take(), "products"))
    assert linked.on_sale() == ALL


def test_an_exports_untracked_variant_stays_on_sale_until_it_is_tracked(exported):
    store = exported.store
    store.edit(store.products["cap"])
    exported.hear()
    assert "cap" in exported.on_sale()
    store.emit("inventory_items/update", {"id": store.variant("CAP")[1]["inventory_item_id"], "tracked": True})
    exported.hear()
    assert "cap" not in exported.on_sale()


def test_sizes_and_colours_that_shopify_no_longer_has_go(exported):
    shirt = exported.store.products["shirt"]
    exported.store.edit(shirt, variants=shirt["variants"][:1])
    exported.hear()
    assert exported.on_sale() == {"shirt--red": "S", "cap": "One"}


def test_variants_past_the_hundredth_stay_as_an_export_gave_them(linked, shop, store, tmp_path):
    sock = store.add_product("sock", "Sock", [(f"c{n // 40}", str(n % 40), f"S{n}", 1) for n in range(130)])
    shop.import_files(store.export_products(tmp_path / "products.csv"))
    linked.hear(only(store.take(), "products"))
    assert [len(shop.item(f"sock--c{n}").sizes) for n in range(4)] == [40, 40, 40, 10]
    store.edit(sock, handle="socks", variants=sock["variants"][1:])
    linked.hear()
    assert [len(shop.item(f"socks--c{n}").sizes) for n in range(4)] == [39, 40, 40, 10]
    assert set(linked.on_sale()) == {*ALL, *(f"socks--c{n}" for n in range(4))}


def test_a_new_handle_takes_history_rules_and_corrections_along(exported, shop):
    shop.record({"user_id": ANN, "item_id": "shirt--red"})
    shop.correct(slots={"shirt--red": "outer"})
    shop.rules.block("shirt--blue")
    exported.store.edit(exported.store.products["shirt"], handle="blouse")
    exported.hear()
    assert exported.on_sale() == {"blouse--red": "MS", "blouse--blue": "S", "cap": "One"}
    assert exported.history(ANN) == [("blouse--red", "purchase", 1)]
    assert [rule.item_id for rule in shop.rules.all()] == ["blouse--blue"]
    assert shop._live.state().catalog.rows.filter(item_id="blouse--red")["slot"].item() == "outer"
    assert (shop.item("R-S").item_id, shop.status().items) == ("blouse--red", 3)


def test_a_copy_with_the_same_skus_is_no_renaming(exported):
    exported.store.add_product("shirt-copy", *SHIRT[1:], status="draft")
    exported.hear()
    assert set(exported.on_sale()) == {"shirt--red", "shirt--blue", "cap"}


@pytest.mark.parametrize("step", [1, -1])
def test_a_deleted_products_handle_may_be_used_again(linked, store, step):
    store.delete_product(store.products["coat"])
    store.add_product("coat", "Rain coat", [("Yellow", "L", "Y-L", 1)])
    linked.hear(store.take()[::step])
    assert linked.on_sale() == {"shirt--red": "MS", "shirt--blue": "S", "coat--yellow": "L"}


def test_a_product_may_lose_its_colour_option(linked, store):
    linked.hear()
    coat = store.products["coat"]
    coat["variants"].clear()
    store.add_variant(coat, "L", "C-L", 1)
    store.edit(coat, options=[{"name": "Size", "position": 1}])
    linked.hear()
    assert linked.on_sale() == {"shirt--red": "MS", "shirt--blue": "S", "coat": "L"}


def test_two_changes_in_one_second_go_by_their_trigger(linked, store):
    coat = store.products["coat"]
    for title in ("Zibeline coat", "Alpaca coat"):
        store.emit("products/update", coat | {"title": title})
    linked.hear(store.take()[::-1])
    assert linked.shop.item("coat").title == "Alpaca coat"


def test_a_bad_payload_changes_nothing(linked, store):
    linked.hear()
    coat, variant = store.variant("C-M")
    variant["price"] = "free"
    store.edit(coat, status="draft")
    with pytest.raises(BadValueError, match=r"variants\.0\.price"):
        linked.hear()
    assert linked.on_sale() == ALL


@pytest.mark.parametrize(("before", "after"), [(None, "C-M"), ("C-M", None), ("C-M", "NEW")])
def test_a_variant_whose_code_changes_keeps_its_stock_and_sells_out(linked, store, before, after):
    coat, variant = store.variant("C-M")
    store.take()
    for sku in (before, after):
        variant["sku"] = sku
        store.edit(coat)
        linked.hear()
    assert linked.on_sale() == {"coat--grey": "M"}
    store.set_stock(after, 0)
    linked.hear()
    assert linked.on_sale() == {}
