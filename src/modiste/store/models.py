"""Trained models: a numbered folder each, written whole and then switched to."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import delete, func, insert, select, update
from xxhash import xxh3_64

from modiste.errors import BadValueError, NotReadyError, StoreError
from modiste.store.arrays import MANIFEST, Record, load_record, save_record
from modiste.store.database import Database
from modiste.store.files import flush
from modiste.store.schema import models, state
from modiste.store.times import moment
from modiste.tables import now

MODEL_FORMAT = 2
MODELS_KEPT = 3
CHECKSUMS = "checksums.json"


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
        except OSError as error:
            raise StoreError(f"The shop cannot be trained: {error}. Check its folder's permissions.") from error
        try:
            self._sweep()  # after a training that was killed
            yield
        finally:
            with suppress(StoreError):  # the next training will
                self._sweep()
            lock.release()

    def publish(self, model: object, report: dict[str, Any]) -> int:
        """Store a model and make it the one that serves. Call it while `training`."""
        with self._database.reading() as connection:
            version = (connection.scalar(select(func.max(models.c.version))) or 0) + 1
        folder = self._folder / str(version)
        try:
            folder.mkdir(parents=True)
            (folder / "format").write_text(str(MODEL_FORMAT))
            save_record(model, folder)
            (folder / CHECKSUMS).write_text(json.dumps(_checksums(folder)))
            for path in (*folder.iterdir(), folder, self._folder, self._database.folder):
                flush(path)
        except OSError as error:
            raise StoreError(f"The model cannot be saved: {error}. Free some disk space and train again.") from error

        with self._database.writing() as write:
            execute = write.connection.execute
            replaced = execute(select(state.c.model)).scalar_one()
            execute(insert(models).values(version=version, trained_at=now(), report=json.dumps(report)))
            execute(update(state).values(model=version))
            versions = execute(select(models.c.version).order_by(models.c.version.desc())).scalars().all()
            old = [old for old in versions[MODELS_KEPT:] if old != replaced]
            execute(delete(models).where(models.c.version.in_(old)))
        return version

    def load(self, kind: type[Record], version: int) -> Record:
        folder = self._folder / str(version)
        try:
            stored = int((folder / "format").read_text())
            if stored > MODEL_FORMAT:
                raise StoreError(
                    f"Model {version} has format {stored}, and this modiste reads up to {MODEL_FORMAT}. "
                    "Upgrade modiste."
                )
            if changed := json.loads((folder / CHECKSUMS).read_bytes()).items() ^ _checksums(folder).items():
                raise ValueError(f"{min(name for name, _ in changed)} is not as it was saved")
            return load_record(kind, folder)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise StoreError(f"The model in {folder} is damaged ({error}). Train again, or roll back.") from error

    def stored(self) -> list[StoredModel]:
        """Newest first."""
        with self._database.reading() as connection:
            serving = connection.scalar(select(state.c.model))
            rows = connection.execute(select(models).order_by(models.c.version.desc())).all()
        return [
            StoredModel(version, moment(time), version == serving, json.loads(report)) for version, time, report in rows
        ]

    def roll_back(self, version: int | None, check: Callable[[int], object]) -> int:
        """Serve a stored model again, unless `check` raises: by default, the one before the one that serves."""
        stored = self.stored()
        versions = sorted(model.version for model in stored)
        if version is None:
            serving = next((model.version for model in stored if model.serving), 0)
            version = max((earlier for earlier in versions if earlier < serving), default=None)
        if version is not None and version in versions:
            check(version)
            with self._database.writing() as write:
                still_stored = select(models).where(models.c.version == version).exists()
                if write.connection.execute(update(state).where(still_stored).values(model=version)).rowcount:
                    return version
        raise BadValueError("version", f"there is no such model to go back to. The shop has {versions}.")

    def withdraw(self, version: int, previous: int | None) -> None:
        """Take back a model that failed its check."""
        with self._database.writing() as write:
            write.connection.execute(update(state).where(state.c.model == version).values(model=previous))
            write.connection.execute(delete(models).where(models.c.version == version))
        shutil.rmtree(self._folder / str(version), ignore_errors=True)

    def _sweep(self) -> None:
        """Delete the folders of models that the shop does not list, or no longer does."""
        listed = {str(model.version) for model in self.stored()}
        for folder in self._folder.glob("[0-9]*"):
            if folder.name.isdecimal() and folder.name not in listed:
                shutil.rmtree(folder, ignore_errors=True)


def _checksums(folder: Path) -> dict[str, str]:
    """Kernels follow a model's indices unchecked, so a damaged file must never reach them."""
    paths = (folder / "format", folder / MANIFEST, *folder.glob("model*.npy"))
    return {path.name: _checksum(path) for path in paths}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()
