"""Training and evaluating in another process, while this one goes on answering."""

import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from filelock import BaseFileLock, Timeout

from modiste.errors import ModisteError
from modiste.server.problems import Refusal
from modiste.server.watching import Metrics
from modiste.shop import Shop
from modiste.store.jobs import INTERRUPTED, Job, JobKind

SECONDS_FOR_THE_LOCK = 0.2  # someone who only looks at it holds it for a moment
SECONDS_BETWEEN_TRIES = 2.0

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, shop: Shop, metrics: Metrics) -> None:
        self._shop, self._metrics = shop, metrics
        self._running: dict[JobKind, tuple[subprocess.Popen[str], threading.Thread]] = {}
        self._stopping = threading.Event()

    def start(self, kind: JobKind, options: Mapping[str, Any]) -> Job:
        lock = self._shop.jobs.lock(kind)
        try:
            lock.acquire(timeout=SECONDS_FOR_THE_LOCK)
        except Timeout:
            raise Refusal(409, "running", f"The shop's last {kind} is still running. Wait for it to end.") from None
        try:
            job = Job(state="running", started_at=datetime.now(UTC), result=self._shop.jobs.stored(kind).result)
            self._shop.jobs.save(kind, job)
            process = self._spawn(kind, options)
        except BaseException:
            lock.release()
            raise
        follower = threading.Thread(target=self._follow, args=(kind, job, process, lock), daemon=True)
        self._running[kind] = process, follower
        follower.start()
        return job

    def train_if_due(self, hours: float) -> None:
        """Counted from the last training, whichever replica or command ran it, so a restart does not put it off."""
        times = [self._shop.jobs.stored("training").started_at, *(model.trained_at for model in self._shop.models())]
        if all(time is None or datetime.now(UTC) - time > timedelta(hours=hours) for time in times):
            with suppress(Refusal):
                self.start("training", {})

    def stop(self) -> None:
        self._stopping.set()
        for process, follower in self._running.values():
            process.terminate()
            follower.join()

    def _spawn(self, kind: JobKind, options: Mapping[str, Any]) -> "subprocess.Popen[str]":
        # -P keeps the working folder off the import path. The URL may hold a password, so it is no argument.
        command = [sys.executable, "-P", "-m", "modiste.server.worker", kind, str(self._shop.folder)]
        environment = os.environ | {"MODISTE_DATABASE_URL": self._shop.database_url or ""}
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True, start_new_session=True
        )
        print(json.dumps(options), file=process.stdin, flush=True)
        return process

    def _follow(self, kind: JobKind, job: Job, process: "subprocess.Popen[str]", lock: BaseFileLock) -> None:
        """Each line that the worker prints holds fields of the job."""
        try:
            with process:
                for line in process.stdout or ():
                    job = job.model_copy(update=json.loads(line))
                    if job.state == "running":
                        with suppress(ModisteError):  # such as a long import: the job itself goes on
                            self._shop.jobs.save(kind, job)
            if job.state == "running":
                died = f"Its process ended with status {process.returncode}. Check the log and the free memory."
                cause = INTERRUPTED if self._stopping.is_set() else died
                job = job.model_copy(update={"state": "failed", "error": cause})
            if kind == "training" and job.state == "done":
                with suppress(ModisteError):  # the server's own looks for a model report that
                    self._shop.prepare()  # so that whoever sees it done gets the new model's answers
            self._metrics.jobs.labels(kind, job.state).inc()
            level = logging.INFO if job.state == "done" else logging.ERROR
            log.log(level, kind, extra={"facts": {"state": job.state, "error": job.error}})
            self._save_the_end(kind, job.model_copy(update={"ended_at": datetime.now(UTC)}))
        finally:
            lock.release()

    def _save_the_end(self, kind: JobKind, job: Job) -> None:
        """It waits out a full disk or a database that is away, or the job would seem to have been interrupted."""
        while True:
            try:
                self._shop.jobs.save(kind, job)
                return
            except ModisteError as error:
                log.error("%s", error)
            if self._stopping.wait(SECONDS_BETWEEN_TRIES):
                return
