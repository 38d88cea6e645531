"""One shopper's top ten under a filter: through modiste's index, and by implicit's exact `recommend`.

    python benchmarks/peers/top_ten.py SHOP [--epochs 3]

It trains `bpr-mf` on the shop's events, and gives implicit the same vectors. A quarter of the items are sold out, and
the shopper's own are left out too. Both sides work on numbers, with no ids and no database.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from running import HERE, PEERS
from scipy.sparse import csr_array, save_npz

from modiste.content import Content
from modiste.cores import using_threads
from modiste.events import trails_of
from modiste.nearest import Focus
from modiste.ranking import top
from modiste.recommend.base import Job, Query
from modiste.recommend.factors.layout import layout_of
from modiste.recommend.factors.trainer import Trainer
from modiste.settings import Settings
from modiste.store.database import Database
from modiste.store.events import read_log
from modiste.store.shoppers import read_shoppers

SHOPPERS, K, SOLD_OUT = 300, 10, 0.25


def trained(folder, epochs):
    with Database(folder).reading() as connection:
        trails = trails_of(*read_log(connection, read_shoppers(connection)))
    nothing, settings = np.zeros((trails.items.max() + 1, 0), np.float32), Settings(model="bpr-mf")
    content = Content(csr_array(nothing), nothing, nothing)
    with using_threads(None):
        model = Trainer(layout_of("bpr-mf", settings, content), Job(trails, content, settings)).run(epochs)
    return model.indexed(trails), trails


def ours(model, queries, in_stock):
    for query in queries:
        started, allowed = time.perf_counter(), in_stock.copy()
        allowed[query.trail.items] = False
        found = top(model.scores(query, allowed, Focus((allowed,), K)), allowed, K)
        yield found, time.perf_counter() - started


def theirs(model, queries, in_stock):
    lengths = np.cumsum([0, *(len(query.trail.items) for query in queries)])
    own = np.concatenate([query.trail.items for query in queries])
    with tempfile.TemporaryDirectory() as scratch:
        save_npz(Path(scratch, "own.npz"), csr_array((np.ones(len(own)), own, lengths), (len(queries), len(in_stock))))
        vectors = {"items": model.targets.vectors, "shoppers": [model.vector(query) for query in queries]}
        np.savez(Path(scratch, "model.npz"), sold_out=np.flatnonzero(~in_stock), k=K, **vectors)
        command = [PEERS["implicit-bpr"].python(), HERE / "workers" / "implicit_top_ten.py", scratch]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--epochs", type=int, default=3)
    options, rng = parser.parse_args(), np.random.default_rng(0)
    model, trails = trained(options.shop, options.epochs)
    in_stock = rng.random(len(model.met)) >= SOLD_OUT
    queries = [Query(trails.of(s), s) for s in rng.choice(np.flatnonzero(trails.lengths), SHOPPERS).tolist()]
    (found, our_times), (exact, their_times) = (
        zip(*side(model, queries, in_stock), strict=True) for side in (ours, theirs)
    )
    kept = np.mean([np.isin(wanted, given) for wanted, given in zip(exact, found, strict=True)])
    ours_ms, theirs_ms = (1e3 * np.median(times) for times in (our_times, their_times))
    print(f"{len(in_stock):,} items. Median: modiste {ours_ms:.2f} ms, implicit {theirs_ms:.2f} ms.")
    print(f"{theirs_ms / ours_ms:.1f} times as fast, keeping {kept:.1%} of the exact top {K}.")


if __name__ == "__main__":
    main()
