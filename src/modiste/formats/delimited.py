"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO

import polars as pl

from modiste.formats.export import unescaped
from modiste.formats.ratings import rating_columns
from modiste.formats.source import MAX_LINE, BadRow, Source
from modiste.formats.table import HEADER_SEARCH_ROWS, ROW, Table, column_names, find_header, header_score, sheet_table

BLOCK = 8_000_000  # characters read at a time: some 250,000 events
_ZERO_BYTES = "has zero bytes, so it is damaged or in another encoding. Export it again, or try --encoding utf-16-le"
_SEPARATORS = ",\t;| "
_CELLS_PER_CHARACTER = 20  # past this, rows are far narrower than their header and would fill memory with nothing


@dataclass(frozen=True)
class _Layout:
    separator: str
    quoted: bool = True

    def split(self, lines: Iterable[str], *, strict: bool = True) -> Iterator[list[str]]:
        quote = '"' if self.quoted else None
        return csv.reader(lines, delimiter=self.separator, quotechar=quote, skipinitialspace=True, strict=strict)


def delimited_table(source: Source) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    with source.text() as text:
        sample = text.read(500_000)
    if "\0" in sample:
        raise source.error(_ZERO_BYTES)
    layout, rows = _sniff(source, sample)
    header = find_header(source, rows)
    names, skip = column_names(source, rows[header]), header + 1
    if not header_score(source, rows[header]) or _numbered(source, rows[header]):
        cells = [cell for cell in rows[header] if cell]
        if _numbered(source, rows[header]):
            names, skip = [str(number + 1) for number in range(len(rows[header]))], header
        elif ratings := rating_columns([[cell for cell in row if cell] for row in rows[header:]]):
            source.remark(f"has no header, and was read as {', '.join(ratings)}.")
            source.research = True
            names, skip = ratings + names[len(cells) :], header
    if layout.separator == " " and names[-1] == "words":  # Epinions ends each line with the review, unquoted
        source.research = True
        return sheet_table(source, names[:-1], _batches(source, _Layout(" ", False), names[:-1], skip, loose=True))
    table = sheet_table(source, names, _batches(source, layout, names, skip))
    return replace(table, headings=dict(zip(names, rows[header], strict=False)))


def _numbered(source: Source, header: list[str]) -> bool:
    """Whether --map gives columns by number, which says that the file has no header."""
    given = [name for name in source.options.columns.values() if name]
    return (
        bool(given)
        and all(name.isdecimal() for name in given)
        and header_score(source, header) <= sum(cell in given for cell in header)
    )


def _sniff(source: Source, sample: str) -> tuple[_Layout, list[list[str]]]:
    """The separator that gives the most known column names, or failing that the most columns."""

    def first_rows(layout: _Layout) -> list[list[str]]:
        rows = list(islice(layout.split(io.StringIO(sample), strict=False), HEADER_SEARCH_ROWS))
        return [[] if re.match(r"sep=|[#%] ", layout.separator.join(row)) else row for row in rows]

    def merit(layout: _Layout) -> tuple[int, bool, int]:
        rows = first_rows(layout)
        header = rows[find_header(source, rows)]
        spaces = layout.separator == " "
        if spaces and (len(header) < 3 or any(mark in "".join(header) for mark in ",\t;|")):
            return -1, False, 0
        return header_score(source, header), len(header) > 1 and not spaces, len(header)

    layout = max(map(_Layout, _SEPARATORS), key=merit)
    # RecBole's files, and many feeds with tabs, leave quotes as they are: "Best" shirt.
    if layout.separator == "\t" and re.search(r'(?m)\A[^\n"]*:token\b|(^|\t)"[^"\t\n]*"[^"\t\n]', sample):
        layout = _Layout("\t", quoted=False)
    return layout, first_rows(layout)


def _batches(
    source: Source, layout: _Layout, names: list[str], skip: int, *, loose: bool = False
) -> Iterator[pl.DataFrame]:
    with source.text() as text:
        for _ in islice(layout.split(source.lines(text), strict=False), skip):
            pass
        row = skip + 1
        while block := text.read(BLOCK):
            block += source.rest_of_line(text, begun=len(block) - block.rfind("\n") - 1)
            if "\0" in block:
                raise source.error(_ZERO_BYTES)
            frame = _split_quickly(block, layout, names, row)
            if frame is None:
                frame, row = _split_carefully(source, block, text, layout, names, row, loose)
            else:
                row += len(frame)
            yield frame.with_columns(unescaped(pl.col(pl.String))) if "'" in block else frame


def _split_quickly(block: str, layout: _Layout, names: list[str], row: int) -> pl.DataFrame | None:
    """Polars splits a block with no quotes. It is stricter about quotes than people are, and names no row."""
    lines = block.count("\n") + (not block.endswith("\n"))
    if (layout.quoted and '"' in block) or layout.separator == " ":
        return None
    if lines * len(names) > _CELLS_PER_CHARACTER * len(block):
        return None
    header = layout.separator.join(names) + "\n"
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_csv((header + block).encode(), separator=layout.separator, quote_char=None, infer_schema=False)
        if frame.shape == (lines, len(names)):
            return frame.with_columns(pl.int_range(row, row + lines).alias(ROW))
    return None


def _split_carefully(
    source: Source, block: str, rest: IO[str], layout: _Layout, names: list[str], row: int, loose: bool
) -> tuple[pl.DataFrame, int]:
    """The block's rows, the last of which may run on into `rest`, and the number of the row after them."""
    lines, width = io.StringIO(block), len(names)
    rows: list[list[str]] = []
    numbers: list[int] = []
    bad: list[BadRow] = []
    try:
        for cells in layout.split(chain(lines, source.lines(rest))):
            if len(cells) > width and not loose and "".join(cells[width:]).strip():
                cause = f"has {len(cells)} cells under {width} columns. Quote any cell that holds {layout.separator!r}."
                bad.append((row, cause, cells))
            elif cells:
                rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
                numbers.append(row)
                if len(rows) * width > _CELLS_PER_CHARACTER * len(block) + BLOCK:
                    raise source.error("has far fewer cells in its rows than in its header. Check the header.")
            row += 1
            if lines.tell() == len(block):
                break
    except csv.Error as error:
        cause = f'has a quote that is not closed where its cell ends ({error}). Write a quote inside a cell as "".'
        raise source.error(cause, row) from error
    source.reject(bad)
    columns = zip(*rows, strict=True) if rows else [()] * width
    frame = pl.DataFrame([pl.Series(name, cells, pl.String) for name, cells in zip(names, columns, strict=True)])
    return frame.with_columns(pl.Series(ROW, numbers, pl.Int64)), row
