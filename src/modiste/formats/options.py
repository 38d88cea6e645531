"""What a caller tells the readers, and what the readers tell back."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal, Self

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

    def __new__(cls, *_: object, **given: object) -> Self:
        known = [option.name for option in fields(cls)]
        if unknown := [name for name in given if name not in known]:
            raise BadValueError(unknown[0], f"is not an option. Choose from {', '.join(known)}.")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping) or not all(isinstance(name, str) for name in self.columns.values()):
            raise BadValueError("columns", 'give a dict of our names and yours, as in {"item_id": "Code"}.')
        if not isinstance(self.skip_bad_rows, str | Path | None):
            raise BadValueError("skip_bad_rows", "give the path of a file to write the bad rows to.")
        for name, allowed in (("dates", ("day-first", "month-first")), ("decimal", (".", ",")), ("kind", (*SCHEMAS,))):
            if (value := getattr(self, name)) is not None and value not in allowed:
                raise BadValueError(name, f"{value!r} is not one of {', '.join(map(repr, allowed))}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, TypeError, ValueError) as error:
            raise BadValueError("encoding", f"{self.encoding!r} is unknown. Try utf-8, cp1252 or utf-16.") from error


@dataclass
class ReadNotes:
    """Filled in as the parts are taken, so it is complete only after the last one."""

    formats: dict[str, str] = field(default_factory=dict)  # by file
    remarks: list[str] = field(default_factory=list)  # what was not understood or not used; each names its file
    bad_rows: int = 0  # those that were skipped
    skipped_names: set[str] = field(default_factory=set)  # whatever in them may be an id, a handle or a SKU
