"""Tables to plain files that the readers take back unchanged."""

import json
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from modiste.errors import BadFileError

_FORMULA = "[=+\\-@\t\r\n＝＋－＠]"  # what a spreadsheet may take as the start of one


def write_table(frame: pl.DataFrame, target: str | Path | IO[bytes] | IO[str], *, header: bool = True) -> None:
    """Writes Parquet or JSON Lines if the path ends in .parquet or .jsonl, and otherwise CSV.

    `header=False` continues a CSV stream. A binary column holds vectors.
    """
    suffix = Path(target).suffix.lower() if isinstance(target, str | Path) else ".csv"
    if isinstance(target, str):
        target = Path(target).absolute()  # polars would take some strings for URLs
    try:
        if suffix == ".parquet":
            frame.write_parquet(target)  # type: ignore[arg-type]
        elif suffix == ".jsonl":
            pl.DataFrame([_without_binary(column) for column in frame]).write_ndjson(target)
        else:
            cells = pl.DataFrame([_as_cells(_without_binary(column)) for column in frame])
            cells.columns = _escaped(pl.Series(frame.columns, dtype=pl.String)).to_list()
            cells.write_csv(target, include_header=header)
    except BrokenPipeError:
        raise
    except OSError as error:
        name = target if isinstance(target, Path) else getattr(target, "name", "the output")
        raise BadFileError(name, f"cannot be written ({error}). Choose another place.") from error


def unescaped(cells: pl.Expr) -> pl.Expr:
    """Takes off the apostrophe that keeps a cell from being a formula."""
    return cells.str.replace(f"^'('*{_FORMULA})", "$1")


def _escaped(cells: pl.Series) -> pl.Series:
    return cells.str.replace(f"^('*{_FORMULA})", "'$1")


def _without_binary(column: pl.Series) -> pl.Series:
    if column.dtype != pl.Binary:
        return column
    return pl.Series(column.name, [pl.Series(np.frombuffer(vector, "<f4")) for vector in column], pl.List(pl.Float32))


def _as_cells(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        lists = [None if cell is None else json.dumps(cell, ensure_ascii=False) for cell in column.to_list()]
        return pl.Series(column.name, lists, pl.String)
    if column.dtype.is_float():  # 1.234 would read as a thousand in half the world, and 1.2340 does not
        return column.cast(pl.String).str.replace(r"^(-?[1-9]\d{0,2}\.\d{3})$", "${1}0")
    if column.dtype in (pl.String, pl.Categorical, pl.Enum):
        return _escaped(column.cast(pl.String))
    return column
