"""A mock Shopify: a store that makes the webhooks and exports of what happens in it, and posts them as Shopify does."""

import base64
import copy
import csv
import hmac
import itertools
import json
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone

import httpx

SECRET = "a-secret-of-the-mock-store"
ROUTE = "/webhooks/shopify"
VARIANTS_IN_FULL = 100
ZONE = timezone(timedelta(hours=-5))

_IDS = itertools.count(2**60)  # which a float would round


@dataclass
class Webhook:
    topic: str
    payload: dict
    triggered_at: str
    event_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def body(self):
        return json.dumps(self.payload).replace("/", "\\/").encode()  # which parsing and writing again would lose

    def post(self, address, secret=SECRET, **headers):
        signature = base64.b64encode(hmac.digest(secret.encode(), self.body, "sha256")).decode()
        own = {
            "Content-Type": "application/json",
            "X-Shopify-Topic": self.topic,
            "X-Shopify-Hmac-Sha256": signature,
            "X-Shopify-Shop-Domain": "mock.myshopify.com",
            "X-Shopify-API-Version": "2026-10",
            "X-Shopify-Webhook-Id": self.event_id[::-1],
            "X-Shopify-Event-Id": self.event_id,
            "X-Shopify-Triggered-At": self.triggered_at,
        }
        with httpx.Client(trust_env=False, timeout=120) as client:
            return client.post(address + ROUTE, content=self.body, headers=own | headers)


