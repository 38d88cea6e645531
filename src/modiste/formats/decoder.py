"""The process that decodes a Parquet file or a workbook. It runs as a script, so that it starts quickly.

Their libraries allocate whatever a file asks for, and abort if they cannot. Here that ends only this process.
It prints each frame as a line of JSON and then the bytes of Arrow. If it fails, its last line of errors is the cause.
"""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

TOO_PACKED, NO_ROOM = 3, 4  # exit statuses

_ROWS, _VECTOR_ROWS = 250_000, 10_000
_FREE_MEMORY, _FREE_SECONDS = 1_000_000_000, 20
_BYTES_A_SECOND = 5_000_000  # far slower than any real file unpacks

Frames = Iterator[tuple[str, pl.DataFrame]]  # each with the name of its sheet


def parquet_frames(path: Path, _sheet: str) -> Frames:
    """The first has only the columns. Categories come as text, and a nested column other than a list comes empty."""
    scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    schema = scan.collect_schema()
    columns = [_plain(pl.nth(place), dtype) for place, dtype in enumerate(schema.dtypes())]
    step = _VECTOR_ROWS if any(dtype.is_nested() or dtype == pl.Binary for dtype in schema.dtypes()) else _ROWS
    yield "", schema.to_frame().select(columns)
    for start in range(0, scan.select(pl.len()).collect().item(), step):
        if (frame := scan.slice(start, step).select(columns).collect()).is_empty():
            return
        yield "", frame


def _plain(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    inner = dtype.inner if isinstance(dtype, pl.List | pl.Array) else dtype
    if inner.is_nested():
        return pl.struct(column.is_null())
    if isinstance(dtype, pl.List | pl.Array):
        return column.cast(pl.List(pl.String if inner in (pl.Categorical, pl.Enum) else inner))
    return column.cast(pl.String) if dtype in (pl.Categorical, pl.Enum) else column


def workbook_frames(path: Path, wanted: str) -> Frames:
    """The wanted sheet, or else those that are visible and not empty."""
    import fastexcel

    book = fastexcel.read_excel(path.read_bytes())
    if wanted and wanted not in book.sheet_names:
        raise ValueError(f"it has no sheet {wanted!r}, only {', '.join(book.sheet_names)}")
    for name in [wanted] if wanted else book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.height and sheet.width and (wanted or sheet.visible == "visible"):
            yield name, sheet.to_polars()


def _unpacked_size(frame: pl.DataFrame) -> int:
    """A value that a file stores once counts each time that it is used, and an empty one counts as a byte."""
    listed = sum(int(column.list.len().sum()) for column in frame if column.dtype == pl.List)
    return int(frame.estimated_size() + frame.height * frame.width + listed)


def _limit_resources(max_unpacked: int) -> None:
    if sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, _FREE_MEMORY + 4 * max_unpacked),
            (resource.RLIMIT_CPU, _FREE_SECONDS + max_unpacked // _BYTES_A_SECOND),
            (resource.RLIMIT_CORE, 0),
        ):
            inherited = (limit for limit in resource.getrlimit(kind) if limit != resource.RLIM_INFINITY)
            resource.setrlimit(kind, (min([most, *inherited]),) * 2)


def decode(kind: str, path: str, sheet: str, max_unpacked: int) -> None:
    _limit_resources(max_unpacked)
    for name, frame in {"Parquet": parquet_frames, "a workbook": workbook_frames}[kind](Path(path), sheet):
        if (max_unpacked := max_unpacked - _unpacked_size(frame)) < 0:
            sys.exit(TOO_PACKED)
        content = frame.write_ipc(None, compression="lz4").getbuffer()
        try:
            sys.stdout.buffer.writelines([json.dumps([name, len(content)]).encode() + b"\n", content])
            sys.stdout.flush()
        except OSError:
            os._exit(NO_ROOM)  # an ordinary exit would flush again, and change the status


if __name__ == "__main__":
    try:
        decode(*json.load(sys.stdin))
    except (Exception, pl.exceptions.PanicException) as error:
        sys.exit("\n" + str(error).partition("\n")[0])
