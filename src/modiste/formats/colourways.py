"""Variants folded into colourways, and colourways into styles."""

from datetime import UTC, datetime

import polars as pl

from modiste.formats.source import Frames
from modiste.formats.table import ROW

COLOUR_OPTION = r"(?i)colou?r|^(farbe|couleur|colore|kleur|cor|färg|farve|색상|컬러|색|カラー|色|颜色)$"
SIZE_OPTION = r"(?i)size|^(größe|grösse|taille|pointure|talla|taglia|maat|tamanho|storlek|사이즈|サイズ|尺码)$"
VARIANT_FIELDS = ("sku", "size", "stock", "keeps_selling")


def slug(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{M}\p{N}]+", "-").str.strip_chars("-")


def colourway_id(product: pl.Expr, colour: pl.Expr) -> pl.Expr:
    """It depends on nothing else in the file, so it is the same when the product gains or loses a colour."""
    return pl.concat_str(product, slug(colour).replace("", None), separator="--", ignore_nulls=True)


def style_from_title(product: pl.Expr) -> pl.Expr:
    """Products of one brand, category and audience are one style if their titles differ only by their own colour."""
    title, colour = slug(pl.col("title")), slug(pl.col("colour"))
    stem = title.str.strip_suffix("-" + colour).str.strip_prefix(colour + "-").str.strip_suffix("-in")
    words = [slug(pl.col(name)) for name in ("brand", "category", "audience")]
    style = pl.concat_str(*words, stem, separator="--", ignore_nulls=True)
    return pl.when((stem != "") & (colour.n_unique().over(product) == 1)).then(style).otherwise(product)


def folded(variants: pl.DataFrame) -> Frames:
    """Items and stock from one row to a variant. An item has its variants' first values and their lowest price."""
    variants = variants.drop(ROW, strict=False)
    own = [name for name in (*VARIANT_FIELDS, "updated_at") if name in variants.columns]
    special = {"price": pl.col("price").min(), "hidden": pl.col("hidden").all(ignore_nulls=False)}
    fields = [name for name in variants.columns if name not in ("item_id", *own)]
    items = variants.group_by("item_id", maintain_order=True).agg(
        special.get(name, pl.nth(variants.columns.index(name)).drop_nulls().first()) for name in fields
    )
    yield "items", items
    if own:
        stock = variants.select("item_id", *own, *(["price"] if "price" in fields else []))
        yield "stock", summed(stock)


def summed(stock: pl.DataFrame) -> pl.DataFrame:
    """One row to a SKU and size. Rows that differ in something else, such as a warehouse or a fabric, add up."""
    keys = [name for name in ("item_id", "sku", "size") if name in stock.columns]
    count = pl.col("stock")
    total = pl.when(pl.len() == 1).then(count.first()).when(~count.has_nulls()).then(count.clip(0).sum())
    merged = {"stock": total, "price": pl.col("price").min(), "updated_at": pl.col("updated_at").max()}
    merged["keeps_selling"] = pl.col("keeps_selling").any(ignore_nulls=False)
    return stock.group_by(keys, maintain_order=True).agg(**{k: v for k, v in merged.items() if k in stock.columns})


def option(pairs: list[tuple[pl.Expr, pl.Expr]], pattern: str) -> pl.Expr:
    """The value of the first option whose name fits."""
    return pl.coalesce(pl.lit(None, pl.String), *(pl.when(name.str.contains(pattern)).then(v) for name, v in pairs))


def audience(gender: pl.Expr, age_group: pl.Expr) -> pl.Expr:
    """Google's gender and age group as one word. A girl's dress is for children before it is for women."""
    young = age_group.str.to_lowercase().is_in(["newborn", "infant", "toddler", "kids"])
    return pl.when(young).then(pl.lit("kids")).otherwise(gender.str.to_lowercase())


def price_today(regular: pl.Series, sale: pl.Series, start: pl.Series, end: pl.Series) -> pl.Series:
    now = datetime.now(UTC)
    not_now = ((start > now) | (end < now) | (sale == 0)).fill_null(False)
    return sale.set(not_now, None).fill_null(regular)
