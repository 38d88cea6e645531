"""Shopify's webhooks as the rows of its exports, so that both give the same items and the same events."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal

import polars as pl

from modiste.formats.colourways import COLOUR_OPTION, colourway_id, option
from modiste.formats.options import ReadNotes, ReadOptions
from modiste.formats.records import Record, records_table
from modiste.formats.shopify import as_returns, order_lines, product_variants
from modiste.formats.shopify_payloads import Order, Product, Refund, RefundLine, Variant
from modiste.formats.source import Source
from modiste.formats.table import Table
from modiste.tables import TIME

WEBHOOK = "webhook"  # the source of these rows

_GIFT_CARD = re.compile(r"\bgift ?cards?$", re.IGNORECASE)  # the export has a flag for it, and the webhook has none
_OPTION_COLUMNS = [f"option{n}_{part}" for n in "123" for part in ("name", "value")]


def item_ids(variants: Sequence[tuple[str, Variant]]) -> list[str]:
    """The item that each variant belongs to, under the handle beside it."""
    rows = [{"handle": handle, **_options(variant)} for handle, variant in variants]
    pairs = [(pl.col(f"option{n}_name"), pl.col(f"option{n}_value")) for n in "123"]
    frame = pl.DataFrame(rows, dict.fromkeys(["handle", *_OPTION_COLUMNS], pl.String))
    return frame.select(colourway_id(pl.col("handle"), option(pairs, COLOUR_OPTION))).to_series().to_list()


def variant_rows(product: Product, variants: Sequence[Variant], gender: str | None = None) -> pl.DataFrame:
    """A row for each variant, without the columns that only an export can fill. `gender` is part of a style's id."""
    category = product.category and product.category.full_name
    shared = {
        "handle": product.handle,
        "title": product.title,
        "body_html": product.body_html,
        "vendor": product.vendor,
        "type": product.product_type,
        "tags": product.tags,
        "status": product.status,
        "published": product.published_at is not None,
        "gift_card": any(_GIFT_CARD.search(name or "") for name in (product.product_type, category)),
        "image_src": product.image and product.image.src,
        "google_shopping_gender": gender,
    } | ({"product_category": category} if category else {})
    # The reader takes one list of option names for a product, and a deleted variant may have had another.
    by_names: dict[tuple[str, ...], list[int]] = {}
    for place, variant in enumerate(variants):
        by_names.setdefault(tuple(variant.options), []).append(place)
    frames = []
    for places in by_names.values():
        rows = [_variant_row(variants[place]) for place in places]
        table = _table(
            [shared | rows[0], *({"handle": product.handle, "title": product.title} | row for row in rows[1:])]
        )
        frames.append(product_variants(table).with_columns(place=pl.Series(places)))
    found = pl.concat(frames, how="diagonal_relaxed").sort("place").drop("place", "audience")
    return found if found["colour"].count() else found.drop("colour")


def _variant_row(variant: Variant) -> dict[str, object]:
    return {"sku": variant.sku, "price": variant.price, "variant_image": variant.image, **_options(variant)}


def _options(variant: Variant) -> dict[str, str | None]:
    cells = [cell for pair in variant.options.items() for cell in pair]
    return dict.fromkeys(_OPTION_COLUMNS) | dict(zip(_OPTION_COLUMNS, cells, strict=False))


def order_events(
    order: Order, refunds: Sequence[Refund], user_id: str | None, items: Mapping[str | None, str], *, void: bool
) -> pl.DataFrame:
    """The order's purchases and returns. `items` has the item of each variant that is known."""
    units: Counter[tuple[str, str]] = Counter()
    returned_at: dict[str, datetime] = {}
    for refund in sorted(refunds, key=lambda refund: refund.created_at):
        for part in refund.refund_line_items:
            fate = _fate(refund, part)
            units[part.line_item_id, fate] += part.quantity
            if fate == "returned":
                returned_at[part.line_item_id] = refund.created_at
    shared = {
        "name": order.name,
        "email": user_id,
        "created_at": order.created_at,
        "cancelled_at": order.cancelled_at,
        "financial_status": "voided" if void else order.financial_status,
    }
    lines, rows = order.line_items, []
    for line in lines:
        bought = line.quantity - units[line.id, "unsent"]
        if line.current_quantity is not None:
            bought = min(bought, line.current_quantity + units[line.id, "returned"] + units[line.id, "kept"])
        rows.append(shared | {"lineitem_name": line.name, "lineitem_sku": line.sku, "lineitem_quantity": bought})
    purchases = order_lines(_table(rows)).with_columns(
        item_id=pl.Series([items.get(line.variant_id) for line in lines], dtype=pl.String)
    )
    returns = as_returns(purchases).with_columns(
        quantity=pl.Series([units[line.id, "returned"] for line in lines], dtype=pl.Int64),
        timestamp=pl.Series([returned_at.get(line.id, order.created_at) for line in lines], dtype=TIME),
    )
    # An export takes every full refund for a return. A withdrawn one stands in its way where nothing came back.
    none_back = pl.col("quantity") == 0
    returns = returns.filter(~none_back | pl.col("refunded") | pl.col("cancelled"))
    return pl.concat([purchases, returns.with_columns(pl.col("cancelled") | none_back)]).drop("refunded")


def _fate(refund: Refund, part: RefundLine) -> Literal["unsent", "returned", "kept"]:
    """Money may be paid back for goods that never left, that came back, or that the shopper keeps."""
    if part.restock_type == "cancel":
        return "unsent"
    if part.restock_type == "return" or refund.of_return:
        return "returned"
    if part.line_item.fulfillment_status is None:
        return "unsent"
    return "returned" if part.restock_type == "legacy_restock" else "kept"


def _table(rows: Iterable[Record]) -> Table:
    return records_table(Source(WEBHOOK, ReadOptions(), ReadNotes()), enumerate(rows, 1))
