from datetime import timedelta

import pytest

from modiste import Shop
from modiste.store.shopify import Records
from tests.intake.shopify.story import ANN, BO, Linked

BOUGHT, RETURNED = ("coat--grey", "purchase", 2), ("coat--grey", "return", 2)


@pytest.fixture
def ann(store):
    store.now -= timedelta(hours=1)  # so that an erasure comes after her orders
    return store.add_customer(ANN)


def kinds_recorded(shop):
    with shop._database.reading() as connection:
        return {record.kind for record in Records(connection).all()}


@pytest.mark.parametrize("export_first", [True, False])
@pytest.mark.parametrize(
    ("ending", "history"),
    [
        (lambda store, order: None, [BOUGHT]),
        (lambda store, order: store.cancel(order), []),
        (lambda store, order: store.emit("orders/delete", {"id": order["id"]}), []),
        (lambda store, order: store.update_order(order, test=True), []),
        (lambda store, order: store.refund(order, {"C-M": 2}, in_full=True), [BOUGHT, RETURNED]),
        (lambda store, order: store.refund(order, {"C-M": 1}), [BOUGHT, ("coat--grey", "return", 1)]),
        (lambda store, order: store.refund(order, {"C-M": 2}, "no_restock", in_full=True), [BOUGHT]),
        (
            lambda store, order: store.refund(order, {"C-M": 2}, "no_restock", **{"return": {"id": 1}}),
            [BOUGHT, RETURNED],
        ),
        (lambda store, order: store.refund(order, {}, in_full=True), [BOUGHT]),
        (lambda store, order: store.refund(order, {"C-M": 2}, "cancel", in_full=True), []),
    ],
    ids=["paid", "cancelled", "deleted", "test", "returned", "half", "kept", "damaged", "money alone", "never sent"],
)
def test_an_order_by_webhook_and_by_export_counts_once(linked, store, ann, tmp_path, export_first, ending, history):
    order = store.place_order(ann, {"C-M": 2})
    store.fulfil(order)
    ending(store, order)
    export = store.export_orders(tmp_path / "orders.csv")
    steps = [lambda: linked.shop.import_files(export), linked.hear]
    for step in steps if export_first else steps[::-1]:
        step()
    assert linked.history(ANN) == linked.history(ann["id"]) == history
    assert linked.shop.status().events == len(history)


def test_a_late_webhook_does_not_undo_an_exports_cancellation(linked, store, ann, tmp_path):
    order = store.place_order(ann, {"C-M": 2})
    late = store.take()
    store.cancel(order)
    linked.shop.import_files(store.export_orders(tmp_path / "orders.csv"))
    linked.hear(late)
    assert linked.history(ANN) == []


def test_a_refund_waits_for_its_order(linked, store, ann):
    order = store.place_order(ann, {"C-M": 2})
    earlier = store.take()
    store.refund(order, {"C-M": 2})
    linked.hear([store.take()[0], *earlier])
    assert linked.history(ANN) == [BOUGHT, RETURNED]


def test_an_edit_adds_and_removes_lines(linked, store, ann):
    order = store.place_order(ann, {"C-M": 3, "R-S": 1})
    order["line_items"][0]["current_quantity"] = 2
    order["line_items"].append(store.line("B-S", 1))
    store.refund(order, {"R-S": 1}, "no_restock")
    linked.hear()
    assert linked.history(ANN) == [BOUGHT, ("shirt--blue", "purchase", 1)]


def test_guests_go_by_their_email_or_are_baskets(linked, store):
    store.place_order(None, {"C-M": 2}, email=ANN)
    store.place_order(None, {"R-S": 1, "B-S": 1})
    linked.hear()
    status = linked.shop.status()
    assert (linked.history(ANN), status.events, status.shoppers) == ([BOUGHT], 3, 1)


def test_a_customer_keeps_one_history_through_a_new_email(linked, shop, store, ann):
    shop.identify(visitor=ANN, user="crm-7")
    shop.record({"user_id": "Ann@New.example", "item_id": "coat--grey", "kind": "view"})
    store.place_order(ann, {"C-M": 2}, email=BO)
    store.emit("customers/update", ann | {"email": "ann@new.example"})
    linked.hear()
    for name in ("crm-7", ANN, ann["id"]):
        assert linked.history(name) == [BOUGHT, ("coat--grey", "view", 1)]
    assert linked.history(BO) == []


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("named", [["id"], ["email"], ["id", "email"]])
def test_an_erased_customer_is_not_brought_back(linked, shop, store, ann, tmp_path, named, step):
    store.refund(store.place_order(ann, {"C-M": 2}), {"C-M": 1})
    store.redact({name: ann[name] for name in named}, [store.place_order(None, {"R-S": 1}, email=BO)])
    webhooks = store.take()
    linked.hear(webhooks[::step] + webhooks)
    shop.import_files(store.export_orders(tmp_path / "orders.csv"))
    assert (shop.status().events, shop.status().shoppers) == (0, 0)
    assert not kinds_recorded(shop) & {"order", "awaited"}

    store.now += timedelta(hours=2)
    store.place_order(ann, {"C-M": 2})
    linked.hear()
    assert linked.history(ANN) == [BOUGHT]


def test_erasing_by_hand_deletes_orders_and_refunds_and_an_older_export_does_not_restore_them(
    linked, store, ann, tmp_path
):
    store.refund(store.place_order(ann, {"C-M": 2}), {"C-M": 1})
    linked.hear()
    linked.shop.export(tmp_path / "export")
    assert linked.shop.erase(ANN) == 2
    assert not kinds_recorded(linked.shop) & {"order", "refund"}
    linked.shop.import_files(tmp_path / "export")
    assert "order" not in kinds_recorded(linked.shop) and linked.shop.status().events == 0


@pytest.mark.parametrize("by", ["backup", "export"])
def test_a_copy_of_the_shop_goes_on_where_it_was(either_shop, store, ann, tmp_path, by):
    shop = either_shop
    store.now += timedelta(hours=2)
    order = store.place_order(ann, {"C-M": 2})
    store.edit(store.products["coat"], title="Old name", handle="parka")
    stale = store.outbox[-1]
    store.edit(store.products["coat"], title="Wool coat", handle="coat")
    with Shop(tmp_path / "first") as first:
        Linked(first, store).hear()
        getattr(first, by)(tmp_path / "copy")
    shop.restore(tmp_path / "copy") if by == "backup" else shop.import_files(tmp_path / "copy")
    store.refund(order, {"C-M": 2})
    store.set_stock("B-S", 0)
    linked = Linked(shop, store)
    linked.hear([stale, *(one for one in store.take() if one.topic in ("refunds/create", "inventory_levels/update"))])
    assert linked.history(ANN) == [BOUGHT, RETURNED]
    assert (linked.on_sale(), shop.status().unknown_items) == ({"shirt--red": "MS", "coat--grey": "M"}, 0)
    shop.backup(tmp_path / "back")
    with Shop(tmp_path / "back") as back:
        assert kinds_recorded(back) == kinds_recorded(shop)
