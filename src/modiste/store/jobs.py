"""The latest training and the latest evaluation that the HTTP service ran, for every replica to see."""

from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import select

from modiste.store.database import Database
from modiste.store.frames import write_columns
from modiste.store.schema import jobs

if TYPE_CHECKING:
    from filelock import BaseFileLock

JobKind = Literal["training", "evaluation"]

INTERRUPTED = "It was interrupted when its server stopped. Start it again."


class Job(BaseModel):
    state: Literal["never", "running", "done", "failed"] = "never"
    started_at: datetime | None = None
    ended_at: datetime | None = None
    step: str | None = Field(default=None, description="What it is doing.")
    done: int = Field(default=0, description="How much of the step is done.")
    total: int = 0
    curve: list[float] = Field(default=[], description="A training's validation AUC after each epoch.")
    error: str | None = None
    result: Any = Field(default=None, description="Of the last one that succeeded.")


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def lock(self, kind: JobKind) -> "BaseFileLock":
        """Held while a job runs. The system lets go of it if the server is killed."""
        from filelock import FileLock

        return FileLock(self._database.folder / f"{kind}-job.lock", thread_local=False)

    def latest(self, kind: JobKind) -> Job:
        from filelock import Timeout

        if (job := self.stored(kind)).state != "running":
            return job
        try:
            with self.lock(kind).acquire(blocking=False):
                job = self.stored(kind)  # it may just have ended
        except Timeout:
            return job
        return job.model_copy(update={"state": "failed", "error": INTERRUPTED}) if job.state == "running" else job

    def stored(self, kind: JobKind) -> Job:
        with self._database.reading() as connection:
            return Job.model_validate_json(connection.scalar(select(jobs.c.job).where(jobs.c.kind == kind)) or "{}")

    def save(self, kind: JobKind, job: Job) -> None:
        with self._database.writing() as write:
            write_columns(write.connection, jobs, {"kind": [kind], "job": [job.model_dump_json()]}, overwrite=True)
