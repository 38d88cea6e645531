"""What one server holds while it runs. None of it is state: that is all in the shop."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

from modiste.errors import ModisteError
from modiste.server.access import Access
from modiste.server.jobs import Runner
from modiste.server.limits import MAX_WAITING
from modiste.server.options import ServerOptions
from modiste.server.problems import Refusal
from modiste.server.watching import Metrics
from modiste.shop import Shop

Result = TypeVar("Result")
LaneName = Literal["lists", "styling", "chat", "photos", "writes", "office", "health"]

# Apart, so that lists never queue behind a capsule, or behind writes that wait for an import.
THREADS: dict[LaneName, int] = {"lists": 2, "styling": 4, "chat": 4, "photos": 2, "writes": 1, "office": 8, "health": 2}
SECONDS_BETWEEN_LOOKS = 0.5  # for a new model
SECONDS_BETWEEN_SAVES = 5.0  # of the counts of answers

log = logging.getLogger(__name__)


class Lane:
    def __init__(self, name: str, threads: int) -> None:
        self.pool = ThreadPoolExecutor(threads, name)
        self._waiting = 0

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._waiting >= MAX_WAITING:
            raise Refusal(503, "busy", "The server has too much to do. Try again.", headers={"Retry-After": "1"})
        self._waiting += 1
        try:
            return await self._in_turn(work)
        finally:
            self._waiting -= 1

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self.pool, work)


class OpenLane(Lane):
    """Works on the event loop. Short work that never waits costs a third less there, with no GIL to hand about."""

    def __init__(self, name: str) -> None:
        super().__init__(name, 1)
        self._turn = asyncio.Lock()

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        async with self._turn:
            await asyncio.sleep(0)  # one piece to a turn of the loop, or a backlog would shut out new connections
            return work()


class Service:
    def __init__(self, shop: Shop, options: ServerOptions) -> None:
        self.shop, self.options = shop, options
        self.access, self.metrics = Access(shop.keys, options), Metrics()
        self.runner = Runner(shop, self.metrics)
        self.lanes = {name: Lane(name, threads) for name, threads in THREADS.items()}
        if shop.database_url is None:  # a read of SQLite waits for no network and no writer
            self.lanes["lists"] = OpenLane("lists")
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
        for lane in self.lanes.values():
            lane.pool.shutdown(cancel_futures=True)
        _attempt(self.shop.answers.save)
        self.shop.close()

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
