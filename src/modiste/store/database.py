"""Opening the shop's database, and its transactions."""

import sqlite3
import threading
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
            raised = update(state).values(change=state.c.change + 1).returning(state.c.change)
            yield Write(connection, connection.execute(raised).scalar_one())
            connection.commit()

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
        except (DatabaseError, OSError) as error:
            raise StoreError(
                f"The shop in {self.folder} cannot be used: {getattr(error, 'orig', error)}. Nothing was changed. "
                "Check the disk's free space, the folder's permissions, and whether a long import is running."
            ) from error


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")  # readers never wait for a writer
    connection.execute("PRAGMA synchronous = FULL")  # an acknowledged write survives a power cut
    connection.execute("PRAGMA secure_delete = ON")  # an erased shopper leaves no bytes behind
    connection.execute("PRAGMA journal_size_limit = 67108864")
