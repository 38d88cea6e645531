"""Shopify's exports of products, orders and inventory."""

import polars as pl

from modiste.formats.catalog import read_stock
from modiste.formats.cells import Cells
from modiste.formats.colourways import (
    COLOUR_OPTION,
    SIZE_OPTION,
    audience,
    colourway_id,
    folded,
    option,
    style_from_title,
    summed,
)
from modiste.formats.columns import plain_name
from modiste.formats.prose import bar_separated, description
from modiste.formats.source import Frames, Reading
from modiste.formats.table import Table

# Each field's column under the old header and under the new.
_PRODUCT_COLUMNS = {
    "handle": ("handle", "url_handle"),
    "title": ("title",),
    "description": ("body_html", "description"),
    "brand": ("vendor",),
    "type": ("type",),
    "taxonomy": ("product_category",),
    "google_category": ("google_shopping_google_product_category",),
    "tags": ("tags",),
    "gender": ("google_shopping_gender",),
    "age_group": ("google_shopping_age_group",),
    "published": ("published", "published_on_online_store"),
    "status": ("status",),
    "gift_card": ("gift_card",),
    "image": ("image_src", "product_image_url"),
    "variant_image": ("variant_image", "variant_image_url"),
    "sku": ("variant_sku", "sku"),
    "price": ("variant_price", "price"),
    "tracker": ("variant_inventory_tracker", "inventory_tracker"),
    "quantity": ("variant_inventory_qty", "inventory_quantity"),
    "policy": ("variant_inventory_policy", "continue_selling_when_out_of_stock"),
}
_OF_THE_PRODUCT = (
    "title",
    "description",
    "brand",
    "type",
    "taxonomy",
    "google_category",
    "tags",
    "gender",
    "age_group",
)
_METAFIELD = "_product_metafields_"
_ORDER_COLUMNS = (
    *("name", "email", "financial_status", "created_at", "cancelled_at"),
    *("lineitem_quantity", "lineitem_name", "lineitem_sku"),
)


def recognise_shopify(table: Table) -> Reading | None:
    if table.has("name", "lineitem_name"):
        return Reading("Shopify orders", "events", _orders(table))
    if table.has("handle", "sku", "option1_value") and {"coo", "hs_code", "location"} & {*table.columns}:
        return Reading("Shopify inventory", "stock", _inventory(table))
    if table.has("handle", "variant_sku") and not {"title", "option1_value"} & {*table.columns}:
        return Reading("table of stock", "stock", _by_sku(table))
    marks = {"option1_value", "variant_sku", "variant_price", "body_html"}
    if {"handle", "url_handle"} & {*table.columns} and marks & {*table.columns} and not table.has("item_id"):
        return Reading("Shopify products", "items", _products(table))
    return None


def _sku(cells: Cells, column: str | None) -> pl.Series:
    return cells.id(column).str.strip_prefix("'").replace("", None)  # Shopify's guard for leading zeros


def _options(cells: Cells) -> tuple[dict[str, pl.Series], list[tuple[pl.Expr, pl.Expr]]]:
    """The option columns, and each option's name and value. Only a product's first row has the names."""
    columns = {f"option{n}_{part}": cells.text(f"option{n}_{part}") for n in "123" for part in ("name", "value")}
    return columns, [(_of_product(f"option{n}_name"), pl.col(f"option{n}_value")) for n in "123"]


def _of_product(column: str) -> pl.Expr:
    return pl.col(column).drop_nulls().first().over("handle")


def _products(table: Table) -> Frames:
    yield from folded(product_variants(table))


