"""A message, split into what it says of the outfits on show and the rest, which is for the brief."""

import re
import unicodedata
from dataclasses import dataclass, field

from modiste.catalog import SLOTS
from modiste.engine.view import View
from modiste.language import Concept
from modiste.language.lexicon import slot_word
from modiste.language.phrasebook import Part, plain
from modiste.language.sentence import Token, read_sentence
from modiste.language.text import spell
from modiste.language.typos import mended
from modiste.requests import MAX_TEXT_LENGTH

_JOINT = re.compile(r"((?:[,.](?!\d)|[;!?~…]|\b(?:but(?= )|and|then)\b|그리고|근데|그런데|하지만)+)")
SERVICES = ("delivery", "returns")
FACTS = ("price", "sizes", "why")  # of the outfits on show

_MOST_HEARD = 2 * MAX_TEXT_LENGTH  # once normalised, which writes a few rare signs out as whole phrases
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}
_VERBS = ("keep", "change", "dislike", "recolour", "cheaper", "forget")
_LOOSELY_NAMED = ("outer", "top", "shoes", "bag")  # shoppers call a coat a jacket, but not a skirt trousers


@dataclass
class Heard:
    cues: set[str] = field(default_factory=set)  # those that were not said of a piece
    pieces: dict[int, str] = field(default_factory=dict)  # an item, and the verb that was said of it
    outfit: int | None = None  # the one on show that the message is about
    asked_about: int | None = None  # or that it only asks one of FACTS about
    declined: list[int] = field(default_factory=list)  # outfits on show
    forgotten: str = ""
    rest: str = ""

    def said(self, *verbs: str) -> list[int]:
        return [item for item, verb in self.pieces.items() if verb in verbs]


def hear(view: View, text: str, shown: list[list[int]]) -> Heard:
    ear = _Ear(view, shown)
    text = unicodedata.normalize("NFKC", text).replace("\n", ". ")[:_MOST_HEARD]
    stretches = _JOINT.split(mended(plain(text), view.lexicon))
    for place, stretch in enumerate(stretches):
        ear.heard.rest += f"{stretch} " if place % 2 else f"{ear.left_of(stretch.strip())} "
    if "no such outfit" in ear.heard.cues:
        ear.heard.cues -= {"take", "this"}
    return ear.heard


class _Ear:
    def __init__(self, view: View, shown: list[list[int]]) -> None:
        self._view, self._shown = view, shown
        self._last_verb: str | None = None
        self.heard = Heard()

    def left_of(self, clause: str) -> str:
        """Takes in a clause's cues, and returns its other words."""
        parts = self._view.lexicon.phrasebook.parts(clause)
        place = self._place(parts)
        verbs = {at: part for at, part in enumerate(parts) if part.cue in _VERBS}
        self.heard.cues |= {part.cue for part in parts if part.cue and part.cue not in (*_VERBS, *_PLACES)}
        if any(part.cue in SERVICES or (part.cue in FACTS and self._shown) for part in parts):
            self.heard.asked_about = place
            return ""  # "can I return the jacket?" asks for no jacket
        left = {at: part.text for at, part in enumerate(parts) if not part.cue}
        idle = dict(verbs)
        for at in list(left):
            owner = _owner(verbs, at)
            verb = verbs[owner].cue if owner is not None else None
            if verb == "forget":
                self.heard.forgotten += f"{left.pop(at)}. "
            elif self._shown and (verb or not verbs) and self._names_pieces(left[at], verb, place):
                idle.pop(owner, None)  # type: ignore[arg-type]
                if self._last_verb in ("keep", "dislike") and not re.search(r"\d", left[at]):
                    del left[at]
        for at, part in idle.items():
            if part.cue == "dislike" and place is not None:
                self.heard.declined.append(place)
                place = None
            elif part.cue == "dislike":
                left[at] = part.text  # a refusal of a kind of thing
            else:
                self.heard.cues.add(str(part.cue))
        if place is not None and len(idle) == len(verbs) and any(t.name == "<not that>" for t in self._read(clause)):
            self.heard.declined.append(place)
        elif place is not None and self.heard.outfit is None:
            self.heard.outfit = place
        return " ".join(left[at] for at in sorted(left))

    def _place(self, parts: list[Part]) -> int | None:
        for place in (_PLACES[part.cue] for part in parts if part.cue in _PLACES and self._shown):
            if place < len(self._shown):
                return place % len(self._shown)
            self.heard.cues.add("no such outfit")
        return None

    def _read(self, text: str) -> list[Token]:
        return read_sentence(spell([text])[0], self._view.lexicon)

    def _names_pieces(self, text: str, verb: str | None, place: int | None) -> bool:
        """Notes the pieces that `verb` is said of. With no verb, "…and the shoes" goes on from the clause before."""
        explicit, verb = verb is not None, verb or ("keep" if place is not None else self._last_verb)
        if verb is None:
            return False
        tokens = self._read(text)
        garments = [t.concept for t in tokens if t.concept and t.kind == "garment" and t.stance == "wanted"]
        colours = {token.name for token in tokens if token.kind == "colour"}
        bare = all(token.kind in ("garment", "grammar", "word") for token in tokens)
        if not garments or not (explicit or bare):
            return False
        found = [self._piece(garment, colours, verb, place, explicit) for garment in garments]
        for outfit, item in filter(None, found):
            self.heard.pieces.setdefault(item, verb)
            self.heard.outfit = outfit if self.heard.outfit is None else self.heard.outfit
        self._last_verb = verb
        if verb == "keep" and explicit and not any(found) and bare:
            self.heard.cues.add("no such piece")
            return True
        return all(found) if verb in ("keep", "dislike") else any(found)

    def _piece(
        self, garment: Concept, colours: set[str], verb: str, place: int | None, explicit: bool
    ) -> tuple[int, int] | None:
        """The outfit and the item that a garment's name most likely means."""
        traits, concepts = self._view.model.traits, self._view.lexicon.concepts

        def kinds(name: str) -> tuple[str, ...]:
            return concepts[name].lineage if name in concepts else ()

        replacing = verb in ("change", "cheaper", "recolour") and garment.slot != "accessory"
        loose = explicit and (replacing or garment.slot in _LOOSELY_NAMED)
        ranked = []
        for outfit, items in enumerate(self._shown):
            for item in items if place in (None, outfit) else ():
                slot = SLOTS[traits.slot[item]]
                exact = garment.name in (*kinds(traits.garment[item]), slot_word(slot))
                coloured = colours <= set(kinds(traits.colour[item]))
                if (exact or (loose and slot == garment.slot)) and (coloured or verb != "keep"):
                    elsewhere = self.heard.outfit not in (None, outfit)
                    ranked.append(
                        (elsewhere, not exact and not replacing, not coloured and not replacing, outfit, item)
                    )
        return min(ranked)[-2:] if ranked else None


def _owner(verbs: dict[int, Part], at: int) -> int | None:
    """The verb that points at the words in this place."""
    before = max((place for place in verbs if place < at), default=None)
    after = min((place for place in verbs if place > at), default=None)
    if before is not None and verbs[before].points > 0:
        return before
    return after if after is not None and verbs[after].points < 0 else None
