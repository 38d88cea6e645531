"""Dates and times as people and programs write them. A time with no zone is UTC."""

import re
import unicodedata
from datetime import date

import polars as pl

from modiste.formats.options import DateOrder
from modiste.tables import TIME

DAY = 86_400_000_000  # microseconds
_EPOCH = date(1970, 1, 1)
EARLIEST, LATEST = ((date(year, 1, 1) - _EPOCH).days * DAY for year in (1900, 2200))
_SPREADSHEET_EPOCH = (date(1899, 12, 30) - _EPOCH).days
_MONTHS = "january february march april may june july august september october november december"
_ISO = tuple(f"%Y-%m-%d{gap}%H:%M:%S{end}" for gap in "T " for end in ("", "Z", "%.f", "%.f%#z", " %z"))
_CLOCK = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?(?:([-+])(\d\d?):?(\d\d)?)?",
    re.ASCII,
)


def machine_times(cells: pl.Series) -> pl.Series:
    """Microseconds since 1970 for the cells that are numbers or share the first cell's ISO layout, else null."""
    first = cells.drop_nulls().head(1)
    if first.str.contains(r"^[0-9.]+(?i:e\+?\d+)?$").any():
        return _numeric_times(cells)
    for layout in ("%Y-%m-%d", *_ISO) if first.str.contains(r"^\d{4}-").any() else ():
        if not first.str.strptime(TIME, layout, strict=False).has_nulls():
            times = cells.str.strptime(TIME, layout, strict=False).dt.epoch("us")
            return times.set(~times.is_between(EARLIEST, LATEST).fill_null(True), None)  # 01-02-24 is not in year 1
    return pl.repeat(None, len(cells), dtype=pl.Int64, eager=True)


def _numeric_times(cells: pl.Series) -> pl.Series:
    text, number = pl.col("cell"), pl.col("cell").cast(pl.Float64, strict=False)
    whole = text.cast(pl.Int64, strict=False)
    micros = (
        pl.when(number.is_between(19_000_101, 21_001_231))
        .then(None)  # 20240131, which is read as a date
        .when(number.is_between(19_000_101e6, 21_001_231e6))
        .then(text.str.strptime(TIME, "%Y%m%d%H%M%S", strict=False).dt.epoch("us"))
        .when(number.is_between(20_000, 80_000))  # a spreadsheet's days, good to about a second
        .then(((number + _SPREADSHEET_EPOCH) * 86_400).round() * 1e6)
        .when(number.is_between(1e8, 5e9))
        .then((number * 1e6).round())
        .when(number.is_between(1e11, 5e12))
        .then((number * 1e3).round())
        .when(number.is_between(1e14, 5e15))
        .then(number)
        .when(number.is_between(1e17, 5e18))
        .then(whole // 1000)
    )
    return cells.alias("cell").to_frame().select(micros.cast(pl.Int64)).to_series()


def split_times(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The day and the clock of each cell. Each takes few distinct values, which are then read one by one."""
    text = cells.str.normalize("NFKC").str.to_lowercase()
    clock = r"(?:t|,? +(?:at )?)(\d\d?:\d\d.*)$"
    return text.str.replace(clock, ""), text.str.extract(clock).fill_null("0:00")


def read_day(text: str) -> dict[DateOrder, int]:
    """The day's first microsecond under each order that it can be read in."""
    text = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|[년월일年月日]", " ", text[:60])
    if re.fullmatch(r"(19|20)\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    parts = re.split(r"[-/., ]+", unicodedata.normalize("NFKC", text).strip(" .,"))
    if len(parts) != 3:
        return {}
    a, b, c = parts
    if len(a) == 4 and a.isdecimal():
        readings = (a, b, c), (a, b, c)
    elif a.isalpha():
        readings = (c, a, b), (c, a, b)
    elif b.isalpha():
        readings = (c, b, a), (c, b, a)
    else:
        readings = (c, b, a), (c, a, b)
    orders: tuple[DateOrder, ...] = ("day-first", "month-first")
    days = zip(orders, (_day(*reading) for reading in readings), strict=True)
    return {order: day for order, day in days if day is not None}


def _day(year: str, month: str, day: str) -> int | None:
    named = [number for number, name in enumerate(_MONTHS.split(), 1) if len(month) > 2 and name.startswith(month)]
    try:
        full_year = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)
        if not 1900 <= full_year < 2200:
            return None
        return (date(full_year, named[0] if named else int(month), int(day)) - _EPOCH).days * DAY
    except (ValueError, OverflowError):
        return None


def read_clock(text: str) -> int | None:
    """Microseconds after midnight UTC."""
    if not (match := _CLOCK.fullmatch(text)):
        return None
    hour, minute, second, zone_hours, zone_minutes = (int(match[group] or 0) for group in (1, 2, 3, 7, 8))
    if hour > (12 if match[5] else 23) or minute > 59 or second > 60 or zone_hours > 14 or zone_minutes > 59:
        return None
    if match[5]:
        hour = hour % 12 + 12 * (match[5] == "p")
    zone = (zone_hours * 60 + zone_minutes) * (-1 if match[6] == "-" else 1)
    return ((hour * 60 + minute - zone) * 60 + second) * 1_000_000 + int((match[4] or "")[:6].ljust(6, "0"))
