"""Every verb through the library, the command and HTTP, with peak memory.

    python benchmarks/everything.py demo FOLDER 100000:1000000 1000000:10000000

A shop is `demo`, a folder of files to import, or ITEMS:EVENTS for a generated one. Each way in has a process of its
own. A call is made until --seconds are up, and the first is not counted, unless it alone takes that long.
"""

import argparse
import json
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import httpx
import numpy as np
from generated import write_shop
from load import serving
from verbs import BATCHES, Command, Http, Library, calls_for

from modiste import Shop
from modiste.demo import write_demo_files

WAYS = ("library", "command", "HTTP")
MOST_CALLS = 400
FILES = ("items.csv", "mdata.txt", "events.csv", "outfits.csv")


def apart(job, *arguments):
    """Its result, its seconds, and the peak memory in GB of a new process that runs it, or of one that that starts."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measured, job, *arguments).result()


def _measured(job, *arguments):
    started, result = time.perf_counter(), job(*arguments)
    peaks = [resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return result, time.perf_counter() - started, max(peaks) * 1024 / 1e9  # Linux counts in kilobytes


def files_of(name, scratch):
    if name == "demo":
        files = write_demo_files(scratch)
        return files.tables, files.photos
    if (folder := Path(name)).is_dir():
        return [folder / file for file in FILES if (folder / file).exists()], next(folder.glob("photos.zip"), None)
    return write_shop(scratch, *map(int, name.split(":"))), None


def import_files(folder, files, photos):
    Shop(folder).import_files(*files, photos=photos)


def train(folder):
    return Shop(folder).train().kept


def time_calls(way, folder, calls, user, seconds):
    if way != "HTTP":
        return _timed((Library if way == "library" else Command)(folder, user), calls, seconds)
    with Shop(folder) as shop:
        headers = {"Authorization": f"Bearer {shop.keys.create('admin').key}"}
    with (
        serving(folder) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=None) as client,
    ):
        return _timed(Http(client, user), calls, seconds)


def _timed(way, calls, seconds):
    cells = {}
    for row, (verb, options) in calls.items():
        times = []
        # Each way starts at a place of its own, so that its writes are new.
        for one in islice(cycle(options), start := 150 * [Library, Command, Http].index(type(way)), start + MOST_CALLS):
            started = time.perf_counter()
            try:
                way.call(verb, one)
            except NotImplementedError:
                break
            times.append(time.perf_counter() - started)
            if (
                sum(times[1:]) > seconds
                or (verb in BATCHES and times[0] > seconds)
                or (len(times) == 150 and "new" in row)
            ):
                break
        if times := times[1:] or times:
            cells[row] = " / ".join(map(shown, np.percentile(times, [50, 95] if len(times) >= 20 else [50])))
    return cells


def shown(seconds):
    return f"{seconds:,.{int(seconds < 20)}f} s" if seconds >= 0.5 else f"{seconds * 1e3:.{int(seconds < 0.01)}f} ms"


def built(name, folder):
    """The rows of making the shop, which are kept with it."""
    record = folder / "built.json"
    if not record.exists():
        with tempfile.TemporaryDirectory() as scratch:
            steps = {"import": apart(import_files, folder, *apart(files_of, name, Path(scratch))[0])}
        steps |= {"train": apart(train, folder), "train again, with nothing changed": apart(train, folder)}
        record.write_text(
            json.dumps({row: f"{shown(seconds)}, {peak:.1f} GB" for row, (_, seconds, peak) in steps.items()})
        )
    return json.loads(record.read_text())


def report(name, folder, options):
    columns = {way: {} for way in options.ways}
    making = built(name, folder)
    with Shop(folder) as shop:
        status = shop.status()
    calls, user = apart(calls_for, folder)[0]
    calls = {
        row: call
        for row, call in calls.items()
        if (call[0] in options.verbs if options.verbs else call[0] not in BATCHES or status.shoppers <= options.batch)
    }
    for way in options.ways:
        cells, _, peak = apart(time_calls, way, folder, calls, user, options.seconds)
        columns[way] = cells | {"peak memory": f"{peak:.1f} GB"}
    print(f"\n{name}: {status.items:,} items, {status.events:,} events. Median / 95th percentile.\n")
    print(*(f"{row}: {cell}" for row, cell in making.items()), sep="\n", end="\n\n")
    print("| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for row in [*calls, "peak memory"]:
        print(f"| {row} |", " | ".join(cells.get(row, "") for cells in columns.values()), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shops", nargs="+")
    parser.add_argument("--keep", type=Path, help="keep the trained shops in this folder, and use them again")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--verbs", nargs="+", help="only these")
    parser.add_argument("--seconds", type=float, default=1.5, help="for each cell")
    parser.add_argument("--batch", type=int, default=5_000, help=f"the most shoppers for {', '.join(BATCHES)}")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.shops:
            report(name, (options.keep or Path(scratch)) / Path(name).name.replace(":", "-"), options)


if __name__ == "__main__":
    main()
