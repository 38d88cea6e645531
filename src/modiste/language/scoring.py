"""How well items and outfits answer a brief. One scoring serves search, outfit building and ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Floats, Mask
from modiste.language.brief import Brief, Wish
from modiste.language.evidence import CONCRETE, Evidence
from modiste.language.index import IS, RequestIndex
from modiste.language.lexicon import ALL_SEASONS, MAX_FORMALITY, USES, Concept, Lexicon, slot_word
from modiste.language.sentence import LOOKS
from modiste.language.traits import UNKNOWN

_SAME_SLOT = 0.8  # "black jacket" is mostly met by a black coat...
_OTHER_SLOT = 0.15  # ...and hardly by black shoes
_FORMALITY = 1.0  # the cost of being at the other end of the scale
_OFF_SEASON = 0.5
_REFUSED = 1.0
_LEARNT, _LEARNT_OF_A_CONCEPT = 2.0, 0.5  # the lexicon already says most of what a concept means
_COHERENCE = 1.5
_VAGUE = 1.0  # the weight of named garments and looks at which moods and coherence count half


@dataclass(frozen=True)
class Match:
    """A brief against every item of an index."""

    evidence: Evidence
    uses: tuple[int, ...]  # the positions in USES that the brief allows in an outfit
    slots: tuple[int, ...]  # the positions in SLOTS of the garments that it names
    # A row for each of the evidence's classes.
    classes_ruled_out: Mask
    _obeying: Mask
    _phrases: Floats  # by the brief's phrases, each of which one item of an outfit can meet
    _throughout: Floats  # what every item of an outfit should meet
    _met: dict[Wish, Mask]
    _coherence: float
    _moods: csr_array  # a row to an item

    @cached_property
    def fit(self) -> Floats:
        """Higher is better; 0 where the brief says nothing of the item, and each wish adds about 0.3 to 1."""
        return self.evidence.classes.spread(self._phrases.sum(axis=1) + self._throughout)

    @cached_property
    def ruled_out(self) -> Mask:
        """Refused, or for another audience, season or use."""
        return self.evidence.classes.spread(self.classes_ruled_out)

    @cached_property
    def obeys(self) -> Mask:
        """Is the garment, in the colour and so on, that the brief names for its slot, if it names any."""
        return self.evidence.classes.spread(self._obeying & ~self.classes_ruled_out)

    def met(self, items: Sequence[int]) -> tuple[Wish, ...]:
        """The wishes that one of these items meets outright, for a reason."""
        classes = self.evidence.classes.of_item[list(items)]
        return tuple(wish for wish, met in self._met.items() if met[classes].any())

    def score(self, outfits: Sequence[Sequence[int]]) -> Floats:
        """One float for each outfit, which does not depend on the others. An empty outfit scores 0."""
        sizes = np.array([len(outfit) for outfit in outfits], np.intp)
        items = np.fromiter(chain.from_iterable(outfits), np.intp)
        classes = self.evidence.classes.of_item[items]
        ends = np.concatenate([[0], np.cumsum(sizes)])
        members = csr_array((np.ones(len(items)), np.arange(len(items)), ends), shape=(len(sizes), len(items)))
        scores = members @ self._throughout[classes] / np.maximum(sizes, 1)
        scores[sizes > 0] += np.maximum.reduceat(self._phrases[classes], ends[:-1][sizes > 0]).sum(axis=1)
        # The mean cosine of an outfit's pairs, from the length of their sum.
        moods = self._moods[items].astype(np.float64)
        pairs = (members @ moods).power(2).sum(axis=1) - members @ moods.power(2).sum(axis=1)
        return (scores + self._coherence * pairs / np.maximum(sizes * (sizes - 1), 1)).astype(np.float32)


def score_outfits(index: RequestIndex, brief: Brief, outfits: Sequence[Sequence[int]], lexicon: Lexicon) -> Floats:
    """What `match_brief(...).score(outfits)` gives, reading only the outfits' own items."""
    items, numbers = np.unique(np.fromiter(chain.from_iterable(outfits), np.int32), return_inverse=True)
    renumbered = iter(numbers.tolist())
    return match_brief(index.take(items), brief, lexicon).score([[next(renumbered) for _ in o] for o in outfits])


