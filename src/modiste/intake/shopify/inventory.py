"""Stock: a variant's total over all locations, and the levels at each."""

import json
from collections import defaultdict

import polars as pl

from modiste.formats.colourways import folded
from modiste.formats.shopify_payloads import InventoryItem, Level, Place
from modiste.formats.shopify_rows import variant_rows
from modiste.intake.shopify.delivery import Delivery
from modiste.intake.shopify.listing import Listing, holder
from modiste.store.shopify import Record, Records
from modiste.tables import TIME


def take_level(delivery: Delivery, level: Level) -> None:
    records, item = delivery.records, level.inventory_item_id
    record = delivery.record("level", _level_id(level), item, json.dumps(level.available), level.updated_at)
    tracked = delivery.record("tracked", item, None, json.dumps(level.available is not None))
    changed = records.keep([record, tracked])
    if records.keep([Record("location", level.location_id)]):  # levels that seemed the whole stock may be a part of it
        for product_id in records.products_counted_by_location():
            _restock(delivery, product_id)
    if changed:
        _restock_item(delivery, item)


def take_disconnection(delivery: Delivery, place: Place) -> None:
    if delivery.records.keep([delivery.record("level", _level_id(place), place.inventory_item_id)]):
        _restock_item(delivery, place.inventory_item_id)


def take_inventory_item(delivery: Delivery, item: InventoryItem) -> None:
    if delivery.records.keep([delivery.record("tracked", item.id, None, json.dumps(item.tracked))]):
        _restock_item(delivery, item.id)


def with_stock(records: Records, listing: Listing, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows of the listing's variants, each with its stock and the time of the last word on that."""
    items = [variant.inventory_item_id or "" for variant in listing.variants]
    tracking, on_offer = records.by_id("tracked", items), listing.product.variant_ids
    locations = len(records.all("location"))
    levels: dict[str | None, list[Record]] = defaultdict(list)
    for level in records.under("level", items):
        levels[level.parent].append(level)
    stock, selling, times = [], [], []
    for variant, item, counted_at in zip(listing.variants, items, listing.counted_at, strict=True):
        tracked = tracking.get(item, Record("tracked", item, body="true"))
        count, keeps_selling = None, not json.loads(tracked.body) or variant.inventory_policy == "continue"
        if variant.id not in on_offer:
            count, counted_at = 0, listing.triggered_at
        elif not keeps_selling:
            count = _count(variant.inventory_quantity, counted_at, levels[item], locations)
        selling.append(keeps_selling and variant.id in on_offer)
        stock.append(count)
        times.append(max(counted_at, tracked.triggered_at, *(level.triggered_at for level in levels[item])))
    offered = pl.Series([variant.id in on_offer for variant in listing.variants])
    return rows.with_columns(
        price=pl.when(offered).then("price"),
        stock=pl.Series(stock, dtype=pl.Int64),
        keeps_selling=pl.Series(selling),
        updated_at=pl.Series(times).cast(TIME),
    )


def _count(total: int | None, counted_at: int, levels: list[Record], locations: int) -> int | None:
    """The total, unless a level has changed since. Shopify sends a new total too, which may be on its way."""
    counted = [level for level in levels if level.body != "null"]
    if not any(total is None or level.updated_at > counted_at for level in counted):
        return total
    available = sum(max(0, int(level.body)) for level in counted)
    # A location that has said nothing of this variant may hold the rest of it.
    return available if available or len(levels) >= locations else total


def _level_id(place: Place) -> str:
    return f"{place.inventory_item_id}/{place.location_id}"


def _restock_item(delivery: Delivery, inventory_item: str) -> None:
    """Word of an inventory item that no product has named yet is kept until one does."""
    if (record := delivery.records.one("inventory-item", inventory_item)) and record.parent:
        _restock(delivery, record.parent)


def _restock(delivery: Delivery, product_id: str) -> None:
    listing = Listing.read(delivery.records, product_id)
    if listing and holder(delivery.records, listing.product.handle) == product_id:
        rows = with_stock(delivery.records, listing, variant_rows(listing.product, listing.variants))
        delivery.apply((kind, frame) for kind, frame in folded(rows.drop("price")) if kind == "stock")
