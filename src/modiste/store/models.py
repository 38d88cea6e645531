"""Trained models: a numbered folder each, written whole and then switched to."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from tokenize import TokenError
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from modiste.errors import BadValueError, NotReadyError, StoreError
from modiste.store.arrays import Record, load_record, save_record
from modiste.store.database import Database
from modiste.store.files import flush
from modiste.store.schema import models, state
from modiste.tables import now

MODEL_FORMAT = 1
MODELS_KEPT = 3


@dataclass(frozen=True)
class StoredModel:
    version: int
    trained_at: datetime
    serving: bool
    report: dict[str, Any]


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / "models"

    @contextmanager
    def training(self) -> Iterator[None]:
        """Held from reading the data to the switch, so that trainings cannot overtake each other."""
        from filelock import FileLock, Timeout

        self._database.require()
        lock = FileLock(self._database.folder / "training.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise NotReadyError("This shop is already being trained. Wait for that to end.") from None
        try:
            yield
        finally:
            lock.release()

    def publish(self, model: object, report: dict[str, Any]) -> int:
        """Store a model and make it the one that serves. Call it while `training`."""
        with self._database.reading() as connection:
            version = (connection.scalar(select(func.max(models.c.version))) or 0) + 1
        folder = self._folder / str(version)
        shutil.rmtree(folder, ignore_errors=True)  # left by a training that was killed
        try:
            folder.mkdir(parents=True)
            (folder / "format").write_text(str(MODEL_FORMAT))
            save_record(model, folder)
            flush(self._folder)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise StoreError(f"The model cannot be saved: {error}. Free some disk space and train again.") from error

        with self._database.writing() as write:
            execute = write.connection.execute
            replaced = execute(select(state.c.model)).scalar_one()
            execute(insert(models).values(version=version, trained_at=now(), report=json.dumps(report)))
            execute(update(state).values(model=version))
            versions = execute(select(models.c.version).order_by(models.c.version.desc())).scalars().all()
            old = [old for old in versions[MODELS_KEPT:] if old != replaced]
            execute(delete(models).where(models.c.version.in_(old)))
        for gone in old:
            shutil.rmtree(self._folder / str(gone), ignore_errors=True)
        return version

    def load(self, kind: type[Record], version: int) -> Record:
        folder = self._folder / str(version)
        try:
            stored = int((folder / "format").read_text())
            if stored > MODEL_FORMAT:
                raise StoreError(
                    f"Model {version} has format {stored}, and this modiste reads up to {MODEL_FORMAT}. Upgrade."
                )
            return load_record(kind, folder)
        except (OSError, ValueError, KeyError, TypeError, EOFError, TokenError) as error:
            raise StoreError(f"The model in {folder} is damaged ({error}). Train again, or roll back.") from error

    def stored(self) -> list[StoredModel]:
        """Newest first."""
        with self._database.reading() as connection:
            serving = connection.scalar(select(state.c.model))
            rows = connection.execute(select(models).order_by(models.c.version.desc())).all()
        return [
            StoredModel(version, datetime.fromtimestamp(time / 1e6, UTC), version == serving, json.loads(report))
            for version, time, report in rows
        ]

    def roll_back(self, version: int | None = None) -> int:
        """Serve a stored model again: by default, the one before the one that serves."""
        with self._database.writing() as write:
            execute = write.connection.execute
            serving = execute(select(state.c.model)).scalar_one()
            versions = execute(select(models.c.version).order_by(models.c.version)).scalars().all()
            if version is None:
                version = max((earlier for earlier in versions if earlier < serving), default=None)
            if version is None or version not in versions:
                raise BadValueError("version", f"there is no such model to go back to. The shop has {list(versions)}.")
            execute(update(state).values(model=version))
        return version
