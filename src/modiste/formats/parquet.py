"""Parquet files as tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from modiste.formats.source import Source
from modiste.formats.table import PART_ROWS, ROW, Table, column_names, trimmed

_TICKS_A_DAY = {"ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}
_VECTOR_ROWS = 10_000


def parquet_table(source: Source) -> Table:
    source.typed = True
    with _errors(source):
        scan = pl.scan_parquet(Path(source.name).absolute(), glob=False, hive_partitioning=False)
        schema = scan.collect_schema()
    names = column_names(source, schema.names())
    usable = {}
    for name, (original, dtype) in zip(names, schema.items(), strict=True):
        inner = dtype.inner if isinstance(dtype, pl.List | pl.Array) else dtype
        is_vector = dtype == pl.Binary and name in ("vector", "embedding")
        if inner.is_nested() or inner == pl.Duration or name.startswith(("#", "index_level_")):
            source.remark(f"the column {original!r} was not used.")
        elif isinstance(dtype, pl.List | pl.Array):
            usable[name] = pl.nth(names.index(name)).cast(pl.List(inner if inner.is_float() else pl.String))
        elif is_vector or dtype.is_numeric() or dtype in (pl.Datetime, pl.Date):
            usable[name] = pl.nth(names.index(name))
        else:
            usable[name] = pl.nth(names.index(name)).cast(pl.String).str.replace_all("\0", "", literal=True)
    step = _VECTOR_ROWS if any(dtype.is_nested() or dtype == pl.Binary for dtype in schema.dtypes()) else PART_ROWS

    def batches() -> Iterator[pl.DataFrame]:
        with _errors(source):
            for start in range(0, scan.select(pl.len()).collect().item(), step):
                batch = scan.slice(start, step).select(**usable).collect()
                if batch.is_empty():
                    return
                batch = batch.select(pl.int_range(start + 1, start + 1 + len(batch)).alias(ROW), pl.all())
                yield trimmed(_with_real_times(source, batch))

    return Table(source, list(usable), batches())


def _with_real_times(source: Source, batch: pl.DataFrame) -> pl.DataFrame:
    """Parquet can hold times that no calendar has, and that polars cannot even print."""
    for column in batch.select(pl.col(pl.Datetime, pl.Date)):
        ticks = column.to_physical().cast(pl.Float64)
        days = ticks / _TICKS_A_DAY[column.dtype.time_unit] if isinstance(column.dtype, pl.Datetime) else ticks
        if (unreal := ~days.is_between(-719_162, 2_932_896)).any():
            cause = f"{column.name} is not in the years 1 to 9999. Check its unit."
            raise source.error(cause, batch[ROW].filter(unreal)[0])
    return batch


@contextmanager
def _errors(source: Source) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise source.error(f"cannot be read as Parquet ({reason}). Export it again, not zipped.") from error
