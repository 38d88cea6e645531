"""The one question that is most worth asking next."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from modiste.answers import Outfit
from modiste.catalog import AUDIENCES, SLOTS
from modiste.engine.view import View
from modiste.language import ALL_SEASONS, Brief, parse_request
from modiste.recommend.base import Query
from modiste.stylist.hearing import hear
from modiste.stylist.memory import Memory
from modiste.stylist.voice import Voice

_MOST_QUESTIONS = 4  # about the brief; after that, the outfits speak for themselves
_A_DEPARTMENT = 0.03  # the share of a shop that an audience needs to be asked about


@dataclass(frozen=True)
class Question:
    topic: str
    proposal: float | str | None = None  # what "yes" agrees to
    subject: str = ""  # the same in words

    def worded(self, voice: Voice, memory: Memory) -> tuple[str, list[str]]:
        """The question, and those of its suggested answers that can lead somewhere."""
        text, *answers = voice.say(f"ask {self.topic}", self.subject).split("|")
        return text, [answer for answer in answers if _leads_somewhere(voice.view, memory, answer)]


def next_question(voice: Voice, query: Query, memory: Memory, outfits: list[Outfit]) -> Question:
    if not memory.chosen and len(memory.asked) < _MOST_QUESTIONS:
        for question in _open_questions(voice, query, memory, outfits):
            if question.topic not in memory.asked:
                return question
    return Question("take" if len(memory.shown) == 1 else "which" if memory.shown else "occasion")


def has_prices(view: View) -> bool:
    return bool((np.isfinite(view.state.stock.prices) & view.available).any())


def _open_questions(voice: Voice, query: Query, memory: Memory, outfits: list[Outfit]) -> Iterator[Question]:
    view, brief = voice.view, memory.brief
    said = [view.lexicon.concepts[wish.name] for wish in brief.wishes if wish.name in view.lexicon.concepts]
    told = brief.audience or len(query.trail.items) or memory.photo or memory.kept or any(c.audience for c in said)
    if not told and sum(_has_department(view, name) for name in ("women", "men", "children")) > 1:
        yield Question("audience")
    if not brief.occasion and not brief.mood:
        yield Question("occasion")
    if all(concept.seasons == ALL_SEASONS for concept in said) and not brief.weather:
        yield Question("season")
    if not outfits:
        return
    slots = {wish.slot for wish in (*brief.garments, *brief.refusals)}
    summery = any(wish.name in ("summer", "hot", "beach", "swimming", "sleeping", "lounging") for wish in brief.wishes)
    bare = all(pick.slot != "outer" for pick in outfits[0].items)
    if bare and not summery and "outer" not in slots and view.settings_sold[SLOTS.index("outer")]:
        yield Question("layer")
    if not slots & {"bottom", "one-piece"} and not memory.photo:
        yield Question("shape")
    if brief.budget is None and (prices := [outfit.price for outfit in outfits if outfit.price]):
        yield Question("budget", subject=voice.money(float(f"{min(prices) * 0.9:.2g}")))
    if not brief.colours and not memory.photo:
        yield Question("colour")


def _has_department(view: View, audience: str) -> bool:
    theirs = np.count_nonzero((view.model.traits.audience == AUDIENCES.index(audience)) & view.available)
    return bool(theirs and theirs >= _A_DEPARTMENT * np.count_nonzero(view.available))


def _leads_somewhere(view: View, memory: Memory, answer: str) -> bool:
    heard = hear(view, answer, [[]] * len(memory.shown))
    if "no such outfit" in heard.cues or ("cheaper" in heard.cues and not has_prices(view)):
        return False
    said = parse_request(heard.rest, view.lexicon) if heard.rest.strip() else Brief()
    if said.audience:
        return _has_department(view, said.audience)
    for garment in said.garments:
        audience = view.lexicon.concepts[garment.name].audience
        if audience and memory.brief.audience not in (None, audience, "children", "anyone"):
            return False
        if not view.settings_sold[SLOTS.index(garment.slot)] or garment in memory.brief.refusals:
            return False
    return True
