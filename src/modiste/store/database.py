"""Opening the shop's database, and its transactions."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, update
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError, ProgrammingError

from modiste.errors import NotReadyError, StoreError
from modiste.store.migrations import upgrade
from modiste.store.schema import state

SECONDS_TO_WAIT_FOR_A_WRITER = 120
LEAVE_NO_TRACE = "leave no trace"  # set in a connection's `info` by a write that deletes personal data

_RAISE_CHANGE = update(state).values(change=state.c.change + 1).returning(state.c.change)


@dataclass(frozen=True)
class Write:
    """A transaction that holds the shop's one write lock. It commits unless it is rolled back or raises."""

    connection: Connection
    change: int


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder / "shop.sqlite"
        self._engine: Engine | None = None
        self._opening = threading.Lock()

    def exists(self) -> bool:
        with self._explaining_failures():
            return self._engine is not None or self._file.exists()

    def require(self) -> None:
        if not self.exists():
            raise NotReadyError(f"There is no shop in {self.folder}. Check the path, or import files into it first.")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees the shop as it was at one moment."""
        self.require()
        with self._explaining_failures(), self._opened().connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Write]:
        with self._explaining_failures(), self._opened().connect() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield Write(connection, connection.execute(_RAISE_CHANGE).scalar_one())
            connection.commit()
            if connection.info.pop(LEAVE_NO_TRACE, False):
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds pages as they were

    def close(self) -> None:
        with self._opening:
            if self._engine is not None:
                self._engine.dispose()
                self._engine = None

    def _opened(self) -> Engine:
        with self._opening:
            if self._engine is None:
                self.folder.mkdir(parents=True, exist_ok=True)
                engine = create_engine(
                    URL.create("sqlite", database=str(self._file.resolve())),
                    connect_args={"timeout": SECONDS_TO_WAIT_FOR_A_WRITER, "isolation_level": None},
                    max_overflow=-1,
                    hide_parameters=True,  # shoppers' data stays out of error messages
                )
                event.listen(engine, "connect", _configure)
                upgrade(engine)
                self._engine = engine
            return self._engine

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (DataError, IntegrityError, ProgrammingError):
            raise  # our faults, not the user's
        except (DatabaseError, sqlite3.DatabaseError, OSError) as error:
            raise StoreError(
                f"The shop in {self.folder} cannot be used: {getattr(error, 'orig', error)}. Nothing was changed. "
                "Check the disk's free space, the folder's permissions, and whether a long import is running."
            ) from error


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    _use_write_ahead_log(connection)
    connection.execute("PRAGMA synchronous = FULL")  # an acknowledged write survives a power cut
    connection.execute("PRAGMA secure_delete = ON")  # an erased shopper leaves no bytes behind
    connection.execute("PRAGMA journal_size_limit = 67108864")
    connection.execute("PRAGMA cache_size = -32768")  # kB


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """So that readers never wait for a writer. SQLite does not wait its turn for this when two make a shop at once."""
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_A_WRITER
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
