"""Rows and named columns, whichever kind of file they came in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from modiste.formats.columns import KNOWN_NAMES, bare_name, plain_name
from modiste.formats.source import Source

ROW = "#row"  # the row's number in its file; no plain name has a #
PART_ROWS = 250_000
MAX_COLUMNS = 5_000
MAX_WHOLE_ROWS = 20_000_000
HEADER_SEARCH_ROWS = 30

_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.I)


@dataclass(frozen=True)
class Table:
    """Each batch has ROW and columns under their plain names. Text is trimmed, and an empty cell is null."""

    source: Source
    columns: list[str]
    batches: Iterator[pl.DataFrame]
    headings: dict[str, str] = field(default_factory=dict)  # as a text file wrote them, by plain name

    def has(self, *names: str) -> bool:
        return set(names) <= set(self.columns)

    def whole(self, columns: Iterable[str] | None = None) -> pl.DataFrame:
        """All rows at once, for a format whose rows depend on each other."""
        wanted = None if columns is None else {ROW, *columns}
        frames = [pl.DataFrame(schema={ROW: pl.Int64} | dict.fromkeys(self.columns, pl.Null))]
        count = 0
        for batch in self.batches:
            if (count := count + len(batch)) > MAX_WHOLE_ROWS:
                raise self.source.error(f"is over the limit of {MAX_WHOLE_ROWS:,} rows for its kind. Split it.")
            frames.append(batch.select(name for name in batch.columns if wanted is None or name in wanted))
        # Records may hold a list in one batch and text in the next.
        lists = {name for frame in frames for name, dtype in frame.schema.items() if dtype == pl.List}
        frames = [frame.with_columns(as_text(frame[name]) for name in lists & {*frame.columns}) for frame in frames]
        return pl.concat(frames, how="diagonal_relaxed")


def as_text(column: pl.Series) -> pl.Series:
    """Any column as text: 12.0 is `12`, and a list is its values between bars."""
    if column.dtype == pl.String:
        return column
    if column.dtype == pl.List:
        return column.cast(pl.List(pl.String)).list.join("|").replace("", None)
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def trimmed(frame: pl.DataFrame) -> pl.DataFrame:
    """Without space around cells, and without empty rows."""
    frame = frame.with_columns(pl.col(pl.String).str.replace_many(["\u00a0", "\u200b", "\ufeff"], [" ", "", ""]))
    frame = frame.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    return frame.filter(pl.any_horizontal(pl.lit(False), pl.exclude(ROW).is_not_null()))


def header_score(source: Source, cells: Sequence[str | None]) -> int:
    """How many of a row's cells are names that we know."""
    names = {bare_name(plain_name(cell)) for cell in cells[:MAX_COLUMNS] if cell}
    return len(names & (KNOWN_NAMES | {plain_name(name) for name in source.options.columns.values() if name}))


def find_header(source: Source, rows: Sequence[Sequence[str | None]]) -> int:
    """The row that names the columns, below any title: the first with the most known names, and not a narrow one."""
    widths = [sum(bool(cell and cell.strip()) for cell in row) for row in rows]
    usual = sorted(widths)[len(widths) // 2]
    return max(
        range(len(rows)),
        key=lambda n: (widths[n] > 0 and 2 * widths[n] > usual, header_score(source, rows[n]), -n),
    )


def column_names(source: Source, header: Sequence[str | None]) -> list[str]:
    """Plain and distinct names. A column with no name gets one that starts with #, and is left out of the table."""
    if len(header) > MAX_COLUMNS:
        raise source.error(f"is over the limit of {MAX_COLUMNS:,} columns. Remove some.")
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = plain_name(cell or "") or f"#{number}"
        if name in names and name in KNOWN_NAMES:
            raise source.error(f"has two columns named {name!r}. Rename or remove one.")
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def sheet_table(source: Source, names: list[str], batches: Iterable[pl.DataFrame]) -> Table:
    """A table as people lay it out, less its unnamed columns, repeats of its header, and a footer."""
    named = [name for name in names if not name.startswith("#")]

    def rows() -> Iterator[pl.DataFrame]:
        for batch in map(trimmed, batches):
            for name in set(names) - set(named):
                if batch[name].null_count() < len(batch):
                    source.remark(f"column {name[1:]} has no name and was not used.")
            yield _without_footer(source, _without_headers(batch.select(ROW, *named)))

    return Table(source, named, rows())


def _without_headers(batch: pl.DataFrame) -> pl.DataFrame:
    """Files that were joined end to end keep their headers."""
    if batch.width < 3:
        return batch
    names = batch.columns[1:]
    start = names[0][:2].replace("_", "")
    cells = batch[names[0]].str.head(len(start)).str.to_lowercase()
    suspects = batch.filter((cells == start) & (batch[names[0]].str.len_chars() <= len(names[0]) + 8))
    if not re.search(r"\d", names[0]):  # or each id such as item-7 would be looked at
        suspects = suspects.filter(~pl.col(names[0]).str.contains(r"\d"))
    spellings = [cell for cell in suspects[names[0]].unique() if plain_name(cell) == names[0]]
    suspects = suspects.filter(pl.col(names[0]).is_in(spellings))
    repeats = [row[0] for row in suspects.iter_rows() if plain_name(row[2] or "") == names[1]]
    return batch.filter(~pl.col(ROW).is_in(repeats)) if repeats else batch


def _without_footer(source: Source, batch: pl.DataFrame) -> pl.DataFrame:
    """Without a last row of totals, or of words alone under a column of codes."""
    if len(batch) < 2 or batch.width < 3:
        return batch
    row, first, *rest = batch.row(-1)
    is_total = _TOTAL.fullmatch(first or "") and not any(re.search(r"[^\W\d]", cell or "") for cell in rest)
    is_note = (
        first and not any(rest) and batch.to_series(1).str.contains(" |```").arg_true().to_list() == [len(batch) - 1]
    )
    if not (is_total or is_note):
        return batch
    source.remark(f"row {row}, {first[:40]!r}, was taken for a footer and left out.")
    return batch.head(-1)
