"""Time and peak memory of importing events, and the cost of the small writes that a server makes.

    python benchmarks/imports.py --millions 1 10

The targets: 1 million events in 10 s, and 10 million in 12 times that, under 2 GB.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

from modiste import Shop
from modiste.store.database import Database
from modiste.store.events import read_log
from modiste.store.shoppers import read_shoppers

ITEMS = 50_000
EVENTS_A_SHOPPER = 10
ROWS_AT_ONCE = 500_000
SMALL_WRITES = 200
KINDS = {"view": 0.75, "cart": 0.1, "like": 0.03, "purchase": 0.11, "return": 0.01}


def write_files(folder, count):
    """A year of events in order of time. A few shoppers and items have most of them."""
    rng = np.random.default_rng(0)
    number = pl.int_range(ITEMS)
    pl.select(
        item_id=pl.format("item-{}", number),
        title=pl.format("Shirt {}", number),
        sku=pl.format("sku-{}", number),
        category=pl.lit("Shirts"),
        stock=5,
    ).write_csv(folder / "items.csv")
    activity = np.cumsum(rng.lognormal(0, 1.2, max(count // EVENTS_A_SHOPPER, 1)))
    popularity = np.cumsum(1 / (np.arange(ITEMS) + 20))
    with (folder / "events.csv").open("wb") as file:
        for start in range(0, count, ROWS_AT_ONCE):
            places = np.arange(start, min(start + ROWS_AT_ONCE, count))
            shoppers, items = (np.searchsorted(s, rng.random(len(places)) * s[-1]) for s in (activity, popularity))
            pl.select(
                user_id=pl.format("shopper-{}", pl.lit(pl.Series(shoppers))),
                item_id=pl.format("item-{}", pl.lit(pl.Series(items))),
                kind=pl.Series(list(KINDS)).gather(rng.choice(len(KINDS), len(places), p=list(KINDS.values()))),
                timestamp=pl.from_epoch(pl.Series(1_704_067_200 + places * 31_536_000 // count)),
            ).write_csv(file, include_header=not start, datetime_format="%Y-%m-%dT%H:%M:%SZ")


def import_catalog(folder):
    with Shop(folder / "shop") as shop:
        shop.import_files(folder / "items.csv")


def import_events(folder, count):
    with Shop(folder / "shop") as shop:
        assert shop.import_files(folder / "events.csv").changes["events"].added == count


def read_events(folder, count):
    with Database(folder / "shop").reading() as connection:
        assert len(read_log(connection, read_shoppers(connection))[0]) == count


def small_writes(folder):
    with Shop(folder / "shop") as shop:
        writes = {
            "record one event": lambda n: shop.record({"user_id": f"shopper-{n}", "item_id": "item-7", "kind": "view"}),
            "update one SKU": lambda n: shop.update_items({"sku": f"sku-{n}", "stock": 3}),
        }
        for name, write in writes.items():
            write(SMALL_WRITES)
            wall, processor, _ = measured(lambda write=write: [write(n) for n in range(SMALL_WRITES)])
            print(f"  {name}: {wall / SMALL_WRITES * 1e3:.1f} ms ({processor / SMALL_WRITES * 1e3:.1f} ms of CPU)")


def measured(job, *arguments):
    """Seconds, seconds of CPU, and the process's peak memory in GB."""
    wall, processor = time.perf_counter(), time.process_time()
    job(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - wall, time.process_time() - processor, peak / 1e9


def apart(job, *arguments):
    """In a process of its own, so that the peak is this job's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measured, job, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--millions", type=float, nargs="+", default=[1, 10], help="the sizes to import")
    first = None
    for millions in parser.parse_args().millions:
        count = round(millions * 1e6)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            apart(write_files, folder, count)
            apart(import_catalog, folder)
            wall, processor, peak = apart(import_events, folder, count)
            first = first or wall
            print(f"{count:,} events, into a shop of {ITEMS:,} items")
            print(f"  import: {wall:.1f} s ({processor:.1f} s of CPU), {wall / first:.1f} x the first, {peak:.2f} GB")
            print("  read back: {:.1f} s ({:.1f} s of CPU), {:.2f} GB".format(*apart(read_events, folder, count)))
            small_writes(folder)


if __name__ == "__main__":
    main()
