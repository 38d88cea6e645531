"""A batch's cells as typed columns, with a cause for every row that has none."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from modiste.formats.columns import bare_name
from modiste.formats.numbers import MAX_NUMBER, read_number
from modiste.formats.source import Source
from modiste.formats.table import ROW, as_text
from modiste.formats.times import EARLIEST, LATEST, machine_times, read_clock, read_day, split_times
from modiste.tables import TIME

MAX_ID = 255  # characters

TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1", "1_0", "x", "on"), True)
TRUTH |= dict.fromkeys(("false", "no", "n", "f", "0", "0_0", "off"), False)
_NO_VALUE = ["n/a", "N/A", "NA", "na", "null", "NULL", "None", "none", "NaT", "-", "–", "—", "\\N"]


def keyword(cell: str) -> str:
    """`In Stock.` is `in_stock`, and `-1` stays `-1`."""
    text = unicodedata.normalize("NFKC", cell).lower()
    return text if re.fullmatch(r"-\d", text) else "_".join(re.findall(r"[^\W_]+", text))


def per_value(cells: pl.Series, read: Callable[[str], Any], dtype: Any) -> pl.Series:
    """Calls `read` once for each distinct cell."""
    distinct = cells.drop_nulls().unique()
    values = pl.Series([read(cell) for cell in distinct], dtype=dtype)
    if distinct.is_empty():
        return pl.repeat(None, len(cells), dtype=dtype, eager=True)
    return values.gather(cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True), default=None))


class Cells:
    """Each method takes a column's name. A column that the batch lacks, or None, reads as all null."""

    def __init__(self, source: Source, batch: pl.DataFrame) -> None:
        self.source, self.batch = source, batch
        self._faults: dict[int, str] = {}  # by place in the batch

    def text(self, column: str | None) -> pl.Series:
        if column is None or column not in self.batch.columns:
            return pl.Series(dtype=pl.String).extend_constant(None, len(self.batch))
        try:
            return as_text(self.batch[column])
        except pl.exceptions.PolarsError as error:
            raise self.source.error(f"its column {column!r} does not hold text. Remove or convert it.") from error

    def id(self, column: str | None) -> pl.Series:
        cells = self.text(column)
        self.refuse(cells.str.len_chars() > MAX_ID, column, f"is over the limit of {MAX_ID} characters for an id.")
        cause = "is an id that a spreadsheet has rounded. Export it again with the column formatted as text."
        self.refuse(cells.str.contains(r"^\d[.,]\d+E\+\d\d$"), column, cause)
        return cells

    def choice(self, column: str | None, words: Mapping[str, Any], dtype: Any, expected: str) -> pl.Series:
        cells = self.text(column)
        values = per_value(cells, lambda cell: words.get(keyword(cell)), dtype)
        self.refuse(cells.is_not_null() & values.is_null(), column, f"is not {expected}.")
        return values

    def truth(self, column: str | None) -> pl.Series:
        return self.choice(column, TRUTH, pl.Boolean, "true or false")

    def number(self, column: str | None, cells: pl.Series | None = None, *, whole: bool = False) -> pl.Series:
        cells = self._given(self.text(column) if cells is None else cells)
        if column in self.batch.columns and self.batch[column].dtype.is_float():
            self.refuse(self.batch[column].is_nan(), None, f"{column} is NaN. Give a number, or leave it empty.")
        values = cells.cast(pl.Int64, strict=False).cast(pl.Float64)
        rest = cells.filter(values.is_null()).drop_nulls().unique(maintain_order=True)
        if len(rest):
            read = self._written_numbers(column or "", cells, rest.to_list(), whole)
            values = values.fill_null(per_value(cells, read.get, pl.Float64))
        bad = cells.is_not_null() & (values.abs() <= MAX_NUMBER).fill_null(False).not_()
        mark = self.source.options.decimal or self.source.decimal_marks.get(column or "")
        self.refuse(bad, column, "is not a number" + (f" with {mark!r} as its decimal mark." if mark else "."))
        return values.set(bad, None)

    def _written_numbers(self, column: str, cells: pl.Series, rest: list[str], whole: bool) -> dict[str, float | None]:
        written = {cell: read_number(cell) for cell in rest}
        shown = next((next(iter(number.values)) for number in written.values() if len(number.values) == 1), None)
        if shown:
            self.source.decimal_marks.setdefault(column, shown)
        mark = self.source.options.decimal or self.source.decimal_marks.get(column)
        read = {}
        for cell, number in written.items():
            if self.source.typed and re.fullmatch(r"-?\d+\.\d+", cell) and not (number.in_doubt and mark == ","):
                read[cell] = number.values.get(".")
            elif mark or not number.in_doubt:
                read[cell] = number.values.get(mark or ".")
            elif whole and not all(value.is_integer() for value in number.values.values()):
                read[cell] = max(number.values.values(), key=abs)
            else:
                cause = f"could be {number.values['.']:g} or {number.values[',']:g}. Name the decimal mark"
                raise self._doubt(cells == cell, column, f"{cause}: --decimal . or --decimal ,")
        return read

    def whole(self, column: str | None, cells: pl.Series | None = None) -> pl.Series:
        values = self.number(column, cells, whole=True)
        self.refuse(values != values.floor(), column, "is not a whole number.")
        return values.cast(pl.Int64)

    def price(self, column: str | None) -> pl.Series:
        values = self.number(column)
        self.refuse(values < 0, column, "is a price below zero.")
        return values

    def currency(self, column: str | None) -> pl.Series:
        """The currency that is written beside each price, or in the column's name."""
        cells = self.text(column)
        cells = cells.set(cells.str.contains(r"^[\d.,]*$").fill_null(False), None)
        written = per_value(cells, lambda cell: read_number(cell).currency, pl.String)
        named = column and column.removeprefix(bare_name(column)).strip("_").upper()
        return written.fill_null(named) if named else written

    def time(self, column: str | None, cells: pl.Series | None = None) -> pl.Series:
        if cells is None and column in self.batch.columns and self.batch[column].dtype in (pl.Datetime, pl.Date):
            times = self.batch[column].dt.epoch("us")
            self.refuse(~times.is_between(EARLIEST, LATEST), None, f"{column} is not from 1900 to 2199.")
            return times.cast(TIME)
        cells = self._given(self.text(column) if cells is None else cells)
        times = machine_times(cells)
        if times.null_count() > cells.null_count():
            rest = cells.set(times.is_not_null(), None)
            numeric = rest.set(rest.str.contains(r"[^0-9.]").fill_null(False), None)
            times = times.fill_null(machine_times(numeric)).fill_null(self._written_times(column, rest))
            order = self.source.options.dates or self.source.date_order
            cause = f"is not a {order + ' ' if order else ''}date. Write it as 2024-01-31 or 2024-01-31T09:30:00+01:00"
            if numeric.null_count() < len(numeric):
                cause += f". If the column only gives an order, pass --map position={column}"
            self.refuse(cells.is_not_null() & times.is_null(), column, cause)
        return times.cast(TIME)

    def _written_times(self, column: str | None, cells: pl.Series) -> pl.Series:
        days, clocks = split_times(cells)
        readings = {day: read_day(day) for day in days.drop_nulls().unique(maintain_order=True)}
        shown = next((next(iter(reading)) for reading in readings.values() if len(reading) == 1), None)
        self.source.date_order = self.source.date_order or shown
        order = self.source.options.dates or self.source.date_order
        if not order and (day := next((day for day, read in readings.items() if len({*read.values()}) > 1), None)):
            cause = "could have the day or the month first. Say which: --dates day-first or --dates month-first"
            raise self._doubt(days == day, column, cause)
        starts = per_value(days, lambda day: readings[day].get(order or "day-first"), pl.Int64)
        return starts + per_value(clocks, read_clock, pl.Int64)

    def texts(self, column: str | None) -> pl.Series:
        """Lists of text: real ones, JSON, or values between bars, semicolons, commas or spaces."""
        if column in self.batch.columns and self.batch[column].dtype == pl.List:
            return self.batch[column].cast(pl.List(pl.String))
        return per_value(self.text(column), _split, pl.List(pl.String))

    def refuse(self, bad: pl.Series, column: str | None, cause: str) -> None:
        """Marks rows as bad. The cause follows the column's name and its cell, if a column is given."""
        if not bad.any():
            return
        places = bad.arg_true().head(1 if self.source.bad_rows is None else len(bad))
        for place, cell in zip(places, self.text(column).gather(places), strict=True):
            self._faults.setdefault(place, f"{column} {_quoted(cell)} {cause}" if column else cause)

    def require(self, values: pl.Series, what: str) -> pl.Series:
        self.refuse(values.is_null(), None, f"has no {what}. Fill it in, or remove the row.")
        return values

    def good(self, columns: Mapping[str, pl.Series]) -> pl.DataFrame:
        """The columns as a frame, once the bad rows have been reported and taken out."""
        frame = pl.DataFrame(dict(columns))
        if not self._faults:
            return frame
        places = sorted(self._faults)
        held = self.batch[places].with_columns(pl.col(pl.Datetime, pl.Date).to_physical()).to_dicts()
        self.source.reject([(row.pop(ROW), self._faults[place], row) for place, row in zip(places, held, strict=True)])
        return frame.filter(~pl.int_range(pl.len()).is_in(places))

    def _doubt(self, where: pl.Series, column: str | None, cause: str) -> Exception:
        """A doubt is about the whole file, so it is never skipped as one bad row."""
        place = where.arg_true()[0]
        return self.source.error(f"{column} {_quoted(self.text(column)[place])} {cause}", self.batch[ROW][place])

    @staticmethod
    def _given(cells: pl.Series) -> pl.Series:
        blank = cells.is_in(_NO_VALUE).fill_null(False)
        return cells.set(blank, None) if blank.any() else cells


def _quoted(cell: str | None) -> str:
    return repr(cell if cell is None or len(cell) <= 60 else cell[:60] + "…")


def _split(cell: str) -> list[str]:
    if re.fullmatch(r'\[\s*(?:"(?:[^"\\\x00-\x1f]|\\["\\/nrt])*+"\s*(?:,\s*(?=")|(?=\])))*+\]', cell):
        return json.loads(cell)
    if cell.startswith("[") and cell.endswith("]"):
        cell = cell[1:-1].replace("'", "").replace('"', "")
    separator = next((mark for mark in "|;,\n" if mark in cell), None)
    return [value.strip() for value in cell.split(separator) if value.strip()]
