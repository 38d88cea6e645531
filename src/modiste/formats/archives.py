"""Tables that come as a zip of several files: Excel workbooks and NumPy archives."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np
import polars as pl

from modiste.formats.decoding import decoded
from modiste.formats.source import UNREADABLE, Source, open_zip
from modiste.formats.table import HEADER_SEARCH_ROWS, ROW, Table, column_names, find_header, sheet_table

MAX_SHEET_CELLS = 50_000_000  # from A1 to the last cell, since a sheet is loaded as one grid
_CHUNK = 4_000_000
_VECTOR_ROWS = 10_000
_BAD_ARRAY = (ValueError, TypeError, OverflowError, MemoryError, SyntaxError, TokenError, SystemError)  # from NumPy
_CELL = r"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["']"""


def archive_tables(source: Source) -> list[Table]:
    with open_zip(Path(source.name), source.name) as archive:
        names = archive.namelist()
        if sum(member.file_size for member in archive.infolist()) > source.max_unpacked:
            raise source.too_packed()
        try:
            if "xl/workbook.xml" in names:
                for member in archive.infolist():
                    _check_member(source, archive, member)
                return _sheets(source)
            if names and all(name.endswith(".npy") for name in names):
                return [_arrays(source, archive)]
        except (*UNREADABLE, *_BAD_ARRAY) as error:
            raise source.error(f"cannot be read ({error}). Save it again.") from error
    if "content.xml" in names or "xl/workbook.bin" in names:
        raise source.error("is a kind of spreadsheet that is not read. Save it as .xlsx or CSV.")
    raise source.error("is a zip of several files. Unpack it and name the files, or give it as --photos.")


def _check_member(source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Reads it through, which fails if its size was understated, and measures the grid that its cells span."""
    width = height = 0
    tail = ""
    with archive.open(member) as stream:
        while chunk := stream.read(_CHUNK):
            text = tail + chunk.decode("latin-1")
            if not tail and not member.filename.endswith(".xml") and "<" not in text[:10]:
                text = ""  # a picture
            tail = text[-100:]
            places = pl.Series([text]).str.extract_all(_CELL).explode().str.extract_groups(_CELL).struct.unnest()
            rows = places["2"].cast(pl.Float64).drop_nulls().to_numpy()
            height = max(height, int(min(rows.max(initial=0), MAX_SHEET_CELLS + 1)))
            for letters in places["1"].drop_nulls().unique():
                width = max(width, sum((ord(c) - 64) * 26**n for n, c in enumerate(letters.upper()[:8][::-1])))
            if max(width, 1) * height > MAX_SHEET_CELLS:
                raise source.error(f"has a sheet over the limit of {MAX_SHEET_CELLS:,} cells. Save it as CSV.")
            if error := re.search(r'<c r="(\w+)"[^<>]{0,50} t="e"', text):
                source.remark(f"cells that hold an error, such as {error[1]}, were read as empty.")


def _sheets(source: Source) -> list[Table]:
    sheets = decoded(source, "a workbook")
    tables = [_sheet(replace(source, sheet=name, typed=True, decimal_marks={}), grid) for name, grid in sheets]
    if not tables:
        raise source.error("is empty. Export it again.")
    return tables


def _sheet(source: Source, grid: pl.DataFrame) -> Table:
    grid = grid.with_columns(pl.all().str.replace_all("_x000D_|\r|\0", ""))
    header = find_header(source, grid.head(HEADER_SEARCH_ROWS).rows())
    names = column_names(source, grid.row(header))
    grid.columns = names
    rows = grid.with_columns(pl.int_range(1, len(grid) + 1).alias(ROW)).slice(header + 1)
    return sheet_table(source, names, [rows])


def _arrays(source: Source, archive: zipfile.ZipFile) -> Table:
    """Vectors as `numpy.savez(path, item_id=ids, vector=matrix)` writes them, under any two names."""
    arrays = []
    for name in archive.namelist():
        with archive.open(name) as stream:
            arrays.append(np.lib.format.read_array(stream, allow_pickle=False))
    ids = [array for array in arrays if array.ndim == 1 and array.dtype.kind in "USiu"]
    vectors = [array for array in arrays if array.ndim == 2 and array.dtype.kind == "f" and array.size]
    if len(ids) != 1 or len(vectors) != 1 or len(ids[0]) != len(vectors[0]):
        raise source.error("needs one array of item ids and one matrix of floats with a row for each.")
    names = pl.Series("item_id", ids[0].astype(str).tolist(), pl.String).str.strip_chars().replace("", None)

    def batches() -> Iterator[pl.DataFrame]:
        for start in range(0, len(names), _VECTOR_ROWS):
            with np.errstate(over="ignore"):
                matrix = vectors[0][start : start + _VECTOR_ROWS].astype("<f4")
            rows = pl.int_range(start + 1, start + 1 + len(matrix), eager=True)
            packed = pl.Series([row.tobytes() for row in matrix], dtype=pl.Binary)
            yield pl.DataFrame({ROW: rows, "item_id": names.slice(start, _VECTOR_ROWS), "vector": packed})

    return Table(source, ["item_id", "vector"], batches())
