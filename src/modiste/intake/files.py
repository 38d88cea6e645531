"""An import from start to finish."""

import shutil
from collections.abc import Sequence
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
    paths = [path for given in map(Path, files) for path in _files_of(given)]
    manifests = {path: Manifest.read(path) for path in paths if path.name == MANIFEST_FILE}
    word_files = [path for path in paths if path.name in (WORDS_FILE, SIZES_FILE)]
    tables = [path for path in paths if path not in manifests and path not in word_files]
    report, notes, home = ImportReport(dry_run=dry_run), ReadNotes(), None if dry_run else database.folder

    with database.writing() as write:
        for path, manifest in manifests.items():
            report.changes["settings"] += Changes(changed=int(manifest.apply(write, path)))
        Importer(write, report).apply(read_files(tables, options, notes), replace=replace)
        for path, manifest in manifests.items():
            if manifest.photos:
                with PhotoSource(path.with_name("photos")) as source:
                    attach_photos(write, source, manifest.photo_of, home, report, progress)
        if photos is not None:
            with PhotoSource(photos) as source:
                attach_photos(write, source, source.find, home, report, progress)
        report.photos_to_fetch = len(photos_to_fetch(write.connection))
        for path in word_files if home else ():
            shutil.copyfile(path, database.folder / path.name)
        if dry_run or not report.changed:
            write.connection.rollback()

    report.formats, report.bad_rows = notes.formats, notes.bad_rows
    report.notes[:0] = notes.remarks
    if report.photos_to_fetch:
        report.notes.append(f"Photos still to fetch: {report.photos_to_fetch:,}. Run: modiste photos {database.folder}")
    return report


def _files_of(path: Path) -> list[Path]:
    """The folder of an export stands for its files."""
    return sorted(file for file in path.iterdir() if file.is_file()) if (path / MANIFEST_FILE).is_file() else [path]
