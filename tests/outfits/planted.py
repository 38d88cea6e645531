"""A shop whose stylist pairs each top's print with a different print on the bottom and the shoes."""

import numpy as np
import polars as pl

from modiste.catalog import CATALOG
from modiste.encoders import ContentEncoder
from modiste.language import load_lexicon, read_traits
from modiste.outfits import groups_from_lists

GARMENTS = ("shirt", "trousers", "sneakers")
PRINTS = 4


def described(rows):
    items = pl.DataFrame([{"item_id": str(n), **row} for n, row in enumerate(rows)], schema=CATALOG)
    photos = np.zeros((len(items), 0), np.float32), np.zeros(len(items), bool)
    return ContentEncoder.fit(items, *photos).encode(items, *photos), read_traits(items, load_lexicon())


def garment_of(items):
    return items % 3


def look_of(items):
    return items // 3 % PRINTS


def shop(count):
    """Only learning can tell the looks: items that go together share no word."""
    return described(
        {"category": GARMENTS[garment_of(n)], "attributes": [{"name": "print", "value": f"{n % (3 * PRINTS)}"}]}
        for n in range(count)
    )


def styled(count, item_count, rng, *, among=None):
    firsts = 3 * rng.integers(PRINTS, size=(count, 1)) + np.arange(3)
    return groups_from_lists(
        firsts + 3 * PRINTS * rng.integers((among or item_count) // 12, size=(count, 3)), item_count
    )


def accuracy(matcher, items):
    """How often a shirt's best trousers, among `items`, are of its look."""
    shirts, trousers = items[garment_of(items) == 0], items[garment_of(items) == 1]
    best = np.array([trousers[matcher.full_scores(np.array([shirt]), trousers).argmax()] for shirt in shirts])
    return np.mean(look_of(best) == look_of(shirts))
