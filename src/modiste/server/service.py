"""What one server holds while it runs. None of it is state: that is all in the shop."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from modiste.errors import ModisteError
from modiste.intake.report import ImportReport
from modiste.server.access import Access
from modiste.server.jobs import Runner
from modiste.server.lanes import Lanes
from modiste.server.options import ServerOptions
from modiste.server.watching import Metrics
from modiste.shop import Shop

SECONDS_BETWEEN_LOOKS = 0.5  # for a new model
SECONDS_BETWEEN_SAVES = 5.0  # of the counts of answers

log = logging.getLogger(__name__)


class Service:
    def __init__(self, shop: Shop, options: ServerOptions) -> None:
        self.shop, self.options = shop, options
        self.access, self.metrics = Access(shop.keys, options), Metrics()
        self.runner = Runner(shop, self.metrics)
        self.lanes = Lanes(lists_on_the_loop=shop.database_url is None)  # a read of SQLite waits for nothing
        self._stopping = threading.Event()
        self._chores: list[threading.Thread] = []

    def start(self) -> None:
        _attempt(self._load_model)
        self._every(SECONDS_BETWEEN_LOOKS, self._load_model)
        self._every(SECONDS_BETWEEN_SAVES, self.shop.answers.save)
        if hours := self.options.train_every:
            self._every(min(hours * 3_600, SECONDS_BETWEEN_SAVES), lambda: self.runner.train_if_due(hours))

    def stop(self) -> None:
        self._stopping.set()
        for chore in self._chores:
            chore.join()
        self.runner.stop()
        self.lanes.close()
        _attempt(self.shop.answers.save)
        self.shop.close()

    def record(self, events: list[dict[str, Any]]) -> ImportReport:
        report = self.shop.record(events)
        self.metrics.events.inc(report.changes["events"].added)
        return report

    def _load_model(self) -> None:
        self.shop.prepare()
        self.metrics.model.set(self.shop.loaded_model() or 0)

    def _every(self, seconds: float, chore: Callable[[], object]) -> None:
        def repeat() -> None:
            pause = seconds
            while not self._stopping.wait(pause):
                pause = seconds if _attempt(chore) else max(seconds, SECONDS_BETWEEN_SAVES)

        self._chores.append(threading.Thread(target=repeat, daemon=True))
        self._chores[-1].start()


def _attempt(chore: Callable[[], object]) -> bool:
    """A chore that fails is tried again at its next turn."""
    try:
        chore()
    except Exception as error:
        log.error("%s", error) if isinstance(error, ModisteError) else log.exception("A chore failed.")
        return False
    return True
