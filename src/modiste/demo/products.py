"""The demo shop's items and their stock."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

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
    new: bool  # just in: nobody has seen, bought or styled it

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
    return list(itertools.islice(_products(min(max(count // len(LINES), 1), 2), rng), count))


def _products(fewest_colours: int, rng: random.Random) -> Iterator[Product]:
    """One style of every line in turn, so that even a small shop can dress everyone."""
    style_numbers = itertools.count(1)
    for turn in itertools.count():
        for garment, audience in rng.sample(LINES, len(LINES)):
            style_id = f"S{next(style_numbers):03}"
            # No two styles of a line share fabric and pattern until every pairing is used.
            cloths = list(itertools.product(garment.fabrics, garment.patterns))
            fabric, pattern = cloths[turn % len(cloths)]
            # A line works through its palette, so that its styles do not repeat each other's photos.
            palette = random.Random(garment.name + audience).sample(garment.colours, len(garment.colours))
            first = turn * (fewest_colours + 1)
            price = round(garment.price * rng.uniform(0.8, 1.3) / 5) * 5 - 0.01
            for place in range(first, first + fewest_colours + rng.randrange(2)):
                colour = palette[place % len(palette)]
                item_id = f"{style_id}-{colour.replace(' ', '-')}"
                new = turn > 0 and rng.random() < 2 * NEW_SHARE
                yield Product(item_id, style_id, garment, audience, fabric, pattern, colour, round(price, 2), new)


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
