"""How often a simulated shopper with an outfit in mind gets to it, and in how many messages.

    python benchmarks/chat_shopper.py SHOP [--language ko]

The outfit is one that the shop's people styled, or with none, one built around a random item. It is reduced to its
clothes and shoes. The shopper opens with one garment, and then says one thing a message about the nearest outfit shown.
They are there when an outfit has each garment in its colour, as the shop's model reads them. The phrases are
model-written.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from modiste import Shop
from modiste.catalog import AUDIENCES
from modiste.engine import Engine
from modiste.engine.view import View
from modiste.live import Live
from modiste.store.database import Database
from modiste.store.keyed import read_outfits
from modiste.styling.wardrobe import SHOES
from modiste.stylist.voice import Voice

MOST_MESSAGES = 10
PHRASES = {
    "en": {
        "open": ["I'm looking for an outfit with {garment}", "What would go with {garment}?"],
        "places": ["The first one", "The second one", "The last one"],
        "ask": ["{place}, but with {piece}", "{place}. Could I have {piece}?", "{place} with {piece} instead"],
    },
    "ko": {
        "open": ["{garment} 코디 추천해 주세요", "{garment}에 어울리는 옷 보여줘"],
        "places": ["첫 번째", "두 번째", "마지막 코디"],
        "ask": ["{place}에 {piece}로 바꿔 주세요", "{place} 좋은데 {piece} 입고 싶어요"],
    },
}


def hidden_outfits(shop: Shop, view: View, rng: random.Random) -> Iterator[list[int]]:
    with Database(shop.folder).reading() as connection:
        styled = read_outfits(connection, rejected=False)
    traits, wardrobe, catalog = view.model.traits, view.model.wardrobe, view.state.catalog
    while True:
        if styled:
            items = rng.choice(styled).tolist()
        else:
            built = shop.outfits(items=[catalog.ids[rng.choice(np.flatnonzero(view.available))]], k=1)
            items = [catalog.numbers[item] for outfit in built for item in outfit.item_ids]
        by_place = {wardrobe.place[item]: item for item in items if traits.slot[item] <= SHOES}
        worn = np.array(list(by_place.values()), np.int32)
        if len(worn) > 1 and view.available[worn].all() and wardrobe.crowding(worn, worn).sum() == len(worn):
            yield worn.tolist()


def messages_needed(shop: Shop, voice: Voice, hidden: list[int], rng: random.Random) -> int | None:
    view, phrases = voice.view, PHRASES[voice.language]
    traits, concepts = view.model.traits, view.lexicon.concepts

    def is_like(item: int, wanted: int) -> bool:
        return traits.slot[item] == traits.slot[wanted] and all(
            not names[wanted] or (names[item] and names[wanted] in concepts[names[item]].lineage)
            for names in (traits.garment, traits.colour)
        )

    def lacking(ids: list[str]) -> list[int]:
        return [want for want in hidden if not any(is_like(view.state.catalog.numbers[item], want) for item in ids)]

    chat, audience = shop.chat(), AUDIENCES[traits.audience[hidden].max()]
    message = rng.choice(phrases["open"]).format(garment=voice.word(str(traits.garment[hidden[0]])))
    message += "" if audience == "anyone" else f", {voice.word(audience)}"
    for count in range(1, MOST_MESSAGES + 1):
        lacks = [lacking(outfit.item_ids) for outfit in chat.say(message).outfits]
        if [] in lacks:
            return count
        if not lacks:
            return None
        place = min(range(len(lacks)), key=lambda place: len(lacks[place]))
        piece = voice.item(view.state.catalog.ids[rng.choice(lacks[place])])
        message = rng.choice(phrases["ask"]).format(place=phrases["places"][place], piece=piece)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--language", choices=PHRASES, default="en")
    parser.add_argument("--shoppers", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    shop, database, rng = Shop(args.shop), Database(args.shop), random.Random(args.seed)
    voice = Voice(Engine(database, Live(database)).view(), args.language)
    outfits = hidden_outfits(shop, voice.view, rng)
    counts = [messages_needed(shop, voice, next(outfits), rng) for _ in range(args.shoppers)]
    there = [count for count in counts if count]
    print(f"there within {MOST_MESSAGES} messages: {len(there)} of {len(counts)}; mean messages: {np.mean(there):.1f}")


if __name__ == "__main__":
    main()