def product_variants(table: Table) -> pl.DataFrame:
    """A row for each variant of a product export, under our names."""
    found = {field: next(filter(table.has, names), None) for field, names in _PRODUCT_COLUMNS.items()}
    metafields = {plain_name(name.partition(_METAFIELD)[0]): name for name in table.columns if _METAFIELD in name}
    wanted = [
        name for name in table.columns if name in found.values() or name.startswith("option") or _METAFIELD in name
    ]
    cells = Cells(table.source, table.whole(wanted))
    option_columns, options = _options(cells)
    rows = {field: cells.text(column) for field, column in found.items()} | option_columns
    rows |= {field: cells.truth(found[field]) for field in ("published", "gift_card")}
    rows |= {f"meta_{name}": cells.text(column).str.replace_all(r"\s*;\s*", "|") for name, column in metafields.items()}
    rows |= {
        "handle": cells.require(cells.id(found["handle"]), "handle"),
        "description": description(rows["description"]),
        "tags": bar_separated(rows["tags"]),
        "sku": _sku(cells, found["sku"]),
        "price": cells.price(found["price"]),
        "quantity": cells.whole(found["quantity"]),
    }
    shared = (*_OF_THE_PRODUCT, "published", "status", "gift_card", "image", *(f"meta_{name}" for name in metafields))
    is_variant = pl.any_horizontal(pl.col("option1_value", "sku", "price", "title").is_not_null())
    # Filled in before bad rows go, since the first row of a product may be one.
    filled = pl.DataFrame(rows).with_columns(
        *map(_of_product, shared),
        is_variant=is_variant,
        colour=option(options, COLOUR_OPTION),
        size=option(options, SIZE_OPTION),
        material=option(options, "(?i)^(material|fabric)$"),
    )
    variants = (
        cells.good(filled.to_dict())
        .filter("is_variant")
        .with_columns(
            item_id=colourway_id(pl.col("handle"), pl.col("colour")),
            category=pl.coalesce("type", pl.col("taxonomy").replace("Uncategorized", None)),
            audience=audience(pl.col("gender"), pl.col("age_group")),
        )
    )
    untracked = pl.col("policy").str.to_lowercase().is_in(["continue", "true"]).fill_null(False)
    if found["tracker"]:
        untracked |= pl.col("tracker").is_null()
    inactive = pl.col("status").str.to_lowercase() != "active"
    # Each of our columns, and the fields that it is made from. It is left out if the export has none of them.
    made = {
        "title": (pl.col("title"), ["title"]),
        "style_id": (style_from_title(pl.col("handle")), ["title"]),
        "description": (pl.col("description"), ["description"]),
        "category": (pl.col("category"), ["type", "taxonomy"]),
        "brand": (pl.col("brand"), ["brand"]),
        "audience": (pl.col("audience"), ["gender", "age_group"]),
        "price": (pl.col("price"), ["price"]),
        "image": (
            pl.col("variant_image").drop_nulls().first().over("item_id").fill_null(pl.col("image")),
            ["image", "variant_image"],
        ),
        "hidden": ((inactive | ~pl.col("published") | pl.col("gift_card")).fill_null(False), ["status", "published"]),
        "tags": (pl.col("tags"), ["tags"]),
        "taxonomy": (pl.coalesce("taxonomy", "google_category"), ["taxonomy", "google_category"]),
        "sku": (pl.col("sku"), ["sku"]),
        "stock": (pl.when(~untracked).then("quantity"), ["quantity"]),
        "keeps_selling": (untracked, ["policy", "tracker"]),
    }
    columns = {name: value for name, (value, fields) in made.items() if any(found[field] for field in fields)}
    if table.has("option1_value"):
        columns |= {name: pl.col(name) for name in ("colour", "size")}
    else:
        columns.pop("style_id", None)  # it cannot be told without the colours
    if variants["material"].count():
        columns["material"] = pl.col("material").drop_nulls().unique(maintain_order=True).str.join("|").over("item_id")
        columns["material"] = columns["material"].replace("", None)
    # These two list the values of all the product's variants, which would make a red item green as well.
    columns |= {f"meta_{name}": pl.col(f"meta_{name}") for name in metafields if name not in ("color", "size")}
    if "color" in metafields:
        columns["colour"] = pl.coalesce("colour", pl.col("meta_color").str.replace_all("|", "/", literal=True))
    if not found["quantity"]:
        table.source.remark("has no stock counts, as when a shop has several locations. Add the inventory export.")
    return variants.select("item_id", "handle", **columns)


