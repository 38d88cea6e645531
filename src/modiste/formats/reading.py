"""Files and records to parts."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from modiste.errors import BadFileError, BadValueError
from modiste.formats.columns import FIELDS, plain_name
from modiste.formats.options import ReadNotes, ReadOptions
from modiste.formats.ready import ready_part
from modiste.formats.recognise import PLAIN_READERS, recognise
from modiste.formats.records import Record, records_table
from modiste.formats.source import Reading, Source
from modiste.formats.table import PART_ROWS, Table
from modiste.tables import RECORDS, SCHEMAS, Kind, Part

_UNSPLIT = ("outfits", "turns")  # an outfit or a conversation never lies in two parts


def read_files(
    paths: Iterable[str | Path], options: ReadOptions | None = None, notes: ReadNotes | None = None
) -> Generator[Part]:
    """The parts of all the files, in the order of `SCHEMAS`. Every file is recognised before the first part comes."""
    options, notes = options or ReadOptions(), notes or ReadNotes()
    names = list(dict.fromkeys(map(str, paths)))
    with ExitStack() as stack:
        bad_rows = stack.enter_context(_open_bad_rows(options.skip_bad_rows)) if options.skip_bad_rows else None
        readings: list[tuple[str, Reading]] = []
        columns: set[str] = set()
        for name in names:
            for reading in recognise(Source(name, options, notes, bad_rows), columns):
                readings.append((name, reading))
                notes.formats[name] = ", ".join(filter(None, (notes.formats.get(name), reading.format)))
        _check_map(options, columns)
        waiting: list[Part] = []  # such as a catalog's stock, while other catalogs are still to come
        for kind in SCHEMAS:
            yield from (part for part in waiting if part.kind == kind)
            waiting = [part for part in waiting if part.kind != kind]
            for name, reading in readings:
                for part in _parts(name, reading) if reading.kind == kind else ():
                    if part.kind == kind:
                        yield part
                    else:
                        waiting.append(part)


def read_records(kind: Kind, records: Iterable[Mapping[str, Any]]) -> list[Part]:
    """Parts from dicts, checked as a file's rows are. A record of an item or of stock changes only its own keys."""
    records = list(records)
    if len(records) == 1 and isinstance(records[0], Mapping) and (part := ready_part(kind, records[0])):
        return [part]
    source = Source(RECORDS, ReadOptions(kind=kind), ReadNotes())
    groups: list[list[tuple[int, Record]]] = []
    open_groups: dict[frozenset[str], list[tuple[int, Record]]] = {}
    seen: set[str] = set()
    for row, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise source.error(f"is a {type(record).__name__}. Give each record as a dict.", row)
        keys: frozenset[str] = frozenset()
        if kind in ("items", "stock"):
            attributes = record.get("attributes")
            keys = frozenset([*record, *(attributes if isinstance(attributes, Mapping) else ())])
            identity = str([str(record.get(key)) for key in ("item_id", "sku", "size")])
            if identity in seen:  # the later record must also be applied later
                open_groups, seen = {}, set()
            seen.add(identity)
        if not any(value is not None and str(value).strip() for value in record.values() if _is_simple(value)):
            raise source.error("has no id. Fill it in, or remove the record.", row)
        if keys not in open_groups:
            groups.append(open_groups.setdefault(keys, []))
        open_groups[keys].append((row, record))
    tables = (records_table(source, iter(group)) for group in groups)
    frames = (frame for table in tables for frame in PLAIN_READERS[_kind_of(table, kind)](table))
    parts = list(_parts(source.name, Reading("records", kind, frames)))
    if unused := [remark for remark in source.notes.remarks if "not used" in remark]:
        raise BadValueError("records", f"{unused[0].partition(': ')[2]} The fields are {', '.join(SCHEMAS[kind])}.")
    return sorted(parts, key=lambda part: list(SCHEMAS).index(part.kind))


def _kind_of(table: Table, kind: Kind) -> Kind:
    """Word of a SKU that says nothing of its item is stock, so a SKU that the shop lacks makes no empty item."""
    is_stock = table.has("sku") and not table.has("item_id") and set(table.columns) <= set(SCHEMAS["stock"])
    return "stock" if kind == "items" and is_stock else kind


def _is_simple(value: object) -> bool:
    return not isinstance(value, Mapping)


def _parts(name: str, reading: Reading) -> Iterator[Part]:
    for kind, frame in reading.frames:
        known = [column for column in SCHEMAS[kind] if column in frame.columns]
        frame = frame.select(*known, *(column for column in frame.columns if column not in known))
        # A batch a little over the size is not worth a second part.
        step = len(frame) if kind in _UNSPLIT or len(frame) < 2 * PART_ROWS else PART_ROWS
        for rows in frame.iter_slices(step) if len(frame) else ():
            yield Part(kind, rows, name)


def _check_map(options: ReadOptions, columns: set[str]) -> None:
    fields = dict.fromkeys(field for kind in FIELDS.values() for field in kind)
    for field, column in options.columns.items():
        if field not in fields:
            raise BadValueError(
                "map", f"{field!r} is not a field. Write FIELD=COLUMN, with one of {', '.join(fields)}."
            )
        if column and plain_name(column) not in columns:
            raise BadValueError("map", f"no file has a column named {column!r}. Check its spelling.")


def _open_bad_rows(target: str | Path) -> IO[bytes]:
    """Never over a file of another kind: a slip on the command line must not cost an export."""
    path = Path(target)
    try:
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(100)
            if start and not start.startswith(b"file,row,cause,content"):
                raise BadFileError(target, "exists and is not a list of bad rows. Name a new file for them.")
        return path.open("wb")
    except OSError as error:
        raise BadFileError(target, f"cannot be written ({error.strerror}). Choose another place.") from error
