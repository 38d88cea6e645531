"""Orders and their refunds, as purchases and returns."""

from collections.abc import Sequence

from modiste.formats.shopify_payloads import Customer, Identified, Order, Refund, Variant
from modiste.formats.shopify_rows import item_ids, order_events
from modiste.intake.shopify.customers import admit
from modiste.intake.shopify.delivery import Delivery
from modiste.store.events import drop_events
from modiste.store.shopify import Record, Records
from modiste.store.shoppers import Shoppers


def take_order(delivery: Delivery, order: Order) -> None:
    records, buyer = delivery.records, Customer() if order.test else order.buyer
    if not admit(delivery, buyer, order.created_at, redacted=records.one("redacted-order", order.id) is not None):
        return
    user_id = Shoppers(delivery.write.connection).stored_id(buyer.ids[0]) if buyer.ids else None
    own = delivery.record("order", order.id, None, order.model_dump_json(), order.updated_at)
    refunds = [
        own._replace(kind="refund", id=refund.id, parent=order.id, body=refund.model_dump_json())
        for refund in order.refunds
    ]
    if records.keep([own._replace(user_id=user_id), *refunds]):
        _settle(delivery, order.id)


def take_refund(delivery: Delivery, refund: Refund) -> None:
    record = delivery.record("refund", refund.id, refund.order_id, refund.model_dump_json(), refund.created_at)
    if delivery.records.keep([record]):
        _settle(delivery, refund.order_id)


def take_order_deletion(delivery: Delivery, order: Identified) -> None:
    if delivery.records.keep([Record("deleted-order", order.id)]):
        _settle(delivery, order.id)


def settle_awaiting(delivery: Delivery, variants: Sequence[str]) -> None:
    """Lines that came before these variants were matched by SKU or name, and can now be matched for certain."""
    awaited = delivery.records.under("awaited", variants)
    delivery.records.drop(awaited)
    for order_id in sorted({record.body for record in awaited}):
        _settle(delivery, order_id)


def _settle(delivery: Delivery, order_id: str) -> None:
    """Make the order's events say what its records do, in the place of what an export or an earlier webhook said."""
    records = delivery.records
    record = records.one("order", order_id)
    if record is None or not (order := Order.read(record.body)).line_items:
        return
    variants = sorted({line.variant_id for line in order.line_items if line.variant_id})
    items = _items_of(records, variants)
    records.keep(
        record._replace(kind="awaited", id=f"{variant}/{order_id}", parent=variant, body=order_id)
        for variant in variants
        if variant not in items
    )
    refunds = [Refund.read(refund.body) for refund in records.under("refund", [order_id])]
    # A test order is withdrawn and not passed over, since an export does not mark it.
    void = order.test or records.one("deleted-order", order_id) is not None
    events = order_events(order, refunds, record.user_id, items, void=void)
    drop_events(delivery.write, events["event_id"].to_list())
    delivery.apply([("events", events)])


def _items_of(records: Records, variant_ids: Sequence[str]) -> dict[str | None, str]:
    variants = records.by_id("variant", variant_ids)
    products = records.by_id("product", [variant.parent or "" for variant in variants.values()])
    named = [(products[variant.parent or ""].parent or "", Variant.read(variant.body)) for variant in variants.values()]
    return dict(zip(variants, item_ids(named), strict=True))
