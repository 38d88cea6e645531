"""The pieces that a brief names, each with the nearest things to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from modiste.catalog import SLOTS
from modiste.content import Mask
from modiste.engine.view import View
from modiste.language import Brief, Match, Wish
from modiste.language.classes import SpreadWhenRead
from modiste.language.evidence import Evidence
from modiste.language.index import IS
from modiste.language.lexicon import slot_word
from modiste.language.sentence import LOOKS
from modiste.styling.wardrobe import BOTTOM, ONE_PIECE, OUTER, SHOES, TOP

_CLOTHES = (OUTER, TOP, BOTTOM, ONE_PIECE)


@dataclass(frozen=True)
class Wanted:
    """A piece that was asked for. `choices` go from the very thing to the nearest that is still worth showing."""

    name: str
    slot: int
    choices: Sequence[Mask]
    met: int = 1  # how many of the first choices count as having it


def garments_named(view: View, brief: Brief, match: Match) -> Iterator[Wanted]:
    """Garments named for one slot are alternatives, but a hat and a belt are both wanted."""
    evidence, slots, classes = match.evidence, match.evidence.examples.slot, match.evidence.classes
    places = _places(view, evidence.known(*brief.garments))
    named = {SLOTS.index(wishes[0].slot) for wishes in places}
    looks = [wish for wish in evidence.known(*brief.wishes) if wish.kind in LOOKS]
    loose = _placed(view, evidence, looks, named)
    for wishes in places:
        slot, narrowest = SLOTS.index(wishes[0].slot), evidence.narrowest(wishes)
        own = [wish for wish in looks if wish.garment in {named.name for named in wishes}]
        # "A white puffer over a knit cardigan" asks for no white cardigan.
        rivals = {wish.name for wish in narrowest}
        degrees = [
            _degrees(evidence, wish, [look for look in own if look.garment not in rivals - {wish.name}])
            for wish in narrowest
        ]
        *choices, coloured, garment = np.any(degrees, axis=0) & ~match.classes_ruled_out
        exact = choices[-1]
        if others := loose.get(slot):
            choices = [*(choice & _holding(evidence, others) for choice in choices), *choices]
        either = view.lexicon.concepts[narrowest[0].name].either
        if either and SLOTS.index(either) not in named and not exact[slots == slot].any():
            slot = SLOTS.index(either) if exact[slots == SLOTS.index(either)].any() else slot
        name = " ".join([*dict.fromkeys(wish.name for wish in own), " or ".join(wish.name for wish in narrowest)])
        yield Wanted(name, slot, SpreadWhenRead(classes, [*choices, coloured, garment]), len(choices))
    for slot, wishes in loose.items():
        exact = (slots == slot) & _holding(evidence, wishes)
        if slot not in named and (classes.spread(exact & ~match.classes_ruled_out) & view.available).any():
            name = " ".join([*(wish.name for wish in wishes), str(slot_word(SLOTS[slot]))])
            yield Wanted(name, slot, SpreadWhenRead(classes, [exact & _holding(evidence, wishes, IS), exact]), 2)


def _degrees(evidence: Evidence, wish: Wish, looks: list[Wish]) -> list[Mask]:
    """The items that are a garment with these looks, from the surest to those that are merely that garment.

    A mention is weaker than a name: a skirt's description may speak of shorts, and a blue dress may be called "Cherry".
    """
    garment = evidence.holds(wish)
    if wish.name == slot_word(wish.slot):
        garment = evidence.examples.slot == SLOTS.index(wish.slot)
    colours = [look for look in looks if look.kind == "colour"]
    exact = garment & _holding(evidence, looks)
    outright = exact & _holding(evidence, [wish, *colours], IS)
    return [outright & _holding(evidence, looks, IS), outright, exact, garment & _holding(evidence, colours), garment]


def _places(view: View, garments: list[Wish]) -> list[list[Wish]]:
    lexicon, by_place = view.lexicon, dict[str, list[Wish]]()
    for wish in garments:
        if wish.slot not in (None, "none"):
            family = lexicon.family(lexicon.concepts[wish.name])
            by_place.setdefault(family if wish.slot == "accessory" else str(wish.slot), []).append(wish)
    if sum(wishes[0].slot == "accessory" for wishes in by_place.values()) > 1:
        by_place.pop("accessory", None)  # the socks are the accessory
    return list(by_place.values())


def _holding(evidence: Evidence, wishes: Sequence[Wish], strength: float = 1e-6) -> Mask:
    """Wishes of one kind are alternatives."""
    kinds = ([wish for wish in wishes if wish.kind == kind] for kind in {wish.kind for wish in wishes})
    meets = [
        np.any([evidence.strength(w.name) >= strength for w in evidence.narrowest(some)], axis=0) for some in kinds
    ]
    return np.all(meets, axis=0)


def _placed(view: View, evidence: Evidence, looks: list[Wish], named: set[int]) -> dict[int, list[Wish]]:
    """The slots that should answer the looks which were said of no garment: "sleeveless", "something in red"."""
    upper = [slot for slot in (TOP, ONE_PIECE) if slot in named] or [TOP, *([] if BOTTOM in named else [ONE_PIECE])]
    rails, placed = view.model.wardrobe.rails, dict[int, list[Wish]]()
    for wish in (wish for wish in looks if not wish.garment and not view.lexicon.concepts[wish.name].broad):
        spoken_for = {SLOTS.index(other.slot) for other in looks if other.slot and other.kind == wish.kind}
        if wish.kind == "colour":
            slots = [slot for slot in _CLOTHES if slot in named - spoken_for] or upper
        else:
            holders = evidence.classes.sizes * evidence.holds(wish)
            shares = [holders[evidence.examples.slot == s].sum() / max(len(rails[s]), 1) for s in range(SHOES + 1)]
            home = int(np.argmax(shares))
            slots = upper if home in (TOP, ONE_PIECE) else [] if home == BOTTOM and upper == [ONE_PIECE] else [home]
        for slot in set(slots) - spoken_for:
            placed.setdefault(slot, []).append(wish)
    return placed
