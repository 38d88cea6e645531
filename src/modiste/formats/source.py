"""One input file: its bytes, its text, and where its faults are reported."""

import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import polars as pl

from modiste.errors import BadFileError
from modiste.formats.export import write_table
from modiste.formats.options import DateOrder, DecimalMark, ReadNotes, ReadOptions
from modiste.tables import Kind

MAX_LINE = 16_000_000  # characters
MAX_EXPANSION = 200  # real tables unpack to some 5 to 30 times their size
FREE_EXPANSION = 32_000_000  # bytes that any packed file may unpack to

# What the standard library raises for a missing, damaged, encrypted or oddly packed file.
UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError, RuntimeError)

_NAMING = re.compile(r"(?:^|_)(?:id|sku|handle|slug|code|number|no|asin|parent|item|product)$|itemid|productid")

BadRow = tuple[int, str, object]  # its number, the cause, and what it held
Frames = Iterator[tuple[Kind, pl.DataFrame]]


@dataclass(frozen=True)
class Reading:
    """A recognised file. Its frames are read only as they are taken, and none is of a kind before `kind`."""

    format: str
    kind: Kind
    frames: Frames


@dataclass
class Source:
    name: str
    options: ReadOptions
    notes: ReadNotes
    bad_rows: IO[bytes] | None = None
    sheet: str | None = None
    research: bool = False  # a published set, whose protocol counts every review as a purchase
    typed: bool = False  # the format stores numbers as numbers, so 1.234 cannot mean a thousand
    # What the file's own values have shown so far, which holds for its later parts.
    date_order: DateOrder | None = None
    decimal_marks: dict[str, DecimalMark] = field(default_factory=dict)

    @property
    def place(self) -> str:
        return self.name if self.sheet is None else f"{self.name}, sheet {self.sheet}"

    def error(self, cause: str, row: int | None = None) -> BadFileError:
        return BadFileError(self.place, cause, row=row)

    def remark(self, text: str) -> None:
        if (remark := f"{self.place}: {text}") not in self.notes.remarks:
            self.notes.remarks.append(remark)

    def reject(self, rows: list[BadRow]) -> None:
        """Stops at the first of these rows, or sets them all aside if the caller asked for that."""
        if not rows:
            return
        if self.bad_rows is None:
            raise self.error(rows[0][1], rows[0][0])
        listed = [(self.place, row, cause, json.dumps(held, default=str)) for row, cause, held in rows]
        frame = pl.DataFrame(listed, ["file", "row", "cause", "content"], orient="row")
        write_table(frame, self.bad_rows, header=not self.notes.bad_rows)
        self.notes.bad_rows += len(rows)
        self.notes.skipped_names.update(name for _, _, held in rows for name in self._names_in(held))

    def _names_in(self, held: object) -> list[str]:
        """A row that could not be split into named cells may have its id anywhere."""
        if isinstance(held, dict):
            cells = [cell for name, cell in held.items() if self.options.columns or _NAMING.search(name)]
        else:
            cells = held if isinstance(held, list) else re.split(r"[\"',;|\t]", str(held))
        return [str(cell).strip("' ") for cell in cells if cell and str(cell).isprintable()]

    @property
    def max_unpacked(self) -> int:
        return max(FREE_EXPANSION, MAX_EXPANSION * Path(self.name).stat().st_size)

    def too_packed(self) -> BadFileError:
        return self.error(f"unpacks to over {MAX_EXPANSION} times its size. If you trust it, give it as plain CSV.")

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The file's bytes, unpacked if it is gzipped or a zip of one file."""
        try:
            with ExitStack() as stack:
                file = stack.enter_context(Path(self.name).open("rb"))
                packed: Any = None
                if file.peek().startswith(b"\x1f\x8b"):
                    packed = gzip.GzipFile(fileobj=file)
                elif file.peek().startswith(b"PK\x03\x04"):
                    archive = stack.enter_context(open_zip(file, self.name))
                    if len(members := files_in(archive)) == 1:
                        packed = archive.open(members[0])
                    else:
                        file.seek(0)
                yield io.BufferedReader(_Capped(stack.enter_context(packed), self)) if packed else file
        except RecursionError as error:
            raise self.error("is nested too deeply. Flatten its records.") from error
        except UNREADABLE as error:
            raise self.error(f"cannot be read ({error}). Check the file, or export it again.") from error

    @contextmanager
    def text(self, default: str = "utf-8") -> Iterator[IO[str]]:
        """The file's text, with every kind of line end as a newline."""
        encoding = self.options.encoding or default
        try:
            with self.binary() as stream:
                if stream.peek(3).startswith(b"\xef\xbb\xbf"):  # type: ignore[attr-defined]
                    stream.read(3)
                yield io.TextIOWrapper(stream, encoding)
        except UnicodeError as error:
            cure = "Name its encoding with --encoding (such as utf-8, cp1252, cp949 or utf-16)."
            raise self.error(f"is not {encoding} text. {cure}") from error

    def lines(self, text: IO[str]) -> Iterator[str]:
        while line := self.rest_of_line(text):
            yield line

    def rest_of_line(self, text: IO[str], *, begun: int = 0) -> str:
        line = text.readline(MAX_LINE - begun + 1)
        if begun + len(line) > MAX_LINE and not line.endswith("\n"):
            raise self.error(f"has a line over the limit of {MAX_LINE:,} characters. Shorten or remove it.")
        return line


def open_zip(file: IO[bytes] | Path, name: object) -> zipfile.ZipFile:
    """A zip whose members unpack a little at a time, which bzip2 and LZMA members do not."""
    try:
        archive = zipfile.ZipFile(file)
    except (*UNREADABLE, ValueError) as error:
        raise BadFileError(name, f"cannot be read as a zip ({error}). Check the file, or pack it again.") from error
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        archive.close()
        raise BadFileError(name, "is packed by an unusual method. Pack it again as an ordinary (deflate) zip.")
    return archive


def files_in(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]


class _Capped(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, source: Source) -> None:
        self.stream, self.source, self.left = stream, source, source.max_unpacked

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.stream.readinto(buffer)
        self.left -= count
        if self.left < 0:
            raise self.source.too_packed()
        return count
