"""How long three outfits take, with sizes and a budget that binds.

    python benchmarks/outfits.py FOLDER [--shop DIR] [--requests 300]

FOLDER holds items.csv, and perhaps events.csv, outfits.csv and photos.zip. Prices, sizes and stock are generated.
Each request is first asked with no budget, and then timed with a budget of 60% of what its best outfit cost.
The time includes reading the request and every outfit's items, price and reason.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from modiste import Shop

USUAL_PRICES = {"outer": 80, "top": 25, "bottom": 40, "one-piece": 50, "shoes": 55, "bag": 35}
CLOTHES, LETTERS, SHOE_SIZES = ("outer", "top", "bottom", "one-piece"), ["XS", "S", "M", "L", "XL"], range(36, 45)
IN_STOCK = 0.7
BUDGET_SHARE = 0.6
TEXTS = ["an autumn wedding, no heels", "black jeans for a rainy day", "first day at work", "summer party, not black"]


def generated_stock(slots: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    rows = []
    for item_id, slot in slots.select("item_id", "slot").iter_rows():
        price = round(USUAL_PRICES.get(slot, 15) * rng.lognormal(0, 0.5), 2)
        sizes = LETTERS if slot in CLOTHES else [f"EU {n}" for n in SHOE_SIZES] if slot == "shoes" else ["One size"]
        rows += [(item_id, f"{item_id}/{size}", size, 5 * (rng.random() < IN_STOCK), price) for size in sizes]
    return pl.DataFrame(rows, ["item_id", "sku", "size", "stock", "price"], orient="row")


def requests(shop: Shop, folder: Path, rng: np.random.Generator) -> Iterator[tuple[str, dict[str, Any]]]:
    items = shop.slots().filter(pl.col("slot").is_in([*CLOTHES, "shoes"]))["item_id"].to_numpy()
    events = folder / "events.csv"
    users = pl.read_csv(events, infer_schema=False)["user_id"].to_numpy() if events.exists() else np.array([None])
    while True:
        sizes = dict.fromkeys(CLOTHES, str(rng.choice(LETTERS))) | {"shoes": f"EU {rng.choice(SHOE_SIZES)}"}
        parts = {"items": [rng.choice(items)], "text": str(rng.choice(TEXTS)), "user": rng.choice(users)}
        for names in (["items"], ["text"], ["user"], list(parts)):
            yield "+".join(names), {"sizes": sizes} | {name: parts[name] for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shop", type=Path, help="keep the shop here, and use it again")
    parser.add_argument("--requests", type=int, default=300)
    args, timed = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch, Shop(args.shop or Path(scratch, "shop")) as shop:
        if not shop.folder.exists():
            files = [args.folder / name for name in ("items.csv", "events.csv", "outfits.csv")]
            shop.import_files(*filter(Path.exists, files), photos=next(args.folder.glob("photos.zip"), None))
            shop.train()
        generated_stock(shop.slots(), np.random.default_rng(0)).write_csv(stock := Path(scratch, "stock.csv"))
        shop.import_files(stock)
        for kind, request in requests(shop, args.folder, np.random.default_rng(1)):
            if len(timed) == args.requests:
                break
            if not (free := shop.outfits(**request)) or free[0].price is None:
                continue
            started, cpu = time.perf_counter(), time.process_time()
            outfits = shop.outfits(**request, budget=BUDGET_SHARE * free[0].price)
            shown = [([pick.item for pick in outfit.items], outfit.price, outfit.reason) for outfit in outfits]
            timed.append((kind, 1000 * (time.perf_counter() - started), 1000 * (time.process_time() - cpu), len(shown)))
    times = pl.DataFrame(timed, ["request", "ms", "cpu ms", "outfits"], orient="row")
    figures = {
        "median ms": pl.col("ms").median(),
        "p95 ms": pl.col("ms").quantile(0.95),
        "p95 cpu ms": pl.col("cpu ms").quantile(0.95),
        "share with three": (pl.col("outfits") == 3).mean(),
    }
    both = pl.concat([times, times.with_columns(request=pl.lit("all"))])
    for row in (
        both.group_by("request", maintain_order=True).agg(**figures).with_columns(pl.col(float).round(2)).to_dicts()
    ):
        print(json.dumps(row))


if __name__ == "__main__":
    main()
