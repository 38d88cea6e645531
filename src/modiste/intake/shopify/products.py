"""Products: their items, and what becomes of an item whose handle or colour is renamed."""

import json
from collections.abc import Sequence

import polars as pl

from modiste.formats.colourways import folded
from modiste.formats.shopify_payloads import Identified, Product, Variant
from modiste.formats.shopify_rows import item_ids, variant_rows
from modiste.intake.matching import Matcher
from modiste.intake.shopify.delivery import Delivery
from modiste.intake.shopify.inventory import with_stock
from modiste.intake.shopify.listing import Listing, holder
from modiste.intake.shopify.orders import settle_awaiting
from modiste.store.items import handles_with_skus, read_under_handles, set_fields
from modiste.store.renaming import rename_items
from modiste.store.shopify import Record
from modiste.store.times import time_of
from modiste.tables import TIME

_SKU = ["item_id", "sku", "size"]


def take_product(delivery: Delivery, product: Product) -> None:
    records, variants = delivery.records, product.whole_variants()
    before = Listing.read(records, product.id)
    changed = records.keep(_records(delivery, product, variants))
    listing = Listing.read(records, product.id)
    assert listing is not None
    # A late webhook changes no record, and still tells what the product used to be called.
    names = [(product.handle, variant) for variant in variants]
    if before:
        names += [(before.product.handle, variant) for variant in before.variants]
    elif handle := _handle_in_an_export(delivery, product):
        names += [(handle, variant) for variant in variants]
    if _follow_renames(delivery, listing, names) or changed:
        _publish(delivery, listing)
        settle_awaiting(delivery, [variant.id for variant in variants])


def take_product_deletion(delivery: Delivery, product: Identified) -> None:
    is_news = delivery.records.keep([Record("deleted-product", product.id)])
    if is_news and (listing := Listing.read(delivery.records, product.id)):
        _publish(delivery, listing)


def _records(delivery: Delivery, product: Product, variants: Sequence[Variant]) -> list[Record]:
    body = product.without_variants().model_dump_json()
    own = delivery.record("product", product.id, product.handle, body, product.updated_at)
    records = [own]
    for variant in variants:
        records.append(own._replace(kind="variant", id=variant.id, parent=product.id, body=variant.model_dump_json()))
        if item := variant.inventory_item_id:
            records.append(own._replace(kind="inventory-item", id=item, parent=product.id, body="null"))
            if "inventory_management" in variant.model_fields_set:
                tracked = json.dumps(variant.inventory_management is not None)
                records.append(delivery.record("tracked", item, None, tracked))
    return records


def _handle_in_an_export(delivery: Delivery, product: Product) -> str | None:
    """An export has no product ids, so a product whose first webhook renames it is known by its SKUs.

    A copy of a product has its SKUs too, but was made after they were imported.
    """
    connection, skus = delivery.write.connection, {variant.sku for variant in product.variants if variant.sku}
    handles = handles_with_skus(connection, sorted(skus))
    if len(handles) != 1 or product.created_at is None or len(read_under_handles(connection, [product.handle])):
        return None
    imported_at = read_under_handles(connection, handles)["updated_at"].drop_nulls().to_list()
    return handles[0] if time_of(product.created_at) < min(imported_at) else None


def _follow_renames(delivery: Delivery, listing: Listing, names: Sequence[tuple[str, Variant]]) -> bool:
    """Hand the items that these variants belonged to, under these handles, on to those that they belong to now."""
    handle, variants = listing.product.handle, {variant.id: variant for variant in listing.variants}
    if holder(delivery.records, handle) != listing.product.id:
        return False
    ours = {name for name in dict(names) if holder(delivery.records, name) in (None, listing.product.id)}
    former = [(name, old) for name, old in names if name in ours and old.id in variants]
    now = dict(zip(variants, item_ids([(handle, variant) for variant in variants.values()]), strict=True))
    became = {item: now[old.id] for item, (_, old) in zip(item_ids(former), former, strict=True)}
    stored = read_under_handles(delivery.write.connection, sorted(ours))
    renames = {
        item: became.get(item, handle + item.removeprefix(name))  # a colour that no webhook describes follows the rest
        for item, name in stored.select("item_id", "handle").iter_rows()
        if item not in now.values() and (item in became or name != handle)
    }
    rename_items(delivery.write, renames, handle)
    return bool(renames)


def _publish(delivery: Delivery, listing: Listing) -> None:
    """Make the items under the product's handle say what its records do."""
    product, write = listing.product, delivery.write
    if holder(delivery.records, product.handle) != product.id or not listing.variants:
        return
    stored = read_under_handles(write.connection, [product.handle])
    rows = variant_rows(product, listing.variants, _gender_in_style(stored))
    _note_untracked(delivery, listing, rows, stored)
    rows = with_stock(delivery.records, listing, rows)
    frames = list(folded(rows))

    offered = product.variant_ids
    staying = {item for item, variant in zip(rows["item_id"], listing.variants, strict=True) if variant.id in offered}
    others = stored.join(rows, on=_SKU, how="anti", nulls_equal=True)
    if listing.is_whole:
        staying |= set(others.filter(pl.col("updated_at") > listing.triggered_at)["item_id"])  # from a later export
        gone = others.drop_nulls("updated_at").select(_SKU)
        gone = gone.with_columns(stock=0, keeps_selling=False, updated_at=pl.lit(listing.triggered_at).cast(TIME))
        frames.insert(1, ("stock", gone))  # before the others, since one of these may be a SKU that is getting a code
    else:
        staying |= set(others.filter(~pl.col("departed"))["item_id"])
    departed = {*rows["item_id"], *stored["item_id"]} - (set() if listing.deleted else staying)
    leaving = Matcher(write.connection).listed(departed - set(rows["item_id"]))
    set_fields(write, list(leaving.values()), departed=True)
    delivery.apply(frames, departed)


def _gender_in_style(stored: pl.DataFrame) -> str | None:
    """Only an export knows a product's gender. Without it the product would leave the style that it shares."""
    pairs = stored.select("audience", "style_id").drop_nulls().iter_rows()
    return next((audience for audience, style in pairs if f"--{audience}--" in f"--{style}"), None)


def _note_untracked(delivery: Delivery, listing: Listing, rows: pl.DataFrame, stored: pl.DataFrame) -> None:
    """A webhook gives an untracked variant a count of zero. Until Shopify says more, an export's word on it holds."""
    keeps_selling = pl.col("keeps_selling").fill_null(pl.col("stock").is_null())
    uncounted = set(stored.drop_nulls("updated_at").filter(keeps_selling).select(_SKU).rows())
    tracked = {
        variant.inventory_item_id: sku not in uncounted
        for variant, sku in zip(listing.variants, rows.select(_SKU).rows(), strict=True)
        if variant.inventory_item_id
    }
    known = delivery.records.by_id("tracked", list(tracked))
    delivery.records.keep(Record("tracked", item, body=json.dumps(tracked[item])) for item in tracked.keys() - known)
