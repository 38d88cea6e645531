"""The demo shop's items and their stock."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from modiste.demo.wardrobe import GARMENTS, SEASONS, Garment, listed
from modiste.tables import VALUE_SEPARATOR

NEW_SHARE = 0.04
SOLD_OUT_SIZE_SHARE = 0.1
SOLD_OUT_ITEM_SHARE = 0.02
LINES = [(garment, audience) for garment in GARMENTS for audience in garment.audiences]


@dataclass(frozen=True)
class Product:
    item_id: str
    style_id: str
    garment: Garment
    audience: str
    fabric: str
    pattern: str
    colour: str
    price: float
    new: bool = False  # just in: nobody has seen, bought or styled it

    @property
    def title(self) -> str:
        pattern = [] if self.pattern == "plain" else [self.pattern]
        return " ".join([self.colour.capitalize(), *pattern, self.fabric, self.garment.name])

    @property
    def photo(self) -> str:
        return f"{self.item_id}.jpg"

    def suits(self, audience: str) -> bool:
        return self.audience in (audience, "unisex")


def make_products(count: int, rng: random.Random) -> list[Product]:
    fewest_colours = 2 if count >= 3 * len(LINES) else 1
    products = itertools.islice(_products(fewest_colours, rng), count)
    return [replace(product, new=number >= count * (1 - NEW_SHARE)) for number, product in enumerate(products)]


def _products(fewest_colours: int, rng: random.Random) -> Iterator[Product]:
    """One style of every line in turn, so that even a small shop can dress everyone."""
    style_numbers = itertools.count(1)
    while True:
        lines = [_styles(*line, fewest_colours, rng) for line in rng.sample(LINES, len(LINES))]
        for garment, audience, pattern, colours in filter(None, itertools.chain(*itertools.zip_longest(*lines))):
            style_id, fabric = f"S{next(style_numbers):03}", rng.choice(garment.fabrics)
            price = round(round(garment.price * rng.uniform(0.8, 1.3) / 5) * 5 - 0.01, 2)
            for colour in colours:
                item_id = f"{style_id}-{colour.replace(' ', '-')}"
                yield Product(item_id, style_id, garment, audience, fabric, pattern, colour, price)


def _styles(
    garment: Garment, audience: str, fewest_colours: int, rng: random.Random
) -> Iterator[tuple[Garment, str, str, list[str]]]:
    """A line's styles, plain first. Each pattern comes in each colour once, so that no two photos are the same."""
    unused = {pattern: rng.sample(garment.colours, len(garment.colours)) for pattern in garment.patterns}
    while any(unused.values()):
        for pattern, colours in unused.items():
            if colours:
                count = fewest_colours + rng.randrange(2)
                yield garment, audience, pattern, colours[:count]
                del colours[:count]


def items_table(products: list[Product]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "item_id": product.item_id,
            "style_id": product.style_id,
            "title": product.title,
            "description": _description(product),
            "category": product.garment.category,
            "brand": "Demo Shop",
            "colour": product.colour,
            "audience": product.audience,
            "slot": product.garment.slot,
            "price": product.price,
            "currency": "EUR",
            "image": product.photo,
            "fabric": product.fabric,
            "pattern": product.pattern,
            "style": VALUE_SEPARATOR.join(product.garment.styles),
            "season": VALUE_SEPARATOR.join(product.garment.seasons),
        }
        for product in products
    )


def _description(product: Product) -> str:
    garment = product.garment
    when = "all year" if len(garment.seasons) == len(SEASONS) else f"in {listed(garment.seasons)}"
    return f"{product.title} with {garment.details}. For {listed(garment.styles)} looks {when}."


def stock_table(products: list[Product], rng: random.Random) -> pl.DataFrame:
    rows = []
    for product in products:
        sold_out = 0 if product.new else 1 if rng.random() < SOLD_OUT_ITEM_SHARE else SOLD_OUT_SIZE_SHARE
        for size in _sizes(product):
            sku = f"{product.item_id}-{size.replace(' ', '')}".upper()
            rows.append((product.item_id, sku, size, 0 if rng.random() < sold_out else rng.randint(1, 24)))
    return pl.DataFrame(rows, schema=["item_id", "sku", "size", "stock"], orient="row")


def _sizes(product: Product) -> list[str]:
    men = product.audience == "men"
    if product.garment.slot in ("bag", "accessory"):
        return ["One size"]
    if product.garment.slot == "shoes":
        return [str(size) for size in (range(40, 46) if men else range(36, 42))]
    return ["S", "M", "L", "XL", "XXL"] if men else ["XS", "S", "M", "L", "XL"]
