"""One message, and the answer to it."""

import re
from dataclasses import replace

import numpy as np

from modiste.answers import Outfit
from modiste.engine.view import View
from modiste.errors import NotReadyError
from modiste.images import Photo
from modiste.language import Brief
from modiste.language.phrasebook import Language
from modiste.language.text import HANGUL
from modiste.recommend.base import Query
from modiste.styling.wardrobe import MAIN_SLOTS
from modiste.stylist import revising
from modiste.stylist.asides import about
from modiste.stylist.chips import Chip, chips_of, wish_key, without
from modiste.stylist.dressing import Dressing, dress, glimpse_of, numbers_of
from modiste.stylist.hearing import FACTS, SERVICES, Heard, hear
from modiste.stylist.impasse import way_out
from modiste.stylist.language_model import further_wishes, reworded
from modiste.stylist.memory import Memory
from modiste.stylist.questions import Question, has_prices, next_question
from modiste.stylist.voice import Voice
from modiste.turns import REFUSED, TAKEN

_NOTICES = ("restart", "help", "no such outfit", "no such piece")
_ASIDES = {*_NOTICES, *SERVICES, *FACTS, "thanks", "hello"}  # cues that ask for no outfit
_SAVINGS = (0.8, 0.999)  # "cheaper" tries a fifth less, and then anything less
_REPEATED = ("audience", "occasion", "season", "shape", "colour", "change")
_MOST_PASSED = 300


