"""An import from start to finish."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

from modiste.errors import BadFileError, BadValueError
from modiste.formats import PhotoSource, ReadNotes, ReadOptions, read_files
from modiste.intake.importer import Importer
from modiste.intake.manifest import MANIFEST_FILE, Manifest
from modiste.intake.photos import attach_photos, photos_to_fetch
from modiste.intake.report import ImportReport
from modiste.language import load_lexicon
from modiste.language.sizes import load_size_chart
from modiste.progress import Progress
from modiste.store.changes import Changes
from modiste.store.database import Database
from modiste.store.files import SIZES_FILE, WORDS_FILE, flush, replace_file
from modiste.store.photos import photo_hash, saving_photos

_WORD_READERS = {WORDS_FILE: load_lexicon, SIZES_FILE: load_size_chart}
_HIDDEN = re.compile(r"\..*|Thumbs\.db|desktop\.ini")


def import_files(
    database: Database,
    files: Sequence[str | Path],
    photos: str | Path | None,
    options: ReadOptions,
    *,
    replace: bool,
    dry_run: bool,
    progress: Progress,
) -> ImportReport:
    if not files and photos is None:
        raise BadValueError("files", "give at least one file, or photos.")
    if not all(isinstance(path, str | os.PathLike) for path in (*files, photos or "")):
        raise BadValueError("files", 'give each as a path of its own, as in import_files("items.csv", "orders.csv").')
    paths = [path for given in map(Path, files) for path in _files_of(given)]
    manifests = {path: Manifest.read(path) for path in paths if path.name == MANIFEST_FILE}
    word_files = [path for path in paths if path.name in _WORD_READERS]
    for path in word_files:
        _WORD_READERS[path.name](path)  # a shop that held a wrong one could load no model
    tables = [path for path in paths if path not in manifests and path not in word_files]
    report, notes = ImportReport(dry_run=dry_run), ReadNotes()
    departed = {item_id for manifest in manifests.values() for item_id in manifest.departed}

    with ExitStack() as stack:
        # Opened before the write begins, so that other writes never wait for a file of no known kind.
        source = stack.enter_context(PhotoSource(photos)) if photos is not None else None
        parts = stack.enter_context(closing(read_files(tables, options, notes)))
        first = list(islice(parts, 1))
        write = stack.enter_context(database.writing())
        save = photo_hash if dry_run else stack.enter_context(saving_photos(database.folder))
        for path, manifest in manifests.items():
            report.changes["settings"] += Changes(changed=int(manifest.apply(write, path)))
        Importer(write, report).apply(
            chain(first, parts), replace=replace, departed=departed, skipped=notes.skipped_names
        )
        for path, manifest in manifests.items():
            manifest.claim_conversations(write)
            if manifest.photos:
                with PhotoSource(path.with_name("photos")) as exported:
                    attach_photos(write, exported, manifest.photo_of, save, report, progress)
        if source is not None:
            attach_photos(write, source, source.find, save, report, progress)
        report.photos_to_fetch = len(photos_to_fetch(write.connection))
        for path in word_files:
            own, words = database.folder / path.name, path.read_bytes()
            if not own.exists() or own.read_bytes() != words:
                report.changes["settings"] += Changes(changed=1)
                if not dry_run:
                    replace_file(own, words)
                    flush(own)
                    flush(database.folder)
        if dry_run or not report.changed:
            write.connection.rollback()

    report.formats, report.bad_rows = notes.formats, notes.bad_rows
    report.notes[:0] = notes.remarks
    if report.photos_to_fetch and not dry_run:
        report.notes.append(f"Photos still to fetch: {report.photos_to_fetch:,}. Run: modiste photos {database.folder}")
    return report


def _files_of(path: Path) -> list[Path]:
    """The folder of an export stands for its files, less those that a file manager hides in it."""
    if not os.path.isfile(path / MANIFEST_FILE):  # noqa: PTH113 (Path raises where a folder may not be entered)
        return [path]
    entries = sorted(entry for entry in path.iterdir() if not _HIDDEN.fullmatch(entry.name))
    for entry in entries:
        if not Path(os.path.realpath(entry)).is_relative_to(path.resolve()):
            raise BadFileError(entry, "is a link that leads out of the export. Put a copy in its place.")
    return [entry for entry in entries if entry.is_file()]
