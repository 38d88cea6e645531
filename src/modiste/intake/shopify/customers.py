"""Customers: one shopper for a number and an email, and erasing them."""

from datetime import datetime

from modiste.formats.shopify_payloads import Customer, Redaction
from modiste.intake.shopify.delivery import Delivery
from modiste.store.shopify import Record
from modiste.store.shoppers import Shoppers
from modiste.store.times import time_of
from modiste.tables import now


def take_customer(delivery: Delivery, customer: Customer) -> None:
    if customer.id and customer.email:
        admit(delivery, customer, customer.created_at)


def take_customer_deletion(delivery: Delivery, customer: Customer) -> None:
    shoppers = Shoppers(delivery.write.connection)
    for name in customer.ids:
        shoppers.erase(name, now())


def take_redaction(delivery: Delivery, redaction: Redaction) -> None:
    """The orders that it lists may have been placed as a guest, under another email."""
    delivery.records.keep(Record("redacted-order", order) for order in redaction.orders_to_redact)
    orders = delivery.records.by_id("order", redaction.orders_to_redact).values()
    shoppers = Shoppers(delivery.write.connection)
    for name in {*redaction.customer.ids, *(order.user_id for order in orders if order.user_id)}:
        shoppers.erase(name, now())


def admit(delivery: Delivery, customer: Customer, since: datetime | None, *, redacted: bool = False) -> bool:
    """Make the customer's ids one shopper's, unless this is late word of someone who was erased after `since`.

    An erasure may have named only one of the ids. Late word then tells us the other, and that is erased too.
    """
    shoppers = Shoppers(delivery.write.connection)
    names = [shoppers.stored_id(name) for name in customer.ids]
    erased = {name: time for name, time in shoppers.erased_at(names).items() if not since or time >= time_of(since)}
    if erased or redacted:
        for name in set(names) - erased.keys():
            shoppers.erase(name, max(erased.values(), default=now()))
        return False
    if names:
        shoppers.unite(names)
    return True
