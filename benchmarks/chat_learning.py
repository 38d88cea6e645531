"""Whether a word that the stylist does not know comes to mean the right clothes.

    python benchmarks/chat_learning.py SHOP [--shoppers 40] [--model popular]

It works on a copy of the shop. Simulated shoppers ask for one of two made-up words, each of which stands for a family
of colours that they never name. They pick the outfit with the most such pieces, turn down its other pieces one by one,
and take the result. The figure is the share of such pieces in the first reply to the word, before and after training.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np

from modiste import Shop
from modiste.answers import Outfit, Pick
from modiste.engine import Engine
from modiste.language.lexicon import slot_word
from modiste.live import Live
from modiste.store.database import Database
from modiste.styling.wardrobe import SHOES

MEANINGS = {"zorvish": "earthy", "quillby": "blue"}
SETTINGS = ("for work", "for the weekend", "for a date", "for autumn", "for summer", "for a party", "for winter")
PATIENCE = 8  # messages


def meant_items(shop: Shop) -> dict[str, set[str]]:
    database = Database(shop.folder)
    view = Engine(database, Live(database)).view()
    items = zip(view.state.catalog.ids, view.model.traits.colour, view.model.traits.slot, strict=True)
    coloured = [
        (item, view.lexicon.concepts[colour].lineage) for item, colour, slot in items if colour and slot <= SHOES
    ]
    database.close()
    return {word: {item for item, kinds in coloured if family in kinds} for word, family in MEANINGS.items()}


def clothes(outfit: Outfit) -> list[Pick]:
    return [pick for pick in outfit.items if pick.slot not in ("bag", "accessory")]


def go_shopping(shop: Shop, word: str, meant: set[str], rng: random.Random) -> None:
    chat = shop.chat()
    reply = chat.say(f"Something {word} {rng.choice(SETTINGS)}")
    for left in reversed(range(PATIENCE)):
        wrong = [[pick for pick in clothes(outfit) if pick.item_id not in meant] for outfit in reply.outfits]
        if not wrong:
            return
        place = min(range(len(wrong)), key=lambda place: len(wrong[place]))
        if not wrong[place] or not left:
            chat.say(f"I'll take number {place + 1}")
            return
        reply = chat.say(f"Number {place + 1}, but I don't like the {slot_word(rng.choice(wrong[place]).slot)}")


def share_meant(shop: Shop, word: str, meant: set[str]) -> float:
    outfits = [outfit for setting in SETTINGS for outfit in shop.chat().say(f"{word} {setting}").outfits]
    return float(np.mean([pick.item_id in meant for outfit in outfits for pick in clothes(outfit)]))


def teach(shop: Shop, shoppers: int, **settings: str) -> dict[str, tuple[float, float]]:
    """Each word's share before and after."""
    meant, rng = meant_items(shop), random.Random(0)
    before = {word: share_meant(shop, word, items) for word, items in meant.items()}
    for word in list(MEANINGS) * shoppers:
        go_shopping(shop, word, meant[word], rng)
    shop.train(**settings)
    return {word: (before[word], share_meant(shop, word, items)) for word, items in meant.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--shoppers", type=int, default=40, help="for each word")
    parser.add_argument("--model")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Shop(shutil.copytree(args.shop, Path(scratch, "shop"))) as shop:
        for word, (before, after) in teach(shop, args.shoppers, model=args.model).items():
            print(f"{word} ({MEANINGS[word]}): {before:.0%} before, {after:.0%} after")


if __name__ == "__main__":
    main()