class Exchange:
    """Revises a copy of the memory. What it has to tell is then in `sentences`, `outfits` and `question`."""

    def __init__(self, view: View, query: Query, memory: Memory, text: str) -> None:
        self.view, self.query, self.memory = view, query, memory.model_copy(deep=True)
        self.memory.brief = replace(memory.brief, language=_language(text, memory.brief))
        self.voice = Voice(view, self.memory.brief.language)
        self.sentences: list[str] = []
        self.outfits: list[Outfit] = []
        self.question: Question | None = None
        self.verdicts: list[tuple[str, list[str]]] = []  # what was taken and refused
        if (memory.question == "budget" or memory.brief.budget) and re.fullmatch(r"\s*\d[\d,.]+\s?(k|만|천)?\s*", text):
            text = f"budget {text}"
        self.heard: Heard = hear(view, text, [numbers_of(view, outfit).tolist() for outfit in memory.shown])
        if view.settings.llm_url and re.search(r"\w", self.heard.rest):
            self.heard.rest += further_wishes(view, text, revising.with_words(view, memory.brief, self.heard.rest))
        self.said = revising.with_words(view, Brief(), self.heard.rest)
        self._known_chips: set[Chip] = set()
        self._text = text

    def answer(self, photo: Photo | None, drop: list[str]) -> None:
        cues = self.heard.cues
        if "restart" in cues:
            self.memory = Memory(messages=self.memory.messages, brief=Brief(language=self.voice.language))
            self.heard = Heard(cues=cues, rest=self.heard.rest)
        self.memory.kept, self.memory.held = self._on_sale(self.memory.kept), self._on_sale(self.memory.held)
        before, outdated = self.memory.model_copy(deep=True), bool(self.sentences)
        self._known_chips = set(chips_of(self.view, before))
        self._answer_asides()
        outdated |= self.said.budget is not None  # in a shop with no prices, that revises nothing
        self._revise_brief(photo, drop)
        revised = self.memory != before or self.said != Brief()
        steered = self.heard.pieces or self.heard.declined or self.heard.outfit is not None or cues - _ASIDES
        if revised or steered:
            self._act(before, revised)
        elif outdated:
            self._show(self._dressed(), self._opening())
        elif not cues and self._text.strip() and photo is None and not self.sentences:
            self._tell("puzzled")
            self._show(dress(self.view, self.query, self.memory), "same" if before.shown else self._opening())
        elif not self.sentences:
            self._tell("thanks" if "thanks" in cues else "hello")
        if not (revised or steered or outdated or "thanks" in cues):
            self.question = self.question or self._pending(before)
        if self.question is None and not (cues == {"thanks"} and not revised):
            self.question = next_question(self.voice, self.query, self.memory, self.outfits)
        self._remember_question()

    def _tell(self, name: str, *values: object) -> None:
        self.sentences.append(self.voice.say(name, *values))

    def _answer_asides(self) -> None:
        cues = self.heard.cues
        self.sentences += [self.voice.service(topic) for topic in SERVICES if topic in cues]
        self.sentences += [self.voice.say(name) for name in _NOTICES if name in cues]
        for topic in (topic for topic in FACTS if topic in cues and self.memory.shown):
            self.sentences.append(about(topic, self.voice, self.query, self.memory, self.heard.asked_about))

    def _revise_brief(self, photo: Photo | None, drop: list[str]) -> None:
        view, heard, cues = self.view, self.heard, self.heard.cues
        agreed = self.memory.question if "yes" in cues else None
        drop = [*drop, *(["budget"] if "dearer" in cues else []), *([str(self.memory.proposal)] * (agreed == "drop"))]
        self.memory = memory = without(self.memory, drop)
        forgotten = revising.with_words(view, Brief(), heard.forgotten)
        names = [wish.name for wish in (*forgotten.wishes, *forgotten.words)]
        names += [wish.name for wish in memory.brief.colours if "any colour" in cues]
        brief = revising.with_words(view, revising.without_named(memory.brief, names), heard.rest)
        if agreed == "layer":
            brief = revising.with_layer(brief)
        elif cues == {"no"} and memory.question == "layer" and self.said == Brief():
            brief = revising.with_words(view, brief, "no outerwear")
        elif agreed == "raise" and self.said.budget is None:
            brief = replace(brief, budget=float(memory.proposal or 0))
        for direction in cues & {"warmer", "cooler"}:
            brief = revising.a_step(view, brief, direction)
        if brief.budget is not None and not has_prices(view):
            self._tell("no prices")
            brief, self.said = replace(brief, budget=None), replace(self.said, budget=None)
        memory.brief = brief
        # "A skirt is fine" asks for one only if it lifts no refusal.
        self.said = replace(self.said, wishes=tuple(wish for wish in self.said.wishes if wish in brief.wishes))
        if photo is not None:
            try:
                memory.photo = glimpse_of(view, photo)
            except NotReadyError:
                self._tell("no photos")

    def _act(self, before: Memory, revised: bool) -> None:
        memory, heard, cues = self.memory, self.heard, self.heard.cues
        asked = before.question
        taking = "take" in cues or ("yes" in cues and asked == "take" and not revised)
        if heard.outfit is None and len(memory.shown) == 1 and (taking or "this" in cues):
            heard.outfit = 0
        if heard.outfit is None and not revised and memory.shown:
            if taking or "this" in cues or (cues == {"yes"} and asked == "which"):
                self.outfits, self.question = dress(self.view, self.query, memory).outfits, Question("which")
                return
            if cues == {"yes"} and (again := self._pending(before)):
                self.outfits, self.question = dress(self.view, self.query, memory).outfits, again
                return
            if cues == {"no"} and asked in ("take", "raise", "drop"):
                self.question = Question("change" if asked == "take" else "anew")
                return
        opening = self._revise_pieces(before, revised)
        if "cheaper" in cues or memory.undercut:
            dressing, opening = self._cheaper(before)
        else:
            dressing = self._dressed()
        settled = [outfit.item_ids for outfit in dressing.outfits] == [memory.held]
        if settled and heard.outfit is not None and not heard.pieces:
            opening = "taken" if taking else "chosen"
            self.verdicts.append((TAKEN, memory.held))
            self.question = Question("anew") if taking else None
        elif opening == "swapped" and settled and memory.held in before.shown:
            opening = "same"
        elif opening == "others" and all(o.item_ids in before.shown for o in dressing.outfits):
            opening = "no more"
        self._show(dressing, opening)

    def _revise_pieces(self, before: Memory, revised: bool) -> str:
        """Settles which pieces stay and which go. Returns the name of the reply that says so."""
        view, memory, heard, cues = self.view, self.memory, self.heard, self.heard.cues
        ids, shown = view.state.catalog.ids, memory.shown
        place = 0 if heard.outfit is None and shown and (memory.chosen or "recolour" in cues) else heard.outfit
        outfit = [] if place is None else shown[place]
        if "recolour" in cues and outfit:
            heard.pieces.setdefault(int(numbers_of(view, self._main(outfit) or outfit)[0]), "recolour")
        for item in heard.said("recolour"):
            memory.brief = revising.in_another_colour(view, memory.brief, item)
        for item in heard.said("change"):
            memory.brief = revising.replaced(view, memory.brief, self.said, item)
        keeping = [ids[item] for item in heard.said("keep")]
        leaving = [ids[item] for item in heard.said("change", "dislike", "recolour", "cheaper")]
        refusing = [ids[item] for item in heard.said("change", "dislike")]
        declined = range(len(shown)) if "none" in cues and heard.outfit is None else heard.declined
        spared = {
            *memory.kept,
            *keeping,
            *(item for at, items in enumerate(shown) if at not in declined for item in items),
        }
        refusing += [item for at in declined for item in self._main(shown[at]) if item not in spared]
        self.verdicts += [(tag, items) for tag, items in ((REFUSED, refusing), (TAKEN, keeping)) if items]
        memory.refused = list(dict.fromkeys([*memory.refused, *refusing]))
        self._keep(keeping, leaving)

        more = bool(declined or "more" in cues or ("change" in cues and not revised))
        more |= cues == {"no"} and before.question in ("which", None) and not revised
        if more or cues & {"warmer", "cooler"}:
            memory.passed = [*memory.passed, *(item for items in shown for item in items)][-_MOST_PASSED:]
        elif revised:
            memory.passed = []
        if declined and memory.chosen and len(shown) > len(declined) and not revised:
            return "others"  # variations on the same outfit
        if not (revised or more or heard.pieces or heard.outfit is not None or "cheaper" in cues):
            return "same" if shown else self._opening()

        afresh = more or cues & {"warmer", "cooler", "cheaper"} or memory.photo != before.photo
        afresh = afresh or (keeping and not leaving) or not revising.is_about_pieces(self.said)
        afresh = afresh or (revised and self.said == Brief())  # a chip was dropped
        staying = [] if afresh else [item for item in outfit if item not in leaving]
        memory.held = revising.still_fitting(view, memory, self._on_sale(staying), self.said)
        memory.leaving, memory.undercut = leaving, [ids[item] for item in heard.said("cheaper")]
        memory.chosen = bool(memory.held)
        return "swapped" if memory.held else "others" if more and shown else self._opening()

    def _keep(self, keeping: list[str], leaving: list[str]) -> None:
        """A piece that is kept now takes the place of one that was kept before."""
        view, memory = self.view, self.memory
        earlier = numbers_of(view, [item for item in memory.kept if item not in leaving])
        crowded = view.model.wardrobe.crowding(numbers_of(view, keeping), earlier).any(axis=0)
        kept = [*(view.state.catalog.ids[item] for item in earlier[~crowded]), *keeping]
        memory.kept = revising.still_fitting(view, memory, self._on_sale(kept), self.said)

    def _on_sale(self, ids: list[str]) -> list[str]:
        """And tells of the others."""
        numbers = self.view.state.catalog.numbers
        on_sale = [item for item in ids if item in numbers and self.view.available[numbers[item]]]
        gone = (self.voice.say("gone", self.voice.item(item)) for item in ids if item not in on_sale)
        self.sentences = list(dict.fromkeys((*self.sentences, *gone)))
        return on_sale

    def _main(self, outfit: list[str]) -> list[str]:
        numbers, slots = self.view.state.catalog.numbers, self.view.model.traits.slot
        return [item for item in outfit if item in numbers and slots[numbers[item]] in MAIN_SLOTS]

    def _dressed(self) -> Dressing:
        """The rest of a chosen outfit gives way if what was asked for cannot be had with it."""
        dressing = dress(self.view, self.query, self.memory)
        if self.memory.held and (not dressing.outfits or (dressing.unmet and self.said != Brief())):
            freed = self.memory.model_copy(update={"held": [], "chosen": False})
            other = dress(self.view, self.query, freed)
            if not dressing.outfits or (other.outfits and len(other.unmet) < len(dressing.unmet)):
                self.memory, dressing = freed, other
        return dressing

    def _cheaper(self, before: Memory) -> tuple[Dressing, str]:
        view, memory = self.view, self.memory
        if not has_prices(view):
            self._tell("no prices")
            tries = []
        elif memory.undercut or self.said.budget is not None:
            tries = [memory]
        else:
            shown = before.shown or [outfit.item_ids for outfit in self._dressed().outfits]
            shown = shown if self.heard.outfit is None else [shown[self.heard.outfit]]
            least = min((np.nansum(view.state.stock.prices[numbers_of(view, ids)]) for ids in shown), default=0)
            budgets = [float(np.floor(least * share)) for share in _SAVINGS]
            tries = [memory.model_copy(update={"brief": replace(memory.brief, budget=limit)}) for limit in budgets]
        usual = memory.model_copy(update={"undercut": [], "leaving": [], "held": before.held, "chosen": before.chosen})
        usual.held = revising.still_fitting(view, usual, usual.held, self.said)
        for attempt in tries:
            dressing = dress(view, self.query, attempt)
            if dressing.outfits and (not dressing.unmet or dressing.unmet == dress(view, self.query, usual).unmet):
                self.memory = attempt
                return dressing, "cheaper" if before.shown else self._opening()
        if tries:
            self._tell("no cheaper")
        self.memory = usual
        return self._dressed(), "same" if before.shown else self._opening()

    def _opening(self) -> str:
        if self._news():
            return "found"
        return "revised" if self.memory.shown else "personal" if len(self.query.trail.items) else "ideas"

    def _news(self) -> str:
        chips = (chip for chip in chips_of(self.view, self.memory) if chip.key != "refused")
        return ", ".join(chip.label for chip in chips if chip not in self._known_chips)

    def _show(self, dressing: Dressing, opening: str) -> None:
        if not dressing.outfits:
            sentence, self.question = way_out(self.voice, self.query, self.memory)
            self.sentences.append(sentence)
            return
        self.outfits, self.memory.shown = dressing.outfits, [outfit.item_ids for outfit in dressing.outfits]
        chips = chips_of(self.view, self.memory)
        lacking = [chip.label for chip in chips if chip.key in map(wish_key, dressing.unmet)]
        if lacking and opening not in ("chosen", "taken"):
            self._tell("nearest", ", ".join(lacking))
        else:
            opening = self._opening() if opening == "swapped" and not self.memory.held else opening
            self._tell(opening, self._news())
            if self.view.settings.llm_url and opening == "found" and len(self.sentences) == 1 and self._text.strip():
                self.sentences = [reworded(self.view, self._text, self.sentences[0], self.voice.language)]

    def _pending(self, before: Memory) -> Question | None:
        """The question that the message did not answer, if it can be put again as it was."""
        return Question(before.question) if before.question in _REPEATED else None

    def _remember_question(self) -> None:
        memory, question = self.memory, self.question
        memory.messages += 1
        memory.question, memory.proposal = (question.topic, question.proposal) if question else (None, None)
        if question and question.topic not in (*memory.asked, "which", "take", "change", "raise", "drop", "anew"):
            memory.asked.append(question.topic)


def _language(text: str, brief: Brief) -> Language:
    """A size, a number or an "ok" does not change the language."""
    return "ko" if HANGUL.search(text) else "en" if len(re.findall("[a-zA-Z]", text)) > 3 else brief.language
