"""The process that trains or evaluates for a server. It reads its options, and prints how far it is, as JSON lines."""

import json
import os
import sys
import threading
import time
from typing import Any

from pydantic_core import to_json

from modiste.errors import ModisteError
from modiste.server.watching import log_as_json
from modiste.shop import Shop

SECONDS_BETWEEN_REPORTS = 0.5
NICENESS = 10  # answers come first


class Reporter:
    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # what a library prints is for the log
        self._step, self._next = "", 0.0
        self.curve: list[float] = []

    def progress(self, step: str, done: int, total: int) -> None:
        if step != self._step or time.monotonic() > self._next:
            self._step, self._next = step, time.monotonic() + SECONDS_BETWEEN_REPORTS
            self.say(step=step, done=done, total=total, curve=self.curve)

    def say(self, **fields: Any) -> None:
        self._pipe.write(to_json(fields, inf_nan_mode="null") + b"\n")
        self._pipe.flush()


def work(kind: str, folder: str) -> None:
    options, reporter, shop = json.loads(sys.stdin.readline()), Reporter(), Shop(folder)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    log_as_json("warning")
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    reporter.progress("Reading the shop", 0, 1)
    try:
        if kind == "training":
            report = shop.train(progress=reporter.progress, curve=reporter.curve, **options)
            reporter.say(state="done", step=None, result=report, curve=report.validation_auc)
        else:
            reporter.say(state="done", step=None, result=shop.evaluate(progress=reporter.progress, **options))
    except ModisteError as error:
        reporter.say(state="failed", error=str(error))


def _end_with_the_server() -> None:
    os.read(0, 1)  # returns when the server's end of the pipe closes
    os._exit(1)


if __name__ == "__main__":
    work(*sys.argv[1:])
