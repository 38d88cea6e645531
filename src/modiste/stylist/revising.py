"""What a message changes in the stylist's memory."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from modiste.catalog import SLOTS
from modiste.engine.filtering import allowed_by
from modiste.engine.view import View
from modiste.engine.wishes import with_brief
from modiste.language import Brief, Wish, match_brief, parse_request
from modiste.language.evidence import CONCRETE, Evidence
from modiste.language.lexicon import slot_word
from modiste.language.text import terms_of
from modiste.requests import OutfitRequest
from modiste.stylist.dressing import numbers_of
from modiste.stylist.memory import Memory

_FEWEST_HOLDERS = 3  # a rarer word is more likely a product's name than what the shopper meant
_LAYER = Wish("outerwear", "garment", slot="outer")
# Each "warmer" or "cooler" takes the first step that is not yet taken, and lifts the wishes that are in its way.
_STEPS = {
    "warmer": (("warm", ("hot", "airy", "thin")), ("cold", ("summer", "spring", "mid-season"))),
    "cooler": (("airy", ("cold", "snow", "warm", "thick", "outerwear")), ("hot", ("winter", "autumn", "mid-season"))),
}


def with_words(view: View, brief: Brief, text: str) -> Brief:
    """`brief` with what `text` adds, less the words that mean nothing in this shop."""
    if not text.strip(" ,.!?"):
        return brief
    said = replace(parse_request(text, view.lexicon, earlier=brief), language=brief.language)
    index = view.model.index

    def matters(wish: Wish) -> bool:
        return wish.kind != "word" or index.has_learnt(wish) or _is_common(view, wish)

    # A top and a dress are alternatives only within one message. Every outfit has shoes, unless they are refused.
    new = {wish.slot for wish in said.garments if wish not in brief.wishes}
    ousted = {"top"} - new if "one-piece" in new else {"one-piece"} if "top" in new else set()
    wishes = tuple(wish for wish in said.wishes if wish.slot not in ousted and wish.name != "shoes")
    words, refusals = (tuple(filter(matters, some)) for some in (said.words, said.refusals))
    return replace(said, wishes=wishes, words=words, refusals=refusals)


def _is_common(view: View, word: Wish) -> bool:
    evidence = Evidence(view.model.index, Brief(words=(word,)), view.lexicon)
    whole = evidence.known(word) and all(term in view.model.index.term_columns for term in terms_of(word.name))
    return bool(whole and evidence.classes.sizes[evidence.holds(word)].sum() >= _FEWEST_HOLDERS)


def without_named(brief: Brief, names: Iterable[str]) -> Brief:
    gone = set(names)

    def others(wishes: tuple[Wish, ...]) -> tuple[Wish, ...]:
        return tuple(wish for wish in wishes if wish.name not in gone and wish.garment not in gone)

    return replace(brief, wishes=others(brief.wishes), words=others(brief.words))


def with_layer(brief: Brief) -> Brief:
    spoken_of = any(wish.slot == "outer" for wish in brief.garments) or _LAYER in brief.refusals
    return brief if spoken_of else replace(brief, wishes=(*brief.wishes, _LAYER))


def a_step(view: View, brief: Brief, direction: str) -> Brief:
    wished, steps = {wish.name for wish in brief.wishes}, _STEPS[direction]
    name, lifted = next((step for step in steps if step[0] not in wished), steps[-1])
    brief = with_words(view, without_named(brief, (*steps[0][1], *lifted)), name)
    return with_layer(brief) if direction == "warmer" else brief


def in_another_colour(view: View, brief: Brief, item: int) -> Brief:
    colour, slot = str(view.model.traits.colour[item]), SLOTS[view.model.traits.slot[item]]
    return with_words(view, brief, f"no {colour} {slot_word(slot)}") if colour else brief


def still_fitting(view: View, memory: Memory, ids: list[str], said: Brief) -> list[str]:
    """Those of these pieces that are on sale and in size, and that neither a refusal nor the new words rule out."""
    items = numbers_of(view, ids)
    if not len(items):
        return []
    sized = allowed_by(view, with_brief(OutfitRequest.of(), memory.brief, budget_as="budget").filters()).items[items]
    asked = replace(said, refusals=memory.brief.refusals)
    fitting = sized & match_brief(view.model.index.take(items), asked, view.lexicon).obeys
    slots, named = view.model.traits.slot[items], {wish.slot for wish in said.garments}
    if "one-piece" in named and not named & {"top", "bottom"}:
        fitting &= slots != SLOTS.index("top")
    if "top" in named and "one-piece" not in named:
        fitting &= slots != SLOTS.index("one-piece")
    names = (view.state.catalog.ids[item] for item in items[np.flatnonzero(fitting)])
    return [name for name in names if name not in memory.refused]


def is_about_pieces(said: Brief) -> bool:
    """Whether the rest of a chosen outfit may stay, as after "black shoes" but not after "more formal"."""
    return all(wish.slot and wish.kind in (*CONCRETE, "mood") for wish in said.wishes) and not said.audience


def replaced(view: View, brief: Brief, said: Brief, item: int) -> Brief:
    """In "swap the skirt for trousers", the skirt is no wish."""
    concepts, slot = view.lexicon.concepts, SLOTS[view.model.traits.slot[item]]
    rivals = ("bottom", "one-piece") if slot in ("bottom", "one-piece") else (slot,)
    named = [wish.name for wish in said.garments if wish.slot in rivals]
    own = concepts[garment].lineage if (garment := str(view.model.traits.garment[item])) in concepts else ()
    return without_named(brief, named[:1]) if len(named) > 1 and named[0] in own else brief
