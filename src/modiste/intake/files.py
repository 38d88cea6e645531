"""An import from start to finish."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from modiste.errors import BadValueError
from modiste.formats import PhotoSource, ReadNotes, ReadOptions, read_files
from modiste.intake.importer import Importer
from modiste.intake.manifest import MANIFEST_FILE, Manifest
from modiste.intake.photos import attach_photos, photos_to_fetch
from modiste.intake.report import ImportReport
from modiste.progress import Progress
from modiste.store.changes import Changes
from modiste.store.database import Database
from modiste.store.files import SIZES_FILE, WORDS_FILE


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
    if not all(isinstance(path, str | PathLike) for path in (*files, photos or "")):
        raise BadValueError("files", 'give each as a path of its own, as in import_files("items.csv", "orders.csv").')
    paths = [path for given in map(Path, files) for path in _files_of(given)]
    manifests = {path: Manifest.read(path) for path in paths if path.name == MANIFEST_FILE}
    word_files = [path for path in paths if path.name in (WORDS_FILE, SIZES_FILE)]
    tables = [path for path in paths if path not in manifests and path not in word_files]
    report, notes, home = ImportReport(dry_run=dry_run), ReadNotes(), None if dry_run else database.folder

    departed = {item_id for manifest in manifests.values() for item_id in manifest.departed}

    with ExitStack() as stack:
        # Opened before the shop is, so that a wrong path or a file of no known kind makes no folder.
        source = stack.enter_context(PhotoSource(photos)) if photos is not None else None
        parts = read_files(tables, options, notes)
        first = list(islice(parts, 1))
        write = stack.enter_context(database.writing())
        for path, manifest in manifests.items():
            report.changes["settings"] += Changes(changed=int(manifest.apply(write, path)))
        Importer(write, report).apply(chain(first, parts), replace=replace, departed=departed)
        for path, manifest in manifests.items():
            manifest.claim_conversations(write)
            if manifest.photos:
                with PhotoSource(path.with_name("photos")) as exported:
                    attach_photos(write, exported, manifest.photo_of, home, report, progress)
        if source is not None:
            attach_photos(write, source, source.find, home, report, progress)
        report.photos_to_fetch = len(photos_to_fetch(write.connection))
        for path in word_files:
            own = database.folder / path.name
            if not own.exists() or own.read_bytes() != path.read_bytes():
                report.changes["settings"] += Changes(changed=1)
                if home:
                    shutil.copyfile(path, own)
        if dry_run or not report.changed:
            write.connection.rollback()

    report.formats, report.bad_rows = notes.formats, notes.bad_rows
    report.notes[:0] = notes.remarks
    if report.photos_to_fetch and not dry_run:
        report.notes.append(f"Photos still to fetch: {report.photos_to_fetch:,}. Run: modiste photos {database.folder}")
    return report


def _files_of(path: Path) -> list[Path]:
    """The folder of an export stands for its files."""
    return sorted(file for file in path.iterdir() if file.is_file()) if (path / MANIFEST_FILE).is_file() else [path]
