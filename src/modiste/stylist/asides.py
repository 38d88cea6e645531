"""Answers to questions about the outfits on show."""

import numpy as np

from modiste.engine.totals import budget_prices
from modiste.recommend.base import Query
from modiste.stylist.dressing import commission_for, numbers_of
from modiste.stylist.memory import Memory
from modiste.stylist.voice import Voice


def about(topic: str, voice: Voice, query: Query, memory: Memory, place: int | None) -> str:
    """`topic` is price, sizes or why. `place` is the outfit that was named, if one was."""
    view, stock = voice.view, voice.view.state.stock
    outfits = [numbers_of(view, ids) for ids in (memory.shown if place is None else [memory.shown[place]])]
    if topic == "price":
        in_one_currency = budget_prices(view, stock.prices)
        prices = [float(in_one_currency[items].sum()) for items in outfits]
        known = np.isfinite(prices).all()
        return voice.say("prices", " / ".join(map(voice.money, prices))) if known else voice.say("no prices")
    if topic == "sizes":
        pieces = (stock.item(number) for number in outfits[0].tolist())
        listed = [f"{voice.item(piece.item_id)} {'/'.join(piece.sizes)}" for piece in pieces if piece.sizes]
        return voice.say("sizes", "; ".join(listed)) if listed else voice.say("no sizes")
    return voice.say("why", commission_for(view, query, memory).outfit(outfits[0].tolist()).reason)
