"""Which of someone's columns is which of ours, and so what kind of table it is."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from modiste.formats.source import Source
from modiste.tables import ITEMS, Kind

# The usual names of each field. Our own name comes first, then each group between bars; two of one group are a doubt.
_ITEM_ID = "product_id article_id itemid productid parent_asin | item_code product_code item_number item_no "
_ITEM_ID += "article_number product_number asin"
_SKU = "variant_sku product_sku item_sku sku_code sku_id stock_code"
_PRICE = "retail_price selling_price unit_price regular_price variant_price | list_price rrp"
_VARIANT = {
    "sku": _SKU,
    "size": "size_name variant_size",
    "sizes": "available_sizes sizes_available",
    "stock": "stock_quantity stock_qty stock_level inventory inventory_quantity inventory_qty variant_inventory_qty "
    "quantity_available available_quantity units_in_stock | quantity qty | available | on_hand stock_on_hand "
    "| in_stock availability",
    "price": _PRICE,
    "sale_price": "special_price discounted_price",
    "keeps_selling": "",
}
_NAMES: dict[Kind, dict[str, str]] = {
    "items": {
        "item_id": f"{_ITEM_ID} | id",
        "style_id": "style_code style_number style_no item_group_id parent_id parent_sku",
        "handle": "url_handle slug",
        "title": "product_name product_title item_name item_title product_display_name | name | product item",
        "description": "product_description long_description body_html | desc short_description",
        "category": "product_category category_name categories | product_type article_type | type",
        "brand": "brand_name | vendor designer manufacturer",
        "colour": "color | colour_name color_name base_colour base_color",
        "audience": "gender | sex",
        "slot": "",
        "currency": "currency_code",
        "link": "product_url product_link permalink | url",
        "image": "image_url image_link image_src image_path image_file photo photo_url picture img | images filename",
        "hidden": "",
        "published": "visible active is_active enabled",
        **_VARIANT,
    },
    "stock": {
        "item_id": f"{_ITEM_ID} | item product | id",
        **_VARIANT,
        "updated_at": "last_updated updated modified_at | timestamp date",
        "location": "warehouse store location_id warehouse_id store_id",
    },
    "vectors": {"item_id": f"{_ITEM_ID} | id item", "vector": "embedding"},
    "outfits": {
        "outfit_id": "look_id set_id | outfit look | outfit_name look_name",
        "item_id": f"{_ITEM_ID} | sku | item product",
        "items": "item_ids product_ids products skus",
        "description": "outfit_description | caption text",
        "rejected": "",
    },
    "turns": {
        "conversation_id": "dialogue_id dialog_id chat_id",
        "turn": "turn_number",
        "speaker": "role",
        "text": "utterance message content",
        "shown": "",
        "tags": "",
    },
    "events": {
        "user_id": "customer_id shopper_id client_id member_id buyer_id userid customerid reviewer_id customer_number "
        "customer_no | email customer_email e_mail email_address | user customer shopper | visitor_id visitorid "
        "| session_id",
        "item_id": f"{_ITEM_ID} | item product article",
        "sku": _SKU,
        "item_name": "product_name product_title item_title",
        "kind": "event_type event_name event_kind interaction_type | event action interaction behavior behaviour "
        "| type",
        "timestamp": "datetime date_time order_date purchase_date transaction_date invoice_date ordered_at "
        "event_date unix_review_time t_dat | order_time event_time | created_at date | time ts",
        "position": "sequence seq",
        "event_id": "line_id line_item_id order_line_id",
        "order_id": "order_number order_no orderid | transaction_id invoice_no invoice_number invoice_id basket_id "
        "receipt_id | order invoice",
        "quantity": "qty units",
        "answer_id": "",
        "cancelled": "canceled is_cancelled",
        "status": "order_status | financial_status",
    },
}
FIELDS = {
    kind: {field: [[field], *(group.split() for group in names.split("|"))] for field, names in fields.items()}
    for kind, fields in _NAMES.items()
}
KNOWN_NAMES = {name for fields in FIELDS.values() for groups in fields.values() for group in groups for name in group}
MAX_NAME = 200  # characters of a column's name that count
LETTER_SIZES = ("xxs", "xs", "s", "m", "l", "xl", "xxl", "2xl", "xxxl", "3xl", "4xl")
_DESCRIPTIVE = ("description", "category", "brand", "colour", "audience", "slot", "link", "image", "hidden", "style_id")
_DIMENSION = re.compile(r"(?:[a-z]+_?)?(\d+)")


def plain_name(name: str) -> str:
    """`Product ID`, `productId` and RecBole's `product_id:token` are all `product_id`."""
    return _plain_name(name[:MAX_NAME])


@lru_cache(maxsize=4096)
def _plain_name(name: str) -> str:
    name = re.sub(r":(token|float)(_seq)?$", "", unicodedata.normalize("NFKC", name).strip(), flags=re.I)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return "_".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name).split())


def bare_name(column: str) -> str:
    """The name without a currency after it: `price_usd` is a price."""
    return re.sub(r"(?<=price)_(usd|eur|gbp|jpy|krw|cny|cad|aud|inr|chf|sek)$", "", column)


