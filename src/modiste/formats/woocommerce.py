"""WooCommerce's export of products."""

import re

import polars as pl

from modiste.formats.cells import TRUTH, Cells
from modiste.formats.colourways import (
    COLOUR_OPTION,
    SIZE_OPTION,
    colourway_id,
    folded,
    option,
    price_today,
    style_from_title,
)
from modiste.formats.columns import FIELDS, plain_name
from modiste.formats.prose import bar_separated, description, plain_text
from modiste.formats.source import Frames, Reading
from modiste.formats.table import Table

_PUBLISHED = TRUTH | {"-1": False, "2": False}  # 0 is private, -1 a draft and 2 pending
_OF_THE_PARENT = ("product", "handle", "title", "description", "categories", "tags", "brand", "link", "hidden")


def recognise_woocommerce(table: Table) -> Reading | None:
    marks = {"regular_price", "visibility_in_catalog", "parent", "attribute_1_name", "is_featured"}
    if table.has("type", "name") and len(marks & {*table.columns}) > 1:
        return Reading("WooCommerce products", "items", _products(table))
    return None


def _products(table: Table) -> Frames:
    numbers = [match[1] for name in table.columns if (match := re.fullmatch(r"attribute_(\d+)_name", name))]
    options = [(pl.col(f"option{n}_name"), pl.col(f"option{n}_value")) for n in numbers]
    rows = _rows(table, numbers).with_columns(colour=option(options, COLOUR_OPTION), size=option(options, SIZE_OPTION))
    parents = rows.filter(~pl.col("is_variation"))
    # A product's own attributes list every value that its variations take.
    single = {name: pl.when(~pl.col(name).str.contains(r"[^\\], ")).then(name) for name in ("colour", "size")}
    parents = parents.with_columns(**single, **_attributes(parents, numbers))
    attributes = [name for name in parents.columns if name not in rows.columns]
    inherited = [*_OF_THE_PARENT, *attributes]
    variations = (
        rows.filter("is_variation")
        .join(parents.unique("key", keep="first"), on="key", suffix="#parent", maintain_order="left")
        .with_columns(
            *(pl.col(f"{name}#parent").alias(name) for name in _OF_THE_PARENT),
            item_id=colourway_id(pl.col("product#parent"), pl.col("colour")),
            colour=pl.coalesce("colour", "colour#parent"),
            image=pl.coalesce("image", "image#parent"),
            stock=pl.when("hidden").then(0).when("shares_stock").then("stock#parent").otherwise("stock"),
        )
    )
    alone = parents.join(variations, on="key", how="anti", maintain_order="left").with_columns(item_id="product")
    own = ["item_id", *inherited, "colour", "image", "sku", "size", "stock", "price"]
    variants = pl.concat([alone.select(own), variations.select(own)]).with_columns(
        category=pl.col("categories").str.extract(r"^([^|]+)"), audience=pl.lit(None, pl.String)
    )
    variants = variants.with_columns(style_id=style_from_title(pl.col("product")))
    needs = {
        "description": ("description", "short_description"),
        "category": ("categories",),
        "categories": ("categories",),
        "tags": ("tags",),
        "brand": ("brands",),
        "link": ("external_url",),
        "hidden": ("published", "visibility_in_catalog"),
        "image": ("images",),
        "colour": ("attribute_1_name",),
        "size": ("attribute_1_name",),
        "sku": ("sku",),
        "stock": ("stock", "in_stock"),
        "price": ("regular_price", "sale_price"),
    }
    lacking = [field for field, columns in needs.items() if not any(map(table.has, columns))]
    variants = variants.drop("product", "audience", *lacking)
    yield from folded(variants.rename({"categories": "collections"}, strict=False))


def _rows(table: Table, numbers: list[str]) -> pl.DataFrame:
    cells = Cells(table.source, table.whole(name for name in table.columns if not name.startswith("meta_")))
    sku, number, parent = cells.id("sku"), cells.id("id"), cells.text("parent")
    is_variation = cells.text("type").str.contains("(?i)variation").fill_null(False)
    product = cells.require(number.fill_null(sku), "ID or SKU")
    # Parent holds a SKU, or `id:` and a number.
    by_name = {f"id:{key}": key for key in product.filter(~is_variation)}
    by_name |= dict(zip(sku.filter(~is_variation), product.filter(~is_variation), strict=True))
    key = pl.Series([name and by_name.get(name) for name in parent], dtype=pl.String).zip_with(is_variation, product)
    cells.refuse(
        is_variation & key.is_null(), "parent", "is not a product in this file. Export it with its variations."
    )

    shares_stock = cells.text("stock").str.to_lowercase().eq_missing("parent")
    count = cells.whole("stock", cells.text("stock").set(shares_stock, None))
    state = cells.choice("in_stock", TRUTH | {"backorder": True}, pl.Boolean, "1, 0 or backorder")
    backorders = cells.choice("backorders_allowed", TRUTH | {"notify": True}, pl.Boolean, "1, 0 or notify")
    on_backorder = backorders.fill_null(False) | cells.text("in_stock").str.to_lowercase().eq_missing("backorder")
    published = cells.choice("published", _PUBLISHED, pl.Boolean, "1, 0 or -1").fill_null(True)
    sale = cells.price("sale_price"), cells.time("date_sale_price_starts"), cells.time("date_sale_price_ends")
    rows = {
        "key": key,
        "product": product,
        "is_variation": is_variation,
        "handle": sku,
        "sku": sku,
        "title": plain_text(cells.text("name")),
        "description": description(cells.text("description").fill_null(cells.text("short_description"))),
        "categories": bar_separated(plain_text(cells.text("categories"))),
        "tags": bar_separated(plain_text(cells.text("tags"))),
        "brand": plain_text(cells.text("brands")),
        "link": cells.text("external_url"),
        "image": cells.text("images").str.replace(r"(?s),(\s|https?:).*", ""),
        "hidden": ~published | cells.text("visibility_in_catalog").str.to_lowercase().eq_missing("hidden"),
        "price": price_today(cells.price("regular_price"), *sale),
        "stock": count.set(on_backorder, None).set(state.eq_missing(False), 0),
        "shares_stock": shares_stock,
    }
    for n in numbers:
        rows[f"option{n}_name"] = cells.text(f"attribute_{n}_name")
        rows[f"option{n}_value"] = cells.text(f"attribute_{n}_value_s")
    return cells.good(rows)


def _attributes(parents: pl.DataFrame, numbers: list[str]) -> dict[str, pl.Series]:
    """The products' other attributes, such as Material, each as a column. The commonest hundred are kept."""
    if not numbers:
        return {}
    names = pl.concat([parents[f"option{n}_name"].alias("name") for n in numbers]).drop_nulls()
    names = names.filter(~names.str.contains(COLOUR_OPTION) & ~names.str.contains(SIZE_OPTION))
    spellings: dict[str, list[str]] = {}
    for name in names.value_counts().sort("count", "name", descending=True)["name"].head(100):
        plain = plain_name(name)
        taken = plain in FIELDS["items"] or plain in parents.columns or plain in ("", "collections")
        spellings.setdefault(f"other_{plain}" if taken else plain, []).append(name)
    values = parents.select(
        pl.coalesce(pl.when(pl.col(f"option{n}_name").is_in(spelt)).then(f"option{n}_value") for n in numbers).alias(
            name
        )
        for name, spelt in sorted(spellings.items())
    )
    return {column.name: bar_separated(column) for column in values}
