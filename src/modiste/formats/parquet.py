"""Parquet files as tables."""

from collections.abc import Iterator

import polars as pl

from modiste.formats.decoding import decoded
from modiste.formats.source import Source
from modiste.formats.table import ROW, Table, column_names, trimmed

_TICKS_A_DAY = {"ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def parquet_table(source: Source) -> Table:
    source.typed = True
    frames = (frame for _, frame in decoded(source, "Parquet"))
    schema = next(frames).schema
    names = column_names(source, schema.names())
    usable = {}
    for place, (name, (original, dtype)) in enumerate(zip(names, schema.items(), strict=True)):
        inner = dtype.inner if isinstance(dtype, pl.List) else dtype
        is_vector = dtype == pl.Binary and name in ("vector", "embedding")
        if inner.is_nested() or inner == pl.Duration or name.startswith(("#", "index_level_")):
            source.remark(f"the column {original!r} was not used.")
        elif isinstance(dtype, pl.List):
            usable[name] = pl.nth(place).cast(pl.List(inner if inner.is_float() else pl.String))
        elif is_vector or dtype.is_numeric() or dtype in (pl.Datetime, pl.Date):
            usable[name] = pl.nth(place)
        else:
            usable[name] = pl.nth(place).cast(pl.String).str.replace_all("\0", "", literal=True)

    def batches() -> Iterator[pl.DataFrame]:
        row = 1
        for frame in frames:
            try:
                batch = frame.select(pl.int_range(row, row + len(frame)).alias(ROW), **usable)
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                reason = str(error).partition("\n")[0]
                raise source.error(f"has a column that cannot be read ({reason}). Remove or convert it.") from error
            row += len(frame)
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
