"""The demo shop's curated outfits: one audience, style and season, and a calm mix of colours."""

import itertools
import random
from dataclasses import dataclass

import polars as pl

from modiste.demo.products import Product
from modiste.demo.wardrobe import NEUTRALS, SEASONS, STYLES, listed

OCCASIONS = {
    "sporty": ["the gym", "a run in the park", "a long walk"],
    "casual": ["the weekend", "a day in town", "travelling"],
    "romantic": ["a date", "a birthday lunch", "an afternoon party"],
    "classic": ["the office", "a day at work", "dinner out"],
    "formal": ["a wedding", "an evening reception", "a ceremony"],
}
OUTER_CHANCE = {"winter": 1.0, "spring": 0.6, "summer": 0.0, "autumn": 0.85}


@dataclass(frozen=True)
class CuratedLook:
    audience: str
    style: str
    season: str
    products: list[Product]


def make_looks(products: list[Product], rng: random.Random) -> list[CuratedLook]:
    """Up to two different outfits for each item in the shop."""
    rails = {
        (audience, style, season): [
            product
            for product in products
            if not product.new
            and product.suits(audience)
            and style in product.garment.styles
            and season in product.garment.seasons
        ]
        for audience, style, season in itertools.product(("women", "men"), STYLES, SEASONS)
    }
    looks = {}
    for brief in rng.choices(list(rails), [len(rail) for rail in rails.values()], k=2 * len(products)):
        if worn := _dress(rails[brief], brief[2], rng):
            looks[frozenset(product.item_id for product in worn)] = CuratedLook(*brief, worn)
    return list(looks.values())


def _dress(rail: list[Product], season: str, rng: random.Random) -> list[Product] | None:
    one_piece = any(product.garment.slot == "one-piece" for product in rail) and rng.random() < 0.3
    needed = ["one-piece", "shoes"] if one_piece else ["top", "bottom", "shoes"]
    chances = {"outer": OUTER_CHANCE[season], "bag": 0.65, "accessory": 0.5}
    worn: list[Product] = []
    for slot in needed + [slot for slot, chance in chances.items() if rng.random() < chance]:
        choices = [product for product in rail if product.garment.slot == slot and _goes_with(product, worn)]
        if choices:
            colours = {product.colour for product in worn}
            worn += rng.choices(choices, [4 if product.colour in colours else 1 for product in choices])
        elif slot in needed:
            return None
    return worn


def _goes_with(product: Product, worn: list[Product]) -> bool:
    outfit = [*worn, product]
    accents = {piece.colour for piece in outfit} - set(NEUTRALS)
    patterns = sum(piece.pattern != "plain" for piece in outfit)
    has_collar = any(piece.garment.name == "shirt" for piece in worn)
    return len(accents) <= 1 and patterns <= 1 and (product.garment.name != "tie" or has_collar)


def outfits_table(looks: list[CuratedLook], rng: random.Random) -> pl.DataFrame:
    rows = []
    for number, look in enumerate(looks, 1):
        pieces = listed([f"{product.colour} {product.garment.name}" for product in look.products])
        description = f"A {look.style} {look.season} look for {rng.choice(OCCASIONS[look.style])}: {pieces}."
        rows += [(f"look-{number:04}", product.item_id, description) for product in look.products]
    return pl.DataFrame(rows, schema=["outfit_id", "item_id", "description"], orient="row")
