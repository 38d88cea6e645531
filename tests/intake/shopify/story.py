"""What the tests of webhooks share."""

import tempfile
from pathlib import Path

import polars as pl

SHIRT = ("shirt", "Linen shirt", [("Red", "S", "R-S", 2), ("Red", "M", "R-M", 3), ("Blue", "S", "B-S", 1)])
COAT = ("coat", "Wool coat", [("Grey", "M", "C-M", 4)])
ANN, BO = "ann@example.com", "bo@example.com"


class Linked:
    """A shop that hears from a store, with no server between them."""

    def __init__(self, shop, store):
        self.shop, self.store = shop, store

    def hear(self, webhooks=None):
        for webhook in self.store.take() if webhooks is None else webhooks:
            assert self.shop.receive_shopify(webhook.topic, webhook.body, triggered_at=webhook.triggered_at)

    def on_sale(self):
        """The sizes in stock of each item on sale."""
        stock = self.shop._live.state().stock
        items = (stock.item(number) for number in stock.available.nonzero()[0].tolist())
        return {item.item_id: "".join(sorted(item.sizes)) for item in items}

    def history(self, user):
        events = self.shop.export(user=str(user))["events"]
        return sorted((one["item_id"], one["kind"], one["quantity"]) for one in events if not one["cancelled"])

    def everything(self):
        """All that answers depend on, with shoppers named by all of their ids."""
        with tempfile.TemporaryDirectory() as folder:
            self.shop.export(folder)
            items, stock, events = (
                pl.read_csv(Path(folder, f"{name}.csv"), infer_schema=False) for name in ("items", "stock", "events")
            )
        events = events.filter(cancelled="false").select("user_id", "item_id", "kind", "timestamp", "quantity")
        status = self.shop.status()
        return {
            "on sale": self.on_sale(),
            "items": items.to_dicts(),
            "stock": sorted(stock.filter(pl.col("stock").ne_missing("0")).drop("updated_at").rows(), key=str),
            "events": sorted(
                (self.shop.export(user=user)["ids"] if user else [], *rest) for user, *rest in events.rows()
            ),
            "counts": (status.shoppers, status.unknown_items),
        }
