"""Which format a file is in, by what it holds."""

from collections.abc import Callable
from pathlib import Path

from modiste.formats.activity import read_events, read_outfits, read_turns, read_vectors
from modiste.formats.catalog import read_items, read_stock
from modiste.formats.columns import kind_of
from modiste.formats.delimited import delimited_table
from modiste.formats.fascode import recognise_fascode
from modiste.formats.parquet import parquet_table
from modiste.formats.records import json_records, records_table
from modiste.formats.shopify import recognise_shopify
from modiste.formats.source import Frames, Reading, Source
from modiste.formats.table import Table
from modiste.tables import Kind

PLAIN_READERS: dict[Kind, Callable[[Table], Frames]] = {
    "items": read_items,
    "stock": read_stock,
    "vectors": read_vectors,
    "outfits": read_outfits,
    "turns": read_turns,
    "events": read_events,
}
_LAYOUTS = (recognise_shopify,)


def recognise(source: Source, columns: set[str]) -> list[Reading]:
    """One reading, or one for each sheet of a workbook. Adds the names of the file's columns to `columns`."""
    path = Path(source.name)
    if not path.is_file():
        raise source.error(
            "is a folder. Name the files in it, or give it as --photos."
            if path.is_dir()
            else "is not a file. Check the path."
        )
    with source.binary() as stream:
        head = stream.read(40_000)
    if reading := recognise_fascode(source, head.removeprefix(b"\xef\xbb\xbf").lstrip()):
        return [reading]
    tables = _tables(source, head)
    columns.update(name for table in tables for name in table.columns)
    return [_reading(table) for table in tables]


def _tables(source: Source, head: bytes) -> list[Table]:
    if head.startswith(b"PAR1"):
        return [parquet_table(source)]
    with source.text() as text:
        start = text.read(10_000).lstrip()
    if not start:
        raise source.error("is empty. Export it again.")
    if start.startswith(("{", "[")):
        return [records_table(source, json_records(source))]
    return [delimited_table(source)]


def _reading(table: Table) -> Reading:
    for layout in _LAYOUTS:
        if reading := layout(table):
            return reading
    kind = kind_of(table.source, table.columns)
    return Reading(f"table of {kind}", kind, PLAIN_READERS[kind](table))
