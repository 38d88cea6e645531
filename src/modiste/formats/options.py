"""What a caller tells the readers, and what the readers tell back."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from modiste.errors import BadValueError
from modiste.tables import SCHEMAS, Kind

DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal[".", ","]


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file leaves open. They apply to every file of an import."""

    columns: Mapping[str, str] = field(default_factory=dict)  # our name -> their column; "" says that there is none
    encoding: str | None = None  # UTF-8 unless the format fixes another
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    kind: Kind | None = None  # for a plain table whose columns do not tell
    sheet: str | None = None  # the one sheet of a workbook to read
    skip_bad_rows: str | Path | None = None  # a CSV file that takes the bad rows, which otherwise stop the import

    def __post_init__(self) -> None:
        for name, allowed in (("dates", ("day-first", "month-first")), ("decimal", (".", ",")), ("kind", (*SCHEMAS,))):
            if (value := getattr(self, name)) is not None and value not in allowed:
                raise BadValueError(name, f"{value!r} is not one of {', '.join(map(repr, allowed))}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise BadValueError("encoding", f"{self.encoding!r} is unknown. Try utf-8, cp1252 or utf-16.") from error


@dataclass
class ReadNotes:
    """Filled in as the parts are taken, so it is complete only after the last one."""

    formats: dict[str, str] = field(default_factory=dict)  # by file
    remarks: list[str] = field(default_factory=list)  # what was not understood or not used; each names its file
    bad_rows: int = 0  # those that were skipped
