"""Anyone's table of items or of stock."""

import polars as pl

from modiste.catalog import SLOTS
from modiste.formats.cells import TRUTH, Cells, keyword, per_value
from modiste.formats.colourways import VARIANT_FIELDS, colourway_id, folded, summed
from modiste.formats.columns import FIELDS, LETTER_SIZES, listed, match_columns
from modiste.formats.prose import description
from modiste.formats.source import Frames, Source
from modiste.formats.table import ROW, Table, as_text
from modiste.tables import ITEMS

AVAILABILITY = dict.fromkeys(
    ("in_stock", "instock", "available", "limited_availability", "low_stock", "preorder", "backorder", "onbackorder"),
    True,
) | dict.fromkeys(("out_of_stock", "outofstock", "sold_out", "unavailable", "not_available", "discontinued"), False)

_SLOT_WORDS = {keyword(slot): slot for slot in SLOTS} | {
    "outerwear": "outer",
    "tops": "top",
    "bottoms": "bottom",
    "onepiece": "one-piece",
    "dress": "one-piece",
    "shoe": "shoes",
    "footwear": "shoes",
    "bags": "bag",
    "accessories": "accessory",
}
_SHOWN = TRUTH | {
    "active": True,
    "published": True,
    "publish": True,
    "draft": False,
    "archived": False,
    "inactive": False,
    "private": False,
}
_YES_OR_NO = ("in_stock", "available", "availability")  # columns where 1 may mean yes


def read_items(table: Table) -> Frames:
    source, batch = table.source, table.whole()
    columns = match_columns(source, batch.columns[1:], "items")
    key = next((field for field in ("item_id", "handle", "sku") if field in columns), None)
    if key is None:
        raise source.error(f"has no item id among {listed(table.columns)}. Name it with --map item_id=COLUMN")
    cells = Cells(source, batch)
    rows = {ROW: batch[ROW], "item_id": cells.require(cells.id(columns[key]), columns[key])}
    rows |= _item_fields(cells, columns) | _variant_fields(cells, columns)
    if "price" in columns and "currency" not in columns and (written := cells.currency(columns["price"])).count():
        rows["currency"] = written
    if "hidden" not in rows and "status" in batch.columns:
        shown = per_value(cells.text("status"), lambda word: _SHOWN.get(keyword(word)), pl.Boolean)
        if shown.count():
            rows["hidden"] = shown.eq_missing(False)
    has_variants = bool(rows.keys() & {*VARIANT_FIELDS, "sizes"} or _size_columns(batch))
    if (has_variants or "price" in rows) and "updated_at" in batch.columns:
        columns["updated_at"], rows["updated_at"] = "updated_at", cells.time("updated_at")
    used = {*columns.values(), *_size_columns(batch)}
    for name in batch.columns[1:]:
        if name not in used:
            # A column that bears one of our names and was mapped aside must not pass for that field.
            rows[f"other_{name}" if name in FIELDS["items"] else name] = cells.text(name)
    if not has_variants:
        items = _distinct(source, cells.good(rows))
        yield "items", items.drop("updated_at", strict=False)
        if "updated_at" in columns:  # times are kept on SKUs, so a price that has one is word of all the item's sizes
            yield "stock", items.select("item_id", "price", "updated_at")
        return
    for kind, frame in folded(_as_colourways(source, _by_size(cells, rows), key)):
        yield kind, frame.with_columns(sku="item_id") if kind == "items" and key == "sku" else frame


def read_items_in_batches(table: Table) -> Frames:
    """For a catalog too large to hold, in which no row depends on another. Of two rows for an id, the later counts."""
    for batch in table.batches:
        if len(batch):
            latest = batch.filter(as_text(batch["item_id"]).is_last_distinct() | batch["item_id"].is_null())
            yield from read_items(Table(table.source, table.columns, iter([latest])))


def read_stock(table: Table) -> Frames:
    source, batch = table.source, table.whole()
    columns = match_columns(source, batch.columns[1:], "stock")
    if not columns.keys() & {"item_id", "sku"}:
        raise source.error(f"has no SKU or item id among {listed(table.columns)}. Name one with --map sku=COLUMN")
    cells = Cells(source, batch)
    rows = {"item_id": cells.id(columns["item_id"])} if "item_id" in columns else {}
    rows |= _variant_fields(cells, columns)
    cells.require(cells.text(columns.get("item_id")).fill_null(cells.text(columns.get("sku"))), "SKU or item id")
    if "updated_at" in columns:
        rows["updated_at"] = cells.time(columns["updated_at"])
    if "location" in columns:
        rows["location"] = cells.text(columns["location"])
    remark_unused(source, batch.columns, [*columns.values(), *_size_columns(batch)])
    stock = _by_size(cells, rows)
    keys = [name for name in ("item_id", "sku", "size", "location") if name in stock.columns]
    by_time = stock.with_row_index(ROW).sort(*({"updated_at"} & columns.keys()), ROW)
    latest = by_time.unique(keys, keep="last").sort(ROW)
    if len(latest) < len(stock):
        source.remark(f"{len(stock) - len(latest):,} rows are followed by a later one for the same SKU, which counts.")
    yield "stock", summed(latest)


