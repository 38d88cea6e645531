"""Copying a whole shop as it is at one moment, from either database to either."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, delete, select

from modiste.errors import BadFileError, BadValueError
from modiste.store import schema
from modiste.store.database import Database
from modiste.store.files import SIZES_FILE, WORDS_FILE, flush
from modiste.store.frames import read_chunks, write_frame

ROWS_AT_ONCE = 10_000  # some hold vectors

_IN_ANY_SHOP = (schema.items, schema.shoppers, schema.keys)
_UNFINISHED = shutil.ignore_patterns("*.*")  # photos that are still being written


def copy_shop(source: Database, folder: Path, url: str | None = None) -> None:
    """The folder gets its name last, so a copy that was interrupted cannot pass for a whole one."""
    with source.reading() as reading:
        try:
            if folder.exists() and any(folder.iterdir()):
                raise BadFileError(folder, "is not empty. Name a new folder.")
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(".partial", f"{folder.name}.", folder.parent) as scratch:
                partial = Path(scratch) / "shop"
                partial.mkdir(mode=0o700)  # it holds shoppers' histories
                with closing(Database(partial, url)) as target, target.writing() as write:
                    if any(write.connection.scalar(select(table).exists().select()) for table in _IN_ANY_SHOP):
                        raise BadValueError("MODISTE_DATABASE_URL", "already holds a shop. Name an empty database.")
                    _copy_files(reading, source.folder, partial)
                    _copy_tables(reading, write.connection)
                partial.replace(folder)
            flush(folder.parent)
        except OSError as error:
            raise BadFileError(folder, f"cannot be written ({error}). Choose another folder.") from error


def _copy_files(reading: Connection, home: Path, folder: Path) -> None:
    models = [Path("models", str(version)) for version in reading.scalars(select(schema.models.c.version))]
    for part in (*models, Path("photos")):
        if (home / part).exists():
            shutil.copytree(home / part, folder / part, ignore=None if part in models else _UNFINISHED)
    for name in (WORDS_FILE, SIZES_FILE):
        if (home / name).exists():
            shutil.copyfile(home / name, folder / name)
    for path in folder.rglob("*"):
        if not path.name.startswith("shop.sqlite"):  # closing a file of SQLite's would drop its locks
            flush(path)


def _copy_tables(reading: Connection, writing: Connection) -> None:
    for table in schema.metadata.sorted_tables:
        writing.execute(delete(table))
        for rows in read_chunks(reading, select(table), ROWS_AT_ONCE):
            write_frame(writing, table, rows)
