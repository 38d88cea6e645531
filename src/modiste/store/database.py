"""Opening the shop's database, and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, Engine, update
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError, ProgrammingError

from modiste.errors import NotReadyError, StoreError
from modiste.store.engines import BEGIN_READING, BEGIN_WRITING, delete_if_unused, postgres_engine, sqlite_engine
from modiste.store.files import flush
from modiste.store.migrations import upgrade
from modiste.store.schema import state

LEAVE_NO_TRACE = "leave no trace"  # set in a connection's `info` by a write that deletes personal data

_UNCHANGED = "Nothing was changed."
_IN_DOUBT = "This last write may or may not have been kept."
_IN_THE_LOG = "The data is deleted, but its bytes stay in the database's files until you repeat this."
_NOT_PERMITTED = "42501"  # PostgreSQL's insufficient_privilege
_LOCK_TIMED_OUT = "55P03"  # and its lock_not_available
_RAISE_CHANGE = update(state).values(change=state.c.change + 1).returning(state.c.change)


@dataclass(frozen=True)
class Write:
    """A transaction that holds the shop's one write lock. It commits unless it is rolled back or raises."""

    connection: Connection
    change: int


class Database:
    """The tables are in the folder, or in the PostgreSQL database at `url`. Models and photos stay in the folder."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder, self.url = folder, url
        self._file = folder / "shop.sqlite"
        self._engine: Engine | None = None
        self._opening = threading.Lock()

    def exists(self) -> bool:
        with self._explaining_failures():
            return self._engine is not None or self.url is not None or self._file.exists()

    def require(self) -> None:
        if not self.exists():
            self._refuse_the_other_database()
            raise NotReadyError(f"There is no shop in {self.folder}. Check the path, or import files into it first.")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees the shop as it was at one moment."""
        self.require()
        with self._explaining_failures(), self._opened().connect() as connection:
            connection.exec_driver_sql(BEGIN_READING[connection.dialect.name])
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Write]:
        with self._explaining_failures(), self._leaving_no_empty_shop(), self._opened().connect() as connection:
            connection.exec_driver_sql(BEGIN_WRITING[connection.dialect.name])
            yield Write(connection, connection.execute(_RAISE_CHANGE).scalar_one())
            with self._explaining_failures(_IN_DOUBT if self.url else _UNCHANGED):
                connection.commit()
            if connection.info.pop(LEAVE_NO_TRACE, False) and self.url is None:
                with self._explaining_failures(_IN_THE_LOG):
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds pages as they were

    def close(self) -> None:
        with self._opening:
            if self._engine is not None:
                self._engine.dispose()
                self._engine = None

    def _opened(self) -> Engine:
        with self._opening:
            if self._engine is None:
                self._refuse_the_other_database()
                engine = postgres_engine(self.url) if self.url else sqlite_engine(self._file)
                if self.url:
                    engine.connect().close()  # a wrong URL makes no folder
                if not self.folder.is_dir():
                    self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds shoppers' histories
                    flush(self.folder.parent)
                try:
                    upgrade(engine)
                except BaseException:
                    engine.dispose()
                    raise
                self._engine = engine
            return self._engine

    @contextmanager
    def _leaving_no_empty_shop(self) -> Iterator[None]:
        """If the write that makes a shop fails, what it made is taken away again."""
        paths = () if self._engine else (self.folder, self._file, self.folder / "photos")
        made = {path for path in paths if not path.exists()}
        try:
            yield
        except BaseException:
            with suppress(OSError, sqlite3.Error):  # someone else has begun to use it
                if self._file in made and self._file.exists():
                    self.close()
                    delete_if_unused(self._file, made - {self.folder, self._file})
                if self.folder in made:
                    self.close()
                    self.folder.rmdir()
            raise

    def _refuse_the_other_database(self) -> None:
        """Two databases would each number their models from 1, and overwrite each other's in the folder."""
        if self.url and self._file.exists():
            raise StoreError(
                f"{self.folder} holds a shop on SQLite, and MODISTE_DATABASE_URL names another database. Unset it, or "
                f"move the shop there with: modiste restore NEW_FOLDER {self.folder}"
            )
        if not self.url and not self._file.exists() and (self.folder / "models").exists():
            raise StoreError(
                f"{self.folder} has models and no shop.sqlite. Set MODISTE_DATABASE_URL if its tables are in "
                "PostgreSQL, or else name a new folder."
            )

    @contextmanager
    def _explaining_failures(self, outcome: str = _UNCHANGED) -> Iterator[None]:
        try:
            yield
        except (DataError, IntegrityError):
            raise  # our faults, not the user's
        except (DatabaseError, sqlite3.DatabaseError, OSError) as error:
            cause = getattr(error, "orig", error)
            if isinstance(error, ProgrammingError) and getattr(cause, "sqlstate", None) != _NOT_PERMITTED:
                raise
            said = str(cause).partition("\n")[0].rstrip(".")  # PostgreSQL's further lines may quote data
            raise StoreError(
                f"The shop in {self.folder} cannot be used: {said}. {outcome} {self._cure(cause)}"
            ) from error

    def _cure(self, cause: object) -> str:
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF  # the higher bits give detail
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return "Restore a backup, with: modiste restore NEW_FOLDER BACKUP"
        if code == sqlite3.SQLITE_BUSY or getattr(cause, "sqlstate", None) == _LOCK_TIMED_OUT:
            return "Another write, such as a long import, is running. Try again when it ends."
        if self.url and not isinstance(cause, OSError):
            return (
                "Check that PostgreSQL runs and has free space, and check MODISTE_DATABASE_URL and its user's rights."
            )
        return "Check the disk's free space and the folder's permissions."