def remark_unused(source: Source, columns: list[str], used: list[str]) -> None:
    if unused := [name for name in columns if name not in (ROW, *used)]:
        source.remark(f"columns not used: {listed(unused)}.")


def _item_fields(cells: Cells, columns: dict[str, str]) -> dict[str, pl.Series]:
    rows = {}
    for field, column in columns.items():
        if field == "slot":
            rows[field] = cells.choice(column, _SLOT_WORDS, pl.String, f"a slot: {', '.join(SLOTS)}")
        elif field == "hidden":
            rows[field] = cells.truth(column)
        elif field == "published" and "hidden" not in columns:
            rows["hidden"] = ~cells.choice(column, _SHOWN, pl.Boolean, "true or false")
        elif field == "description":
            rows[field] = description(cells.text(column))
        elif field == "image":
            rows[field] = cells.text(column).str.replace(r"(?s)(\||,\s*https?://).*", "")  # the first of several
        elif field in ITEMS and field not in ("item_id", "price"):
            rows[field] = cells.text(column)
    return rows


def _variant_fields(cells: Cells, columns: dict[str, str]) -> dict[str, pl.Series]:
    rows: dict[str, pl.Series] = {field: cells.id(columns[field]) for field in ("sku", "size") if field in columns}
    if "sizes" in columns and "size" not in columns:
        rows["sizes"] = cells.text(columns["sizes"])
    if "stock" in columns:
        rows["stock"] = _stock(cells, columns["stock"])
    if "keeps_selling" in columns:
        rows["keeps_selling"] = cells.truth(columns["keeps_selling"])
    if "price" in columns:
        rows["price"] = cells.price(columns["price"])
    if "sale_price" in columns:
        sale = cells.price(columns["sale_price"])
        rows["price"] = sale.replace(0, None).fill_null(rows.get("price", sale))
    return rows


def _stock(cells: Cells, column: str) -> pl.Series:
    """A count, or a word: something in stock with no count is untracked."""
    text = cells.text(column)
    words = AVAILABILITY | {word: truth for word, truth in TRUTH.items() if word.isalpha()}
    if column in _YES_OR_NO and text.drop_nulls().is_in(["0", "1"]).all():
        words |= TRUTH
    available = per_value(text, lambda cell: words.get(keyword(cell)), pl.Boolean)
    counts = cells.whole(column, text.set(available.is_not_null(), None))
    return counts.set(available.not_().fill_null(False), 0)


def _size_columns(batch: pl.DataFrame) -> list[str]:
    """The columns of a grid that has a count under each size."""
    sizes = [name for name in batch.columns if name in LETTER_SIZES]
    return sizes if len(sizes) > 1 and not {"size", "sizes", "stock"} & {*batch.columns} else []


def _by_size(cells: Cells, rows: dict[str, pl.Series]) -> pl.DataFrame:
    """The good rows, with one for each size where a row gives several."""
    if grid := _size_columns(cells.batch):
        counts = {name: cells.whole(name) for name in grid}
        frame = cells.good(rows | counts).drop("stock", "size", strict=False)
        sizes = [frame.drop(grid).with_columns(size=pl.lit(name.upper()), stock=frame[name]) for name in grid]
        frame = pl.concat(sizes).with_columns(pl.col("stock").fill_null(0))
    elif "sizes" in rows:
        size = pl.col("sizes").str.replace_all(r"\s*([|;]|, )\s*", "|").str.replace_all(r",(\D|\d\d)", "|$1")
        frame = cells.good(rows).with_columns(size=size.str.split("|")).drop("sizes").explode("size")
    else:
        return cells.good(rows)
    return frame


def _as_colourways(source: Source, variants: pl.DataFrame, key: str) -> pl.DataFrame:
    """Gives each colour its own item, where the file's ids are those of products or of SKUs."""
    item = pl.col("item_id")
    if "colour" not in variants.columns:
        return variants
    if key == "sku" and "style_id" in variants.columns:
        folded_id = colourway_id(pl.col("style_id"), pl.col("colour"))
        return variants.with_columns(item_id=pl.when(pl.col("style_id").is_not_null()).then(folded_id).otherwise(item))
    several = pl.col("colour").str.to_lowercase().drop_nulls().n_unique().over("item_id") > 1
    if not variants.select(several.any()).item():
        return variants
    source.remark("some ids have several colours. Each colour is an item, with an id such as ID--navy.")
    return variants.with_columns(
        *(item.alias(name) for name in ("style_id", "handle") if name not in variants.columns),
        item_id=pl.when(several).then(colourway_id(item, pl.col("colour"))).otherwise(item),
    )


def _distinct(source: Source, items: pl.DataFrame) -> pl.DataFrame:
    """A repeated row is harmless. Two different rows for one id are a mistake that nobody else would notice."""
    if items["item_id"].n_unique() == len(items):
        return items.drop(ROW)
    items = items.filter(items.drop(ROW).select(pl.struct(pl.all()).is_first_distinct()).to_series())
    cells = Cells(source, items)
    cells.refuse(~items["item_id"].is_first_distinct(), "item_id", "is on an earlier row with other values. Keep one.")
    return cells.good({column.name: column for column in items.drop(ROW)})
