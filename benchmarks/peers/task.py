"""A folder of items.csv, events.csv and test.csv, as questions for modiste and as arrays for the peers."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import save_npz

from modiste import Shop
from modiste.cli.options import pairs
from modiste.evaluation.bench import Bench
from modiste.evaluation.dividing import divide
from modiste.evaluation.exam import COLD_UNDER, Exam
from modiste.evaluation.options import SplitOptions
from modiste.events import NO_TIME, PURCHASE, Log, trails_of
from modiste.live import Live
from modiste.splits import Split
from modiste.store.database import Database
from modiste.store.shoppers import read_shoppers


@dataclass(frozen=True)
class Task:
    """Items with events and items with none are ranked apart.

    A research set holds only items that sell at some time, so an item with too few training events to have been
    kept is sure to be someone's answer. Ranking all together would reward a model for noticing that.
    """

    known: Exam
    new: Exam | None  # where events have times
    asked: np.ndarray
    folder: Path  # the arrays for the peers


class DataSet:
    def __init__(self, database: Database, test: Path, options: argparse.Namespace) -> None:
        self.bench = Bench(database, Live(database), pairs("set", options.set) | {"threads": options.threads})
        self._scratch, snapshot = database.folder.parent, self.bench.snapshot
        with database.reading() as connection:
            shoppers = dict(read_shoppers(connection).select("user_id", "number").iter_rows())
        later = pl.read_csv(test, infer_schema=False).select(
            pl.col("user_id").replace_strict(shoppers, default=None, return_dtype=pl.Int32),
            pl.col("item_id").replace_strict(snapshot.state.catalog.numbers, default=None, return_dtype=pl.Int32),
        )
        self._held_out = _purchases(*later.drop_nulls().to_numpy().T)
        self.timed = bool((snapshot.log.times != NO_TIME).any())
        self.fewest_events = 1 if self.timed else COLD_UNDER
        self.has_photos = snapshot.content.photos.shape[1] > 0

    def test(self, shoppers: int) -> Task:
        return self._task(Split("time" if self.timed else "last", self.bench.snapshot.log, self._held_out), shoppers)

    def validation(self, shoppers: int) -> Task:
        """A split of the training events, of the test's kind."""
        return self._task(divide(self.bench.snapshot.log, SplitOptions.of(), 0, []), shoppers)

    def _task(self, split: Split, shoppers: int) -> Task:
        snapshot, folder = self.bench.snapshot, Path(tempfile.mkdtemp(dir=self._scratch))
        trails = trails_of(split.training, snapshot.shopper_count).liked()
        counts = np.bincount(trails.items, minlength=len(snapshot.content))
        known = self.bench.exam(split, shoppers, counts >= self.fewest_events)
        sells_new = (
            self.timed and (counts[split.held_out.items[trails.lengths[split.held_out.shoppers] > 0]] == 0).any()
        )
        new = self.bench.exam(split, shoppers, counts == 0) if sells_new else None
        asked = np.union1d(known.shoppers, (new or known).shoppers)
        order = np.lexsort((np.random.default_rng(0).random(len(trails.items)), trails.baskets()))
        events = {"shoppers": trails.shoppers[order], "items": trails.items[order]}  # a basket is never in id order
        np.savez(
            folder / "task.npz", asked=asked, photos=snapshot.content.looks(np.arange(len(snapshot.content))), **events
        )
        save_npz(folder / "words.npz", snapshot.content.words, compressed=False)
        return Task(known, new, asked, folder)


def common_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds items.csv, events.csv, test.csv and perhaps photos.zip")
    parser.add_argument("--vectors", type=Path, help="a file of photo vectors, to use in place of photos.zip")
    parser.add_argument("--threads", type=int, help="for modiste and the peers alike (default: all cores)")
    parser.add_argument("--seconds", type=float, default=120, help="the cap on one training of a peer (default: 120)")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="a setting of modiste's")
    return parser


@contextmanager
def opened(options: argparse.Namespace) -> Iterator[DataSet]:
    """The shop that it makes never holds the test file."""
    folder = options.folder
    with tempfile.TemporaryDirectory() as scratch:
        with Shop(Path(scratch, "shop")) as shop:
            photos = None if options.vectors else next(folder.glob("photos.zip"), None)
            shop.import_files(
                *filter(None, [folder / "items.csv", folder / "events.csv", options.vectors]), photos=photos
            )
        with closing(Database(shop.folder)) as database:
            yield DataSet(database, folder / "test.csv", options)


def _purchases(shoppers: np.ndarray, items: np.ndarray) -> Log:
    undated = np.full(len(items), NO_TIME)
    return Log(shoppers, items, np.full(len(items), PURCHASE, np.int8), undated, undated, np.ones_like(items))
