"""Shopify's webhooks, which may come twice and in any order.

Each first updates our records of what Shopify last said. Items, stock and events are then worked out from the records,
never from the one payload. So a repeat changes nothing, and no list of deliveries is kept.
"""

import json
from collections.abc import Callable
from typing import Any

from modiste.formats import shopify_payloads as payloads
from modiste.intake.shopify import customers, inventory, orders, products
from modiste.intake.shopify.delivery import Delivery
from modiste.store.database import Database

_ORDER_TOPICS = ("create", "updated", "cancelled", "paid", "fulfilled", "partially_fulfilled")

TOPICS: dict[str, tuple[type[payloads.Payload], Callable[[Delivery, Any], None]]] = {
    "products/create": (payloads.Product, products.take_product),
    "products/update": (payloads.Product, products.take_product),
    "products/delete": (payloads.Identified, products.take_product_deletion),
    "inventory_levels/update": (payloads.Level, inventory.take_level),
    "inventory_levels/disconnect": (payloads.Place, inventory.take_disconnection),
    "inventory_items/create": (payloads.InventoryItem, inventory.take_inventory_item),
    "inventory_items/update": (payloads.InventoryItem, inventory.take_inventory_item),
    **{f"orders/{event}": (payloads.Order, orders.take_order) for event in _ORDER_TOPICS},
    "orders/delete": (payloads.Identified, orders.take_order_deletion),
    "refunds/create": (payloads.Refund, orders.take_refund),
    "customers/create": (payloads.Customer, customers.take_customer),
    "customers/update": (payloads.Customer, customers.take_customer),
    "customers/delete": (payloads.Customer, customers.take_customer_deletion),
    "customers/redact": (payloads.Redaction, customers.take_redaction),
}


def receive(database: Database, topic: str, body: bytes | str, triggered_at: str | None) -> bool:
    if topic not in TOPICS:
        return False
    kind, take = TOPICS[topic]
    payload = kind.read(body)
    time = payloads.Trigger.read(json.dumps({"triggered_at": triggered_at})).triggered_at if triggered_at else None
    with database.writing() as write:
        take(Delivery(write, time), payload)
    return True