class MockShopify:
    """Each action takes a second of the store's clock, and adds its webhooks to `outbox`."""

    def __init__(self, address=None, *, now=None, locations=(1,)):
        self.address, self.locations, self.outbox = address, locations, []
        self.now = (now or datetime.now(UTC) + timedelta(seconds=1)).replace(microsecond=0)
        self.products, self.orders, self.levels, self.untracked = {}, [], {}, set()
        self._moments = itertools.count()

    def take(self):
        webhooks, self.outbox = self.outbox, []
        return webhooks

    def deliver(self, webhooks=None):
        for webhook in self.take() if webhooks is None else webhooks:
            response = webhook.post(self.address)
            assert response.status_code == 200, response.text

    def emit(self, topic, payload):
        moment = (self.now + timedelta(microseconds=next(self._moments) + 1)).astimezone(UTC)
        self.outbox.append(Webhook(topic, copy.deepcopy(payload), moment.strftime("%Y-%m-%dT%H:%M:%S.%f123Z")))

    def tick(self):
        self.now += timedelta(seconds=1)
        return self.now.astimezone(ZONE).isoformat()

    # Products

    def add_product(self, handle, title, variants, *, options=("Color", "Size"), tracked=True, **fields):
        """Each variant is its options' values, its SKU and its stock, which is at the first location."""
        time = self.tick()
        product = self.products[handle] = {
            "id": next(_IDS),
            "handle": handle,
            "title": title,
            "body_html": f"<p>A <b>{title}</b>.</p>",
            "vendor": "Acme",
            "product_type": "Clothes",
            "tags": "new, summer",
            "status": "active",
            "created_at": time,
            "published_at": time,
            "options": [{"name": name, "position": place} for place, name in enumerate(options, 1)],
            "variants": [],
            "images": [],
            "image": None,
            "category": None,
        } | fields
        for variant in variants:
            self.add_variant(product, *variant, tracked=tracked)
        self._announce(product, "products/create")
        return product

    def add_variant(self, product, *values, tracked=True):
        """Follow it with `edit`."""
        *options, sku, stock = values
        item = next(_IDS)
        variant = {"id": next(_IDS), "sku": sku, "price": "40.00", "inventory_policy": "deny", "image_id": None}
        variant |= {f"option{n}": value for n, value in enumerate([*options, None, None][:3], 1)}
        product["variants"].append(variant | {"inventory_item_id": item, "product_id": product["id"]})
        self.levels[item] = {self.locations[0]: stock}
        if not tracked:
            self.untracked.add(item)
        self.emit("inventory_items/create", {"id": item, "sku": sku, "tracked": tracked, "updated_at": self.tick()})

    def edit(self, product, **fields):
        """Also announces what was changed in the product's own dict."""
        product |= fields
        self._announce(product, "products/update")

    def delete_product(self, product):
        self.tick()
        self.products = {handle: other for handle, other in self.products.items() if other is not product}
        self.emit("products/delete", {"id": product["id"]})

    def variant(self, sku):
        found = ((product, variant) for product in self.products.values() for variant in product["variants"])
        return next((product, variant) for product, variant in found if variant["sku"] == sku)

    def set_stock(self, sku, available, location=None):
        self._set_level(*self.variant(sku), available, location or self.locations[0])

    def sell_out(self, shop, item_id):
        """Take over one item of a real shop, with the other colours of its handle, and sell it out."""
        state = shop._live.state()
        items, skus = state.catalog.rows.filter("listed"), state.stock.rows
        item = items.filter(item_id=item_id).row(0, named=True)
        coloured = bool(item["handle"]) and item_id != item["handle"]
        colours = items.filter(handle=item["handle"]) if coloured else items.filter(item_id=item_id)
        variants, selling = [], []
        for number, colour in colours.select("number", "colour").rows():
            for size, sku, stock in skus.filter(item=number).select("size", "sku", "stock").rows() or [(None, None, 1)]:
                selling.append(number == item["number"])
                variants.append((*[colour] * coloured, size, sku, 1 if stock is None else stock))
        product = self.add_product(
            item["handle"] or item_id,
            item["title"],
            variants,
            options=("Color", "Size") if coloured else ("Size",),
            body_html=item["description"],
            vendor=item["brand"],
            product_type=item["category"],
            image=item["image"] and {"id": 1, "src": item["image"]},
        )
        for variant in itertools.compress(product["variants"], selling):
            self._set_level(product, variant, 0, self.locations[0])
        self.deliver()

    def _set_level(self, product, variant, available, location):
        item = variant["inventory_item_id"]
        self.levels[item][location] = available
        level = {"inventory_item_id": item, "location_id": location, "updated_at": self.tick()}
        self._announce(product, "products/update", tick=False)
        self.emit("inventory_levels/update", level | {"available": None if item in self.untracked else available})

    def _announce(self, product, topic, tick=True):
        product["updated_at"] = self.tick() if tick else self.now.astimezone(ZONE).isoformat()
        for variant in product["variants"]:
            variant["inventory_quantity"] = sum(self.levels[variant["inventory_item_id"]].values())
        gids = [{"admin_graphql_api_id": f"gid://shopify/ProductVariant/{one['id']}"} for one in product["variants"]]
        self.emit(topic, product | {"variants": product["variants"][:VARIANTS_IN_FULL], "variant_gids": gids})

    # Customers and orders

    def add_customer(self, email):
        customer = {"id": next(_IDS), "email": email, "created_at": self.tick(), "first_name": "Zelda"}
        self.emit("customers/create", customer | {"phone": "555-0199"})
        return customer

    def redact(self, customer, orders=()):
        self.tick()
        named = {name: customer[name] for name in ("id", "email") if name in customer}
        self.emit("customers/redact", {"customer": named, "orders_to_redact": [order["id"] for order in orders]})

    def place_order(self, customer, skus, **fields):
        """`skus` gives the quantity of each."""
        time = self.tick()
        order = {
            "id": next(_IDS),
            "name": f"#{1001 + len(self.orders)}",
            "email": customer["email"] if customer else "",
            "customer": customer,
            "shipping_address": {"name": "Zelda Quill", "address1": "9 Yew Walk", "phone": "555-0199"},
            "created_at": time,
            "updated_at": time,
            "cancelled_at": None,
            "financial_status": "paid",
            "test": False,
            "line_items": [self.line(sku, quantity) for sku, quantity in skus.items()],
            "refunds": [],
        } | fields
        self.orders.append(order)
        self.emit("orders/create", order)
        return order

    def line(self, sku, quantity):
        product, variant = self.variant(sku)
        options = " / ".join(filter(None, (variant[f"option{n}"] for n in "123")))
        line = {"id": next(_IDS), "sku": sku, "name": f"{product['title']} - {options}"}
        line |= {"variant_id": variant["id"], "product_id": product["id"], "fulfillment_status": None}
        return line | {"quantity": quantity, "current_quantity": quantity}

    def update_order(self, order, **fields):
        order |= fields | {"updated_at": self.tick()}
        self.emit("orders/updated", order)

    def fulfil(self, order):
        for line in order["line_items"]:
            line["fulfillment_status"] = "fulfilled" if line["current_quantity"] else None
        self.update_order(order)

    def cancel(self, order):
        self.update_order(order, cancelled_at=self.tick(), financial_status="refunded")
        self.emit("orders/cancelled", order)

    def refund(self, order, skus, restock_type="return", *, in_full=False, **fields):
        """An edit that takes a line out of an order is a refund too."""
        parts = []
        for line in order["line_items"]:
            if quantity := skus.get(line["sku"]):
                line["current_quantity"] -= quantity
                part = {"line_item_id": line["id"], "quantity": quantity, "restock_type": restock_type}
                parts.append(part | {"line_item": line})
        refund = {"id": next(_IDS), "order_id": order["id"], "created_at": self.tick(), "return": None} | fields
        order["refunds"].append(refund | {"refund_line_items": parts})
        self.emit("refunds/create", order["refunds"][-1])
        self.update_order(order, financial_status="refunded" if in_full else "partially_refunded")

    # Exports

    def export_products(self, path, **columns):
        rows = []
        for product in self.products.values():
            first = {"Title": product["title"], "Body (HTML)": product["body_html"], "Vendor": product["vendor"]}
            first |= {"Type": product["product_type"], "Tags": product["tags"], "Status": product["status"]}
            first |= {"Published": bool(product["published_at"]), "Image Src": (product["image"] or {}).get("src")}
            first |= {f"Option{one['position']} Name": one["name"] for one in product["options"]} | columns
            for place, variant in enumerate(product["variants"]):
                row = {"Handle": product["handle"]} | {f"Option{n} Value": variant[f"option{n}"] for n in "123"}
                row["Variant Inventory Tracker"] = "" if variant["inventory_item_id"] in self.untracked else "shopify"
                row |= {"Variant SKU": variant["sku"], "Variant Inventory Qty": variant["inventory_quantity"]}
                row |= {"Variant Inventory Policy": variant["inventory_policy"], "Variant Price": variant["price"]}
                rows.append(row if place else row | first)
        return _saved(path, rows)

    def export_orders(self, path):
        rows = []
        for order in self.orders:
            first = {"Financial Status": order["financial_status"], "Cancelled at": order["cancelled_at"]}
            time = datetime.fromisoformat(order["created_at"]).strftime("%Y-%m-%d %H:%M:%S %z")
            for place, line in enumerate(order["line_items"]):
                row = {"Name": order["name"], "Email": order["email"], "Created at": time}
                row |= {f"Lineitem {name}": line[name] for name in ("quantity", "name", "sku")}
                rows.append(row if place else row | first)
        return _saved(path, rows)


def _saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path
