"""Small catalogs for the language tests."""

import polars as pl

from modiste.catalog import CATALOG


def catalog(*rows):
    """Each row is a title or a dict; keys outside the catalog's schema become attributes."""
    records = []
    for number, row in enumerate(rows):
        row = {"title": row} if isinstance(row, str) else row
        attributes = [{"name": name, "value": value} for name, value in row.items() if name not in CATALOG]
        records.append({"item_id": str(number), **{k: v for k, v in row.items() if k in CATALOG}})
        records[-1]["attributes"] = attributes or None
    return pl.DataFrame(records, schema=CATALOG)
