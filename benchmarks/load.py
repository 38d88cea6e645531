"""Recommendations over HTTP at a steady rate, while events arrive.

    python benchmarks/load.py SHOP [--seconds 60] [--rate 300] [--events 50]

It serves a copy of a trained shop with `modiste serve`, and asks for shoppers drawn uniformly. Requests are sent on a
Poisson schedule whether or not earlier ones were answered, and each is timed from when it was due, so a stall counts
against every request that it delays.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import uvloop

from modiste import Shop

WARM_UP_SECONDS = 3
MEMORY_SAMPLES = 10


class Client:
    """Bare HTTP/1.1 on kept connections. A full client would take as much of the cores as the server does."""

    def __init__(self, port: int, key: str) -> None:
        self._port, self._key = port, key
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, method_and_path: str, body: object = None) -> tuple[int, bytes]:
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self._port)
        content = b"" if body is None else json.dumps(body).encode()
        writer.write(
            f"{method_and_path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self._key}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n".encode()
            + content
        )
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
        self._idle.insert(0, (reader, writer))  # each gets its turn, so none is closed for being idle
        return int(head[9:12]), answer

    async def metric(self, name: str) -> float:
        lines = (await self.send("GET /metrics"))[1].decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))


async def steady(
    client: Client, path: str, body: Callable[[], object], rate: float, seconds: float
) -> dict[str, float]:
    waits: list[float] = []
    failed = 0

    async def one(due: float) -> None:
        nonlocal failed
        status, _ = await client.send(f"POST {path}", body())
        waits.append(time.perf_counter() - due)
        failed += status != 200

    if not (count := round(rate * seconds)):
        return {}
    started = time.perf_counter()
    async with asyncio.TaskGroup() as tasks:
        for due in (started + np.sort(np.random.default_rng(count).uniform(0, seconds, count))).tolist():
            while (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(max(early, 0.001))  # the loop's clock counts whole milliseconds
            tasks.create_task(one(due))
    percentiles = {f"p{share} ms": np.percentile(waits, share) * 1e3 for share in (50, 90, 99, 100)}
    return {"a second": (count - failed) / (time.perf_counter() - started), "failed": failed, **percentiles}


async def measure(client: Client, shoppers: list[str], items: list[str], options: argparse.Namespace) -> None:
    draw = random.Random(0)

    def question() -> object:
        return {"user": draw.choice(shoppers), "k": 10, "reasons": options.reasons}

    def event() -> object:
        names = {"user_id": draw.choice(shoppers), "item_id": draw.choice(items)}
        return names | {"kind": "view", "event_id": f"{draw.getrandbits(64):x}"}

    def load(seconds: float) -> "asyncio.Future[tuple[dict[str, float], dict[str, float]]]":
        asking = steady(client, "/v1/recommend", question, options.rate, seconds)
        return asyncio.gather(asking, steady(client, "/v1/events", event, options.events, seconds))

    await client.send("POST /v1/recommend", question())  # the first of each may compile
    await client.send("POST /v1/events", event())
    await load(WARM_UP_SECONDS)
    cpu, running, memory = await client.metric("process_cpu_seconds_total"), load(options.seconds), []
    for _ in range(MEMORY_SAMPLES):
        await asyncio.sleep(options.seconds / MEMORY_SAMPLES)
        memory.append(await client.metric("process_resident_memory_bytes") / 1e6)
    for name, figures in zip(("Recommendations", "Events"), await running, strict=True):
        print(f"{name}:", ", ".join(f"{what} {value:.1f}" for what, value in figures.items()))
    cpu = await client.metric("process_cpu_seconds_total") - cpu
    each = cpu / options.seconds / (options.rate + options.events) * 1e3
    print(f"Server CPU: {cpu / options.seconds:.2f} cores, {each:.2f} ms a request")
    print("Server memory at each tenth of the run, MB:", *(f"{megabytes:.0f}" for megabytes in memory))


@contextmanager
def serving(folder: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "modiste", "serve", str(folder), "--port", "0"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            ports = (re.search(r":(\d+)/#token", line) for line in server.stdout or ())
            yield int(next(filter(None, ports))[1])
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shop", type=Path, help="A trained shop on SQLite. It is left as it is.")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rate", type=float, default=300, help="Recommendations a second.")
    parser.add_argument("--events", type=float, default=50, help="Events a second.")
    parser.add_argument("--reasons", action="store_true", help="Ask for each pick's reason too.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Shop(Path(scratch) / "shop") as shop:
        shop.restore(options.shop)
        status, key = shop.status(), shop.keys.create("ask").key
        if status.model is None:
            parser.error(f"train the shop first: modiste train {options.shop}")
        shoppers: list[str] = []
        while page := shop.shoppers(after=shoppers[-1] if shoppers else "", k=5_000):
            shoppers += [shopper.user for shopper in page]
        items = shop.slots()["item_id"].to_list()
        print(f"{status.model.report['model']}: {len(items):,} items, {len(shoppers):,} shoppers")
        with serving(shop.folder) as port:
            uvloop.run(measure(Client(port, key), shoppers, items, options))


if __name__ == "__main__":
    main()
