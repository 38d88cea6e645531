"""Where requests' work runs. Each sort has a lane, so that lists never queue behind a capsule or a waiting write."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from fastapi import Response

from modiste.server.limits import MAX_WAITING
from modiste.server.problems import Refusal

LaneName = Literal["lists", "styling", "chat", "photos", "writes", "office", "health"]
Work = Callable[[], Response]

THREADS: dict[LaneName, int] = {"lists": 2, "styling": 4, "chat": 4, "photos": 2, "writes": 1, "office": 8, "health": 2}


class Lanes:
    def __init__(self, *, lists_on_the_loop: bool) -> None:
        """Short work that never waits costs a third less on the event loop, with no GIL to hand about."""
        self._pools = {name: ThreadPoolExecutor(threads, name) for name, threads in THREADS.items()}
        self._waiting = dict.fromkeys(THREADS, 0)
        self._turn = asyncio.Lock()
        if lists_on_the_loop:
            del self._pools["lists"]

    async def run(self, lane: LaneName, work: Work) -> Response:
        if self._waiting[lane] >= MAX_WAITING:
            raise Refusal(503, "busy", "The server has too much to do. Try again.", headers={"Retry-After": "1"})
        self._waiting[lane] += 1
        try:
            if lane in self._pools:
                return await asyncio.get_running_loop().run_in_executor(self._pools[lane], work)
            async with self._turn:
                await asyncio.sleep(0)  # one piece to a turn of the loop, or a backlog would shut out new connections
                return work()
        finally:
            self._waiting[lane] -= 1

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
