"""How long one warm call of `recommend` and of `similar` takes, through the library.

    python benchmarks/lists.py SHOP [--requests 2000]

SHOP is a trained shop. Shoppers and items are drawn uniformly, and nothing is cached between calls.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

from modiste import Shop
from modiste.store.database import Database
from modiste.store.shoppers import read_shoppers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--requests", type=int, default=2000)
    args = parser.parse_args()
    shop, rng = Shop(args.shop), np.random.default_rng(0)
    with Database(args.shop).reading() as connection:
        users = read_shoppers(connection)["user_id"].drop_nulls()
    calls = {
        "recommend": (users, lambda user: shop.recommend(user=user)),
        "similar": (shop.slots()["item_id"], lambda item: shop.similar(item=item)),
    }
    for verb, (names, call) in calls.items():
        times = []
        for name in names[rng.integers(len(names), size=20 + args.requests)]:
            started = time.perf_counter()
            call(name)
            times.append(1000 * (time.perf_counter() - started))
        median, p95, p99 = np.percentile(times[20:], [50, 95, 99]).round(2)
        print(json.dumps({"verb": verb, "median ms": median, "p95 ms": p95, "p99 ms": p99}))


if __name__ == "__main__":
    main()
