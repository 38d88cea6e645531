"""A year of visits by shoppers who each favour a style and a few colours."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from modiste.demo.looks import CuratedLook
from modiste.demo.products import Product
from modiste.demo.wardrobe import COLOURS, SEASONS, STYLES

# Fixed, so that a seed always gives the same files.
OPENING = datetime(2025, 10, 1, tzinfo=UTC)
DAYS = 365
TREND_DAYS = 45
BUY_CHANCE = 0.3
ABANDON_CHANCE = 0.1
RETURN_CHANCE = 0.06

Row = tuple[int, str, datetime, str | None]  # product number, kind, time, order id


def events_table(
    products: list[Product], looks: list[CuratedLook], shoppers: int, rng: np.random.Generator
) -> pl.DataFrame:
    demand = _daily_demand(products, rng)
    companions = _companions(products, looks)
    suits = {audience: np.array([product.suits(audience) for product in products]) for audience in ("women", "men")}
    in_style = np.array([[style in product.garment.styles for product in products] for style in STYLES])
    colours = np.array([list(COLOURS).index(product.colour) for product in products])
    rows = []
    for shopper in range(1, shoppers + 1):
        audience = "women" if rng.random() < 0.62 else "men"
        style = rng.choice([n for n, name in enumerate(STYLES) if (name, audience) != ("romantic", "men")])
        favourites = np.isin(colours, rng.choice(colours, 3))
        taste = suits[audience] * np.where(in_style[style], 12.0, 1.0) * np.where(favourites, 5.0, 1.0)
        days = np.sort(rng.choice(DAYS, min(1 + rng.geometric(0.35), 12), replace=False))
        for visit, day in enumerate(days, 1):
            start = OPENING + timedelta(days=int(day), seconds=int(rng.integers(8 * 3600, 22 * 3600)))
            events = _visit(taste, demand[day], companions, start, f"order-{shopper:04}-{visit}", rng)
            rows += [(f"shopper-{shopper:04}", products[number].item_id, *rest) for number, *rest in events]
    return (
        pl.DataFrame(
            rows, schema=["user_id", "item_id", "kind", "timestamp", "order_id"], orient="row", infer_schema_length=None
        )
        .filter(pl.col("timestamp") < OPENING + timedelta(days=DAYS))
        .sort("timestamp", maintain_order=True)
    )


def _daily_demand(products: list[Product], rng: np.random.Generator) -> np.ndarray:
    """Days by products: lasting appeal, times season, times a wave of fashion that peaks once."""
    in_season = np.array([[season in product.garment.seasons for product in products] for season in SEASONS])
    seasons = [(OPENING + timedelta(days=day)).month % 12 // 3 for day in range(DAYS)]
    from_peak = np.arange(DAYS)[:, None] - rng.uniform(0, DAYS, len(products))
    trend = 1 + 3 * np.exp(-((from_peak / TREND_DAYS) ** 2))
    appeal = rng.lognormal(0, 0.5, len(products)) * [not product.new for product in products]
    return appeal * np.where(in_season[seasons], 1, 0.08) * trend


def _companions(products: list[Product], looks: list[CuratedLook]) -> list[list[int]]:
    """For each product, those styled with it, once for each outfit."""
    numbers = {product.item_id: number for number, product in enumerate(products)}
    companions: list[list[int]] = [[] for _ in products]
    for look in looks:
        worn = [numbers[product.item_id] for product in look.products]
        for number in worn:
            companions[number] += [other for other in worn if other != number]
    return companions


def _visit(
    taste: np.ndarray,
    demand: np.ndarray,
    companions: list[list[int]],
    time: datetime,
    order_id: str,
    rng: np.random.Generator,
) -> Iterator[Row]:
    """A shopper browses, and after each find tends to look for something that goes with it."""
    interest = taste * demand
    basket: list[int] = []
    for _ in range(rng.integers(2, 7)):
        matches = np.bincount(companions[basket[-1]], minlength=len(taste)) * interest if basket else interest
        weights = np.cumsum(matches if matches.any() else interest)
        number = int(np.searchsorted(weights, rng.random() * weights[-1], side="right"))
        interest[number] = 0
        time += timedelta(seconds=int(rng.integers(20, 180)))
        yield number, "view", time, None
        if rng.random() < BUY_CHANCE * (1.6 if basket else 1):
            yield number, "cart", time + timedelta(seconds=10), None
            if rng.random() > ABANDON_CHANCE:
                basket.append(number)
    for number in basket:
        taste[number] = 0  # nobody buys the same thing twice
        yield number, "purchase", time + timedelta(minutes=2), order_id
        if rng.random() < RETURN_CHANCE:
            yield number, "return", time + timedelta(days=int(rng.integers(3, 15))), order_id