def match_brief(catalog: RequestIndex, brief: Brief, lexicon: Lexicon) -> Match:
    evidence = Evidence(catalog, brief, lexicon)
    index, wishes = evidence.examples, evidence.known(*brief.wishes, *brief.words)
    named = sum(evidence.weight(wish) for wish in wishes if wish.kind in CONCRETE)
    vagueness = _VAGUE / (_VAGUE + named)  # the more a shopper spells out, the less is left to taste

    nothing = np.zeros(len(index), np.float32)
    phrases: dict[str, Floats] = {}
    throughout, met = nothing.copy(), {}
    for wish in wishes:
        gain = evidence.degree(wish) * evidence.weight(wish)
        if wish.kind not in (*CONCRETE, "word"):
            gain *= vagueness
        place = _place(wish, index, evidence, lexicon)
        met[wish] = evidence.holds(wish) & (place > _OTHER_SLOT)
        if phrase := wish.name if wish.kind == "garment" else wish.garment:
            phrases[phrase] = phrases.get(phrase, nothing) + gain * place
        else:
            throughout += gain

    for wish in filter(index.has_learnt, (*brief.wishes, *brief.words)):
        weight = _LEARNT if wish.kind == "word" else _LEARNT_OF_A_CONCEPT * vagueness
        throughout += weight * index.learnt(wish)
    for wish in filter(index.has_learnt, (wish for wish in brief.refusals if wish.kind == "word")):
        throughout -= _LEARNT * index.learnt(wish)

    setting = [lexicon.concepts[wish.name] for wish in wishes if wish.kind not in (*CONCRETE, "word")]
    if formalities := [concept.formality for concept in setting if concept.formality is not None]:
        throughout -= _FORMALITY * vagueness * np.abs(index.formality - np.mean(formalities)) / MAX_FORMALITY
    asked_for = np.any([nothing > 0, *(met[wish] for wish in wishes if _is_specific(wish))], axis=0)
    off_season = ((index.seasons & _seasons(setting)) == 0) & ~asked_for
    throughout -= _OFF_SEASON * off_season

    ruled_out = off_season | _for_others(index, brief)
    for refusal in evidence.known(*brief.refusals):
        refused = evidence.holds(refusal) & (_place(refusal, index, evidence, lexicon) == 1)
        throughout -= _REFUSED * refused
        # An unknown word may turn up anywhere in a description, so it bars only the items that it names.
        ruled_out |= refused & (refusal.kind != "word" or evidence.degree(refusal) >= IS)
    garments = [lexicon.concepts[wish.name] for wish in wishes if wish.kind == "garment"]
    allowed = {"everyday", *(concept.allows for concept in setting), *(garment.use for garment in garments)}
    uses = tuple(number for number, use in enumerate(USES) if use in allowed)
    if any(concept.kind == "occasion" for concept in setting):
        ruled_out |= ~np.isin(index.use, uses) & ~asked_for

    return Match(
        evidence,
        uses=uses,
        slots=tuple(sorted({SLOTS.index(garment.slot) for garment in garments})),
        classes_ruled_out=ruled_out,
        _obeying=_obeying(index, wishes, evidence),
        _phrases=np.stack([nothing, *phrases.values()], axis=1),
        _throughout=throughout,
        _met=met,
        _coherence=_COHERENCE * vagueness,
        _moods=catalog.moods,
    )


def _is_specific(wish: Wish) -> bool:
    return wish.kind == "garment" and wish.name != slot_word(wish.slot)


def _place(wish: Wish, index: RequestIndex, evidence: Evidence, lexicon: Lexicon) -> Floats:
    """How far each item is the thing that a wish was said of."""
    if wish.garment is None:
        return np.ones(len(index), np.float32)
    garment = lexicon.concepts[wish.garment]
    same_slot = np.isin(
        index.slot, [number for number, slot in enumerate(SLOTS) if slot in (garment.slot, garment.either)]
    )
    if garment.slot == "accessory":  # a belt is no kind of hat
        same_slot = evidence.strength(lexicon.family(garment)) > 0
    near = np.where(same_slot, _SAME_SLOT, _OTHER_SLOT)
    return np.where(evidence.strength(wish.garment) > 0, 1, near).astype(np.float32)


def _seasons(setting: list[Concept]) -> int:
    """Those that all agree on. Where they clash, as on a cold summer night, those that any allows."""
    seasons = ALL_SEASONS
    for concept in setting:
        seasons = seasons & concept.seasons or seasons | concept.seasons
    return seasons


def _for_others(index: RequestIndex, brief: Brief) -> NDArray[np.bool_]:
    if brief.audience in (None, "anyone"):
        return np.zeros(len(index), bool)
    return ~np.isin(index.audience, [AUDIENCES.index(brief.audience), AUDIENCES.index("anyone"), UNKNOWN])


def _obeying(index: RequestIndex, wishes: list[Wish], evidence: Evidence) -> Mask:
    """Wishes of one kind for one slot are alternatives: "a black or navy skirt or trousers"."""
    choices: dict[tuple[str | None, str], list[Wish]] = {}
    for wish in wishes:
        if wish.slot not in (None, "accessory") and (_is_specific(wish) or wish.kind in LOOKS):
            choices.setdefault((wish.slot, wish.kind), []).append(wish)
    obeys = np.ones(len(index), bool)
    for (slot, _), alternatives in choices.items():
        holds = np.any([evidence.holds(wish) for wish in evidence.narrowest(alternatives)], axis=0)
        obeys &= holds | (index.slot != SLOTS.index(slot))
    slots = {wish.slot for wish in wishes if wish.kind == "garment"}
    if ("one-piece" in slots) != ("bottom" in slots):
        obeys &= index.slot != SLOTS.index("bottom" if "one-piece" in slots else "one-piece")
    return obeys