def match_columns(source: Source, columns: Collection[str], kind: Kind) -> dict[str, str]:
    """The column of each field that the table has."""
    matched = {}
    for field, candidates in _candidates(source, columns, kind).items():
        if len(candidates) > 1:
            raise source.error(
                f"its columns {' and '.join(map(repr, candidates))} could each be the {field}. "
                f"Say which, as in --map {field}={candidates[0]}"
            )
        matched[field] = candidates[0]
    return matched


def is_our_catalog(columns: Collection[str]) -> bool:
    """In a catalog that modiste wrote, every further column is an attribute, even one named `type` or `quantity`."""
    return all(name in columns for name in ITEMS)


def dimensions(columns: Collection[str]) -> list[str]:
    """The columns of a vector that is spread over many, in order: `0, 1, ...` or `dim_1, dim_2, ...`."""
    numbered = sorted((int(match[1]), name) for name in columns if (match := _DIMENSION.fullmatch(name[:40])))
    is_vector = len(numbered) == len(columns) - 1 >= 8 and numbered[0][0] <= 1
    return [name for _, name in numbered] if is_vector else []


def kind_of(source: Source, columns: Collection[str]) -> Kind:
    if source.options.kind:
        return source.options.kind
    if is_our_catalog(columns):
        return "items"
    found = {kind: _candidates(source, columns, kind).keys() for kind in FIELDS}
    items = found["items"]
    if found["turns"] >= {"conversation_id", "speaker"}:
        return "turns"
    if {"look", "outfit"} & {*columns} and "outfit_id" not in source.options.columns and items & {"price", "category"}:
        raise source.error("could be a catalog or a list of outfits. Say which with --kind items or --kind outfits")
    if "outfit_id" in found["outfits"] or (
        "items" in found["outfits"] and not found["events"] & {"user_id", "order_id"}
    ):
        return "outfits"
    if "user_id" in found["events"] or _has_orders(source, columns):
        if not found["events"] & {"item_id", "sku", "item_name"}:
            raise source.error(
                f"names shoppers or orders but no item, among {listed(columns)}. If it is a list of customers, leave "
                "it out: nothing about a shopper is stored. Otherwise name the item with --map item_id=COLUMN"
            )
        return "events"
    if "vector" in found["vectors"] or dimensions(columns):
        return "vectors" if len(items) <= 1 else "items"
    if not items & {"item_id", "sku", "handle"}:
        raise source.error(
            f"has no column that names an item, among {listed(columns)}. Name one, as in --map item_id=COLUMN"
        )
    counts = "stock" in items or len(set(columns) & {*LETTER_SIZES}) > 1
    if items & {*_DESCRIPTIVE} - {"colour"} or ("title" in items and ("price" in items or not counts)):
        return "items"
    if "title" in items:
        raise source.error("could be a catalog or a stock list. Say which with --kind items or --kind stock")
    if "timestamp" in found["events"] and ("kind" in found["events"] or {"quantity", "qty"} & {*columns}):
        raise source.error(
            "could be stock, or sales that lack a shopper's column. Say which: --kind stock or --map user_id=COLUMN"
        )
    if counts or items & {"size", "sizes"} or items >= {"sku", "price"} or items >= {"sku", "item_id"}:
        return "stock"
    if "timestamp" in found["events"] and "title" not in items and "created_at" not in columns:
        raise source.error(
            f"looks like events, but none of {listed(columns)} names the shopper. "
            "Name it with --map user_id=COLUMN, or pass --kind items"
        )
    return "items"


def names_an_item(source: Source, columns: Collection[str]) -> bool:
    fields = {field for kind in FIELDS for field in _candidates(source, columns, kind)}
    return bool(fields & {"item_id", "sku", "handle", "items", "outfit_id", "order_id", "conversation_id"}) or (
        "lineitem_name" in columns or fields >= {"user_id", "item_name"}
    )


def listed(columns: Collection[str]) -> str:
    names = [repr(name[:40]) for name in columns]
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def _has_orders(source: Source, columns: Collection[str]) -> bool:
    """A bare `order` column is as often a catalog's sort order."""
    names = _candidates(source, columns, "events").get("order_id", [])
    return bool(names) and (names != ["order"] or "order_id" in source.options.columns)


def _candidates(source: Source, columns: Collection[str], kind: Kind) -> dict[str, list[str]]:
    given = {field: plain_name(name) for field, name in source.options.columns.items() if field in FIELDS[kind]}
    free: dict[str, list[str]] = {}
    for column in columns:
        if column not in given.values():
            free.setdefault(bare_name(column), []).append(column)
    found = {}
    exact = is_our_catalog(columns)
    for field, groups in FIELDS[kind].items():
        if given.get(field) in columns:
            found[field] = [given[field]]
        elif given.get(field) != "":
            for group in groups[:1] if exact else groups:
                if names := [column for name in group for column in free.get(name, ())]:
                    found[field] = names
                    break
    return found
