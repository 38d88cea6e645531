"""A synthetic shop, made with no download. It shows how modiste works, and says nothing of how well."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from modiste.demo.looks import make_looks, outfits_table
from modiste.demo.photos import draw_photo
from modiste.demo.products import items_table, make_products, stock_table
from modiste.demo.shoppers import events_table
from modiste.errors import BadFileError, BadValueError

MIN_ITEMS = 100  # about one of each line; fewer cannot dress everyone


@dataclass(frozen=True)
class DemoFiles:
    tables: list[Path]
    photos: Path


def write_demo_files(folder: Path, *, items: int = 480, shoppers: int = 600, seed: int = 0) -> DemoFiles:
    """Write items.csv, stock.csv, events.csv, outfits.csv and photos/. The same arguments give the same files."""
    for name, value, least in (("items", items, MIN_ITEMS), ("shoppers", shoppers, 1), ("seed", seed, 0)):
        if value < least:
            raise BadValueError(name, f"{value} is too small for the demo shop. Use {least} or more.")
    rng = random.Random(seed)
    products = make_products(items, rng)
    looks = make_looks(products, rng)
    tables = {
        folder / "items.csv": items_table(products),
        folder / "stock.csv": stock_table(products, rng),
        folder / "events.csv": events_table(products, looks, shoppers, np.random.default_rng(seed)),
        folder / "outfits.csv": outfits_table(looks, rng),
    }
    photos = folder / "photos"
    try:
        photos.mkdir(parents=True, exist_ok=True)
        for path, table in tables.items():
            table.write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%SZ")
        for product in products:
            draw_photo(product).save(photos / product.photo, quality=90)
    except OSError as error:
        raise BadFileError(folder, f"cannot be written ({error}). Choose another folder.") from error
    return DemoFiles(list(tables), photos)
