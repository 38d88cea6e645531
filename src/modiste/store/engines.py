"""What differs between SQLite and PostgreSQL: how to connect, to begin a transaction, and to undo a new shop."""

import shutil
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from modiste.errors import BadValueError, MissingExtraError

SECONDS_TO_WAIT_FOR_A_WRITER = 120
# A host that vanishes closes no connection. Left to the system, each side would wait two hours to find that out.
_CONNECTING = {"connect_timeout": "5", "keepalives_idle": "20", "keepalives_interval": "4", "tcp_user_timeout": "60000"}
_WRITING = {
    "lock_timeout": f"'{SECONDS_TO_WAIT_FOR_A_WRITER}s'",
    "tcp_keepalives_idle": 20,
    "tcp_keepalives_interval": 4,
}

BEGIN_READING = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"}
# In PostgreSQL, the write lock is that on the state's one row, which every write begins by updating.
BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "BEGIN ISOLATION LEVEL READ COMMITTED"
    + "".join(f"; SET LOCAL {name} = {value}" for name, value in _WRITING.items()),
}
BEGIN_MIGRATING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('modiste'))",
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
            address.set(drivername="postgresql+psycopg", query=_CONNECTING | dict(address.query)),
            connect_args={"autocommit": True, "client_encoding": "utf8"},
            paramstyle="format",  # by position, as `write_columns` gives them
            pool_size=10,
            pool_pre_ping=True,  # or the first request after the database's restart would fail
            max_overflow=-1,
            pool_use_lifo=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise MissingExtraError("postgres", "A shop in PostgreSQL") from error


def delete_if_unused(file: Path, own: Iterable[Path]) -> None:
    """Delete a SQLite shop that was never written to, and its `own` folders. Raises if anyone else has it open."""
    with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
        # Only a lone connection may leave the log. One that opened the file just before is then refused its writes.
        connection.execute("PRAGMA journal_mode = MEMORY")  # which takes no room on a full disk
        connection.execute("BEGIN EXCLUSIVE")
        is_migrated = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchall()
        if not is_migrated or connection.execute("SELECT change FROM state").fetchall() == [(0,)]:
            for folder in own:
                shutil.rmtree(folder, ignore_errors=True)
            file.unlink()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    _use_write_ahead_log(connection)
    connection.execute("PRAGMA synchronous = FULL")  # an acknowledged write survives a power cut
    connection.execute("PRAGMA fullfsync = ON")  # on macOS too, whose fsync leaves the data in the drive's cache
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
