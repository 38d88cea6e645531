"""The files of a generated shop of any size, with a long tail.

    python benchmarks/generated.py FOLDER --items 1000000 --events 10000000

Items are the demo shop's garments, in up to three colours and three sizes. Each belongs to a circle of some 300 items
that share an audience, a look and a brand, and a shopper mostly keeps to two circles. Popularity and shoppers' activity
are log-normal: a tenth of the items have about two thirds of the events, and many have none.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from modiste.demo.wardrobe import COLOURS, GARMENTS, STYLES

CIRCLE = 300  # items
LOYALTY = 0.7  # the share of a shopper's events that are in their own circles
VISIT = 3  # events
KINDS = {"view": 0.55, "cart": 0.1, "like": 0.03, "purchase": 0.31, "return": 0.01}
SIZES = {"shoes": ["EU 38", "EU 40", "EU 42"], "bag": ["One size"], "accessory": ["One size"]}
YEAR, START = 31_536_000, 1_704_067_200  # seconds
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstvz" for vowel in "aeiou"]


def write_shop(folder, items, events, *, shoppers=None, width=128):
    """`width` is that of the photo vectors. Returns the files."""
    rng = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    catalog = _catalog(items, rng)
    catalog.drop("circle", "garment", "sizes").write_parquet(folder / "items.parquet")
    _stock(catalog, rng).write_parquet(folder / "stock.parquet")
    np.savez(
        folder / "vectors.npz", item_id=catalog["item_id"].to_numpy().astype(str), vector=_photos(catalog, width, rng)
    )
    _events(catalog, events, shoppers or events // 10, rng).write_parquet(folder / "events.parquet")
    return [folder / name for name in ("items.parquet", "stock.parquet", "vectors.npz", "events.parquet")]


def _names(numbers):
    """Made-up words, one for each number."""
    syllables = pl.Series(SYLLABLES)
    return (
        syllables[numbers % 65] + syllables[numbers // 65 % 65] + syllables[numbers // 65**2 % 65]
    ).str.to_titlecase()


def _catalog(count, rng):
    styles = np.cumsum(rng.random(count) < 0.5)
    circles = (np.searchsorted(styles, styles) // CIRCLE).astype(np.int32)
    kinds = [
        (audience, look, number, fabric, pattern)
        for number, garment in enumerate(GARMENTS)
        for audience in garment.audiences
        for look in garment.styles
        for fabric in garment.fabrics
        for pattern in garment.patterns
    ]
    kinds = pl.DataFrame(sorted(kinds), ["audience", "look", "garment", "fabric", "pattern"], orient="row")
    ranges = kinds.with_row_index().group_by("audience", "look", maintain_order=True).agg(pl.first("index"), pl.len())
    ranges = ranges.filter(pl.col("audience").is_in(["women", "men"]), pl.col("look").is_in(STYLES))
    theirs = ranges[rng.integers(len(ranges), size=circles[-1] + 1)[circles]]
    chosen = kinds[theirs["index"] + (rng.random(styles[-1] + 1)[styles] * theirs["len"].to_numpy()).astype(np.uint32)]
    garments = pl.DataFrame(
        [(g.name, g.category, g.price, g.details, SIZES.get(g.slot, ["S", "M", "L"]), g.colours) for g in GARMENTS],
        ["name", "category", "price", "details", "sizes", "colours"],
        orient="row",
    )[chosen["garment"]]
    nth_colour = rng.integers(100, size=styles[-1] + 1)[styles] + np.arange(count)
    return (
        chosen.hstack(garments)
        .with_columns(circle=circles, style=styles, named=_names(rng.zipf(1.1, styles[-1] + 1)[styles] % 65**3))
        .with_columns(colour=pl.col("colours").list.get(pl.Series(nth_colour) % pl.col("colours").list.len()))
        .select(
            *("audience", "category", "colour", "fabric", "pattern", "circle", "garment", "sizes"),
            item_id=pl.format("item-{}", pl.int_range(count)),
            style_id=pl.format("style-{}", "style"),
            title=pl.format("{} {} {}", "named", "fabric", "name"),
            description=pl.format("A {} {} in {} {}, with {}.", "look", "name", "pattern", "fabric", "details"),
            brand=_names(circles // 3 + 1000),
            price=(pl.col("price") * rng.lognormal(0, 0.4, styles[-1] + 1)[styles]).round(2),
        )
    )


def _stock(catalog, rng):
    skus = catalog.select("item_id", size="sizes").explode("size")
    return skus.with_columns(sku=pl.format("{}/{}", "item_id", "size"), stock=5 * (rng.random(len(skus)) < 0.75))


def _photos(catalog, width, rng):
    """A garment, a colour and a circle each add a direction, and so does chance."""
    vectors = rng.standard_normal((len(catalog), width), np.float32)
    colours = catalog["colour"].cast(pl.Enum(list(COLOURS))).to_physical()
    for groups in (catalog["garment"].to_numpy(), colours.to_numpy(), catalog["circle"].to_numpy()):
        directions = rng.standard_normal((int(groups.max()) + 1, width), np.float32)
        for start in range(0, len(vectors), 50_000):
            vectors[start : start + 50_000] += directions[groups[start : start + 50_000]]
    return vectors


def _events(catalog, count, shopper_count, rng):
    circles = catalog["circle"].to_numpy()
    shares = np.concatenate([[0], np.cumsum(rng.lognormal(0, 1.7, len(circles)))])
    edges = shares[np.searchsorted(circles, np.arange(circles[-1] + 2))]  # of each circle's stretch of the shares
    activity = np.cumsum(rng.lognormal(0, 1.1, shopper_count))
    visitors = np.searchsorted(activity, rng.random(count // VISIT) * activity[-1])
    visitors[:shopper_count] = np.arange(shopper_count)[: len(visitors)]
    visits = np.concatenate([np.arange(len(visitors)), rng.integers(len(visitors), size=count - len(visitors))])
    favourites = np.searchsorted(edges, rng.random((shopper_count, 2)) * shares[-1]) - 1
    circle = favourites[visitors, rng.integers(2, size=len(visitors))][visits]
    loyal = rng.random(count) < LOYALTY
    low, high = np.where(loyal, edges[circle], 0), np.where(loyal, edges[circle + 1], shares[-1])
    items = np.searchsorted(shares, low + rng.random(count) * (high - low), "right") - 1
    kinds = pl.Series(list(KINDS))[rng.choice(len(KINDS), count, p=list(KINDS.values()))]
    # What a visit buys is one basket, and its other events come in the hour before.
    before = np.where(kinds == "purchase", 0, rng.integers(1, 3600, size=count))
    seconds = START + rng.integers(YEAR, size=len(visitors))[visits] - before
    return pl.select(
        user_id=pl.format("shopper-{}", pl.lit(pl.Series(visitors[visits]))),
        item_id=catalog["item_id"][items],
        kind=kinds,
        timestamp=pl.from_epoch(pl.Series(seconds)),
    ).sort("timestamp")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--shoppers", type=int, help="a tenth of the events by default")
    parser.add_argument("--width", type=int, default=128, help="of the photo vectors")
    args = parser.parse_args()
    print(*write_shop(args.folder, args.items, args.events, shoppers=args.shoppers, width=args.width))


if __name__ == "__main__":
    main()
