"""Which format a file is in, by what it holds."""

import codecs
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from modiste.formats.activity import read_events, read_outfits, read_turns, read_vectors
from modiste.formats.amazon import recognise_amazon, recognise_image_features
from modiste.formats.archives import archive_tables
from modiste.formats.catalog import read_items, read_stock
from modiste.formats.columns import is_our_catalog, kind_of, names_an_item
from modiste.formats.delimited import delimited_table
from modiste.formats.fascode import recognise_fascode
from modiste.formats.merchant import merchant_feed, recognise_merchant, xml_table
from modiste.formats.parquet import parquet_table
from modiste.formats.polyvore import recognise_polyvore, refuse_polyvore_text
from modiste.formats.records import json_records, records_table, without_preamble
from modiste.formats.research import recognise_hm, recognise_recbole
from modiste.formats.shopify import recognise_shopify
from modiste.formats.source import Frames, Reading, Source
from modiste.formats.table import Table
from modiste.formats.woocommerce import recognise_woocommerce
from modiste.tables import Kind

PLAIN_READERS: dict[Kind, Callable[[Table], Frames]] = {
    "items": read_items,
    "stock": read_stock,
    "vectors": read_vectors,
    "outfits": read_outfits,
    "turns": read_turns,
    "events": read_events,
}
_LAYOUTS = (recognise_shopify, recognise_woocommerce, recognise_merchant, recognise_hm, recognise_recbole)
_XML_STARTS = (b"<", b"\xff\xfe<\0", b"\xfe\xff\0<")
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected workbook. Save it as .xlsx or CSV.",
    b"\x93NUMPY": "is an array with no item ids. Save both with numpy.savez(path, item_id=ids, vector=matrix).",
    b"\xff\xd8\xff": "is a photo. Give its folder as --photos.",
    b"\x89PNG": "is a photo. Give its folder as --photos.",
    b"%PDF": "is a PDF. Export the table as CSV.",
    b"BZh9": "is packed with bzip2. Unpack it first.",
    b"\xfd7zXZ": "is packed with xz. Unpack it first.",
}


def recognise(source: Source, columns: set[str]) -> list[Reading]:
    """One reading, or one for each sheet of a workbook. Adds the names of the file's columns to `columns`."""
    found = _contents(source)
    if isinstance(found, Reading):
        return [found]
    # A workbook's other sheets, such as notes, are passed over as long as one has items in it.
    tables = [table for table in found if names_an_item(table.source, table.columns)] or found[:1]
    for table in found:
        columns.update(table.columns)
        if not any(table is kept for kept in tables):
            table.source.remark("names no item and was not used.")
    return [_reading(table) for table in tables]


def _contents(source: Source) -> Reading | list[Table]:
    path = Path(source.name)
    if path.is_dir():
        raise source.error("is a folder. Name the files in it, or give it as --photos.")
    if not path.is_file():
        raise source.error("is not a file. Check the path.")
    with source.binary() as stream:
        head = stream.read(40_000)
    for mark, cause in _NOT_TABLES.items():
        if head.startswith(mark):
            raise source.error(cause)
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:100]:
        raise source.error("is a tar archive. Unpack it and name the files.")
    if head.startswith(b"PAR1"):
        return [parquet_table(source)]
    if head.startswith(b"PK\x03\x04"):
        return archive_tables(source)
    start = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith(_XML_STARTS):
        return merchant_feed(xml_table(source))
    return recognise_image_features(source, head) or recognise_fascode(source, start) or _text_contents(source)


def _text_contents(source: Source) -> Reading | list[Table]:
    with source.text() as text:
        start = text.read(100_000).lstrip()
    if not start:
        raise source.error("is empty. Export it again.")
    if not re.match(r"\{|\[\s*[{\[\]]", without_preamble(start)):
        refuse_polyvore_text(source, start)
        return [delimited_table(source)]
    records = json_records(source)
    if (first := next(records, None)) is None:
        raise source.error("holds no records. Export it again.")
    records = chain([first], records)
    reading = recognise_amazon(source, first[1], records) or recognise_polyvore(source, first[1], records)
    return reading or [records_table(source, records)]


def _reading(table: Table) -> Reading:
    for layout in () if is_our_catalog(table.columns) else _LAYOUTS:
        if reading := layout(table):
            return reading
    kind = kind_of(table.source, table.columns)
    return Reading(f"table of {kind}", kind, PLAIN_READERS[kind](table))
