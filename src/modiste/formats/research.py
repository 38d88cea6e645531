"""H&M's articles and RecBole's items. The events of both are plain tables."""

from collections.abc import Iterator

import polars as pl

from modiste.formats.catalog import read_items
from modiste.formats.columns import match_columns
from modiste.formats.source import Reading
from modiste.formats.table import ROW, Table, as_text

_HM_NAMES = {
    "article_id": "item_id",
    "product_code": "style_id",
    "prod_name": "title",
    "detail_desc": "description",
    "product_type_name": "category",
    "colour_group_name": "colour",
    "index_group_name": "audience",
    "graphical_appearance_name": "pattern",
}


def recognise_hm(table: Table) -> Reading | None:
    if not table.has("article_id", "product_code", "prod_name"):
        return None
    # Each attribute comes as a number and as a name.
    kept = [name for name in table.columns if name in _HM_NAMES or not name.endswith(("_no", "_code", "_id"))]
    names = {name: _HM_NAMES.get(name, name) for name in kept if name not in _HM_NAMES.values()}

    def batches() -> Iterator[pl.DataFrame]:
        for batch in table.batches:
            batch = batch.select(ROW, *(as_text(batch[old]).alias(new) for old, new in names.items()))
            yield batch.with_columns(pl.col("style_id").str.zfill(7))  # the published file lost these zeros

    return Reading("H&M articles", "items", read_items(Table(table.source, list(names.values()), batches())))


def recognise_recbole(table: Table) -> Reading | None:
    types = {name: heading.rpartition(":")[2].strip().lower() for name, heading in table.headings.items()}
    if types.get("item_id") != "token" or table.has("user_id"):
        return None
    fields = match_columns(table.source, table.columns, "items")
    title = fields.get("title") or next((name for name in table.columns if name.endswith("_title")), None)
    renamed = {title: "title"} if title and not table.has("title") else {}
    lists = [name for name in table.columns if types[name] == "token_seq" and name not in (title, *fields.values())]
    split = pl.col(lists).str.replace_all(r"\s+", "|")
    batches = (batch.with_columns(split).rename(renamed) for batch in table.batches)
    columns = [renamed.get(name, name) for name in table.columns]
    return Reading("RecBole items", "items", read_items(Table(table.source, columns, batches)))