def _by_sku(table: Table) -> Frames:
    """A cut of the export that does not say each variant's colour, and so can name it only by its SKU."""
    batch = table.whole().drop("handle")
    batch = batch.with_columns(variant_sku=_sku(Cells(table.source, batch), "variant_sku")).drop_nulls("variant_sku")
    yield from read_stock(Table(table.source, batch.columns[1:], iter([batch])))


def _inventory(table: Table) -> Frames:
    cells = Cells(table.source, table.whole())
    option_columns, options = _options(cells)
    # With one row to a location the count has a column. Otherwise each location has one.
    counts = [name for name in ("available", "available_not_editable", "on_hand", "on_hand_current") if table.has(name)]
    described = ("handle", "title", "sku", "hs_code", "coo", "location", "bin_name", *option_columns)
    counts = counts[:1] or [name for name in table.columns if name not in described]
    if not counts:
        raise table.source.error("has no column of stock counts. Export the inventory again.")
    rows = {"handle": cells.require(cells.id("handle"), "handle"), "sku": _sku(cells, "sku")} | option_columns
    for name in counts:
        rows[f"count_{name}"] = cells.whole(name, cells.text(name).str.replace("(?i)^not stocked$", "0"))
    stock = cells.good(rows).select(
        item_id=colourway_id(pl.col("handle"), option(options, COLOUR_OPTION)),
        sku="sku",
        size=option(options, SIZE_OPTION),
        stock=pl.sum_horizontal(f"count_{name}" for name in counts),
    )
    # The export does not say which variants keep selling at zero.
    yield "stock", summed(stock).with_columns(counted=True)


def _orders(table: Table) -> Frames:
    lines = order_lines(table)
    # The export does not date a refund, so it is put just after its purchase.
    returns = as_returns(lines.filter("refunded")).with_columns(pl.col("timestamp") + pl.duration(seconds=1))
    yield "events", pl.concat([lines, returns]).drop("refunded")


def as_returns(purchases: pl.DataFrame) -> pl.DataFrame:
    return purchases.with_columns(kind=pl.lit("return"), event_id=pl.col("event_id") + "/return")


def order_lines(table: Table) -> pl.DataFrame:
    """A purchase for each line of an order export, and whether its order was `refunded` in full."""
    cells = Cells(table.source, table.whole(_ORDER_COLUMNS))
    lines = pl.DataFrame(
        {
            "order_id": cells.require(cells.id("name"), "order number (Name)"),
            "user_id": cells.id("email"),
            "sku": _sku(cells, "lineitem_sku"),
            "item_name": cells.require(cells.text("lineitem_name"), "Lineitem name"),
            "timestamp": cells.time("created_at"),
            "quantity": cells.whole("lineitem_quantity"),
            "status": cells.text("financial_status").str.to_lowercase(),
            "cancelled_at": cells.text("cancelled_at"),
        }
    )
    # Only an order's first line has its status. Bad lines go last, so that the others keep theirs and their ids.
    lines = lines.with_columns(
        pl.col("user_id", "timestamp", "status", "cancelled_at").drop_nulls().first().over("order_id")
    ).with_columns(line=pl.coalesce("sku", "item_name").str.head(150))
    dropped = pl.col("cancelled_at").is_not_null() | pl.col("status").is_in(["voided", "expired"])
    repeat = pl.int_range(pl.len()).over("order_id", "line")
    lines = lines.with_columns(
        kind=pl.lit("purchase"),
        cancelled=(dropped | (pl.col("quantity") <= 0)).fill_null(False),
        quantity=pl.col("quantity").clip(1),
        refunded=pl.col("status").eq_missing("refunded"),
        # The time tells apart two shops' orders of one number.
        event_id=pl.concat_str(
            "order_id", pl.col("timestamp").dt.epoch("s"), "line", repeat, separator="/", ignore_nulls=True
        ),
    )
    return cells.good(lines.drop("status", "cancelled_at", "line").to_dict())
