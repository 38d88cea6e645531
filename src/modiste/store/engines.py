"""What differs between SQLite and PostgreSQL: how to connect, and how to begin a transaction."""

import sqlite3
import time
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from modiste.errors import BadValueError, MissingExtraError

SECONDS_TO_WAIT_FOR_A_WRITER = 120
SECONDS_TO_CONNECT = 5

BEGIN_READING = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"}
# In PostgreSQL, the write lock is that on the state's one row, which every write begins by updating.
BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{SECONDS_TO_WAIT_FOR_A_WRITER}s'",
}
BEGIN_MIGRATING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "BEGIN; SELECT pg_advisory_xact_lock(hashtext('modiste'))",
}


def sqlite_engine(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file.resolve())),
        connect_args={"timeout": SECONDS_TO_WAIT_FOR_A_WRITER, "isolation_level": None},
        max_overflow=-1,
        pool_use_lifo=True,  # the last one used has the warmest cache
        hide_parameters=True,  # shoppers' data stays out of error messages
    )
    event.listen(engine, "connect", _configure)
    return engine


def postgres_engine(url: str) -> Engine:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = None
    if address is None or address.get_backend_name() not in ("postgres", "postgresql"):
        raise BadValueError("MODISTE_DATABASE_URL", "must have the form postgresql://user:password@host/database")
    try:
        return create_engine(
            address.set(drivername="postgresql+psycopg"),
            connect_args={"autocommit": True, "connect_timeout": SECONDS_TO_CONNECT, "client_encoding": "utf8"},
            paramstyle="format",  # by position, as `write_columns` gives them
            pool_size=10,
            max_overflow=-1,
            pool_use_lifo=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise MissingExtraError("postgres", "A shop in PostgreSQL") from error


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
