"""Bringing a stored shop up to this release's schema. A script's revision is the number that its name starts with."""

import threading
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from modiste.errors import StoreError
from modiste.store.engines import BEGIN_MIGRATING

SCRIPTS = Path(__file__).parent
SCHEMA_VERSION = max(int(script.name[:4]) for script in (SCRIPTS / "versions").glob("[0-9]*.py"))

_migrating = threading.Lock()  # Alembic keeps its context in a global


def upgrade(engine: Engine) -> None:
    """Apply the missing migrations, all or none."""
    with engine.connect() as connection:
        stored = _stored_version(connection)
        if stored > SCHEMA_VERSION:
            raise StoreError(
                f"This shop has schema version {stored}, and this modiste reads up to {SCHEMA_VERSION}. "
                "Upgrade modiste."
            )
        if stored < SCHEMA_VERSION:
            from alembic import command, config  # slow to import, and seldom needed

            connection.exec_driver_sql(BEGIN_MIGRATING[engine.dialect.name])
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
            with _migrating:
                command.upgrade(settings, "head")
            connection.commit()


def _stored_version(connection: Connection) -> int:
    if not inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(text("SELECT version_num FROM alembic_version")))
