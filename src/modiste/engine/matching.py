"""What goes with these, and how good is this outfit?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiste.answers import Answer, Pick
from modiste.catalog import SLOTS
from modiste.content import Floats, Mask, Numbers
from modiste.engine.appeal import WORDS_WEIGHT
from modiste.engine.filtering import allowed_by
from modiste.engine.listing import display_for, focus_for, listed
from modiste.engine.outfit_reasons import pair_reason
from modiste.engine.outfits import given_items
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.events import NO_TRAIL
from modiste.language import Brief
from modiste.language import score_outfits as score_by_words
from modiste.model.style_space import StyleSpace
from modiste.nearest import Focus
from modiste.ranking import top
from modiste.recommend.base import Query
from modiste.requests import MatchRequest
from modiste.styling.wardrobe import NO_SLOT, for_activities

SCORED_IN_FULL = 500  # the longest `among`
_RERANKED = 50  # of each slot
_SLOT_TURN = 0.5  # what each item pays for those of its slot before it, so that a list is not all earrings
_BASELINE_DIVERSITY = 0.3
_BLOCKED = 100.0


def match(view: View, request: MatchRequest) -> Answer[Pick]:
    given, model, twins = given_items(view, request.items), view.model, view.state.catalog.twins
    allowed = allowed_by(view, request).narrowed("being a given item", view.state.catalog.unlike(given))
    if blocked := [other for item in given.tolist() for other in view.state.rules.blocked_pairs.get(item, ())]:
        allowed = allowed.narrowed("blocked pairs", ~model.wardrobe.marked(np.array(blocked)))
    display = display_for(view, request)
    if isinstance(model.compatibility, StyleSpace) and request.among is None:
        diversity = _BASELINE_DIVERSITY if request.diversity is None else request.diversity
        display = replace(display, likeness=lambda items: view.likeness(items, items), diversity=diversity)
    if (model.traits.slot[given] == NO_SLOT).all() and model.sales.met[given].any():
        scores = taste(
            view, Query(NO_TRAIL.then_viewed(given, model.sales.last_day)), focus_for(view, request, allowed)
        )
        note = "These have no slot in an outfit, so this is what their shoppers also chose."
        return listed(view, request, scores, allowed, display, lambda _: "chosen by the same shoppers", note)
    if request.among is not None and len(request.among) <= SCORED_IN_FULL:
        scores, items = np.zeros(len(twins), np.float32), np.flatnonzero(allowed.items).astype(np.int32)
        scores[items] = model.matcher.full_scores(given, items) if len(items) else 0
        scores = view.boosted(scores)
    else:
        wearable = _wearable_with(view, given, any_place=bool(request.slot))
        if request.among is None:
            allowed = allowed.narrowed("what can be worn with the given items", wearable)
        scores = _reranked(view, given, view.available & wearable, focus_for(view, request, allowed))

    def reason(item: int) -> str:
        return pair_reason(view, item, given) or f"can be worn with {view.name(int(given[0]))}"

    return listed(view, request, scores, allowed, display, reason)


def score_outfits(view: View, outfits: Sequence[Sequence[str]], brief: Brief | None = None) -> list[float]:
    """As `outfits` scores them, apart from taste. An outfit that holds a blocked pair comes last."""
    numbered, blocked = [given_items(view, names).tolist() for names in outfits], view.state.rules.blocked_pairs
    scores = np.array([view.model.outfit_score(items) for items in numbered])
    scores -= [_BLOCKED * any(set(items).intersection(blocked.get(item, ())) for item in items) for items in numbered]
    if brief is not None and numbered:
        scores += WORDS_WEIGHT * score_by_words(view.model.index, brief, numbered, view.lexicon)
    return scores.tolist()


def _wearable_with(view: View, given: Numbers, *, any_place: bool) -> Mask:
    wardrobe = view.model.wardrobe
    worn = given[wardrobe.slot[given] != NO_SLOT]
    if not len(worn):
        return np.ones(len(wardrobe), bool)
    # Given items that clash with each other still have things that go with one of them.
    settings = wardrobe.shared(worn) or np.bitwise_or.reduce(wardrobe.settings[worn])
    suiting = wardrobe.suiting(settings & for_activities("everyday") or settings)
    return suiting if any_place else suiting & ~wardrobe.crowded_by(worn)


def _reranked(view: View, given: Numbers, eligible: Mask, focus: Focus) -> Floats:
    """The best of each slot by the full score, above all others by the quick one."""
    matcher, boosts = view.model.matcher, view.boosted(np.zeros(len(eligible), np.float32))
    by_slot = [eligible & (view.model.wardrobe.slot == slot) for slot in range(len(SLOTS))]
    scores = matcher.scores(given, Focus((*by_slot, *focus.masks), max(focus.depth, _RERANKED), focus.items)) + boosts
    rails = [top(scores, rail, _RERANKED) for rail in by_slot]
    if not len(best := np.concatenate(rails)):
        return scores
    full = np.split(matcher.full_scores(given, best) + boosts[best], np.cumsum([len(rail) for rail in rails[:-1]]))
    in_turn = np.concatenate([part - _SLOT_TURN * np.log2(1 + np.argsort(-part).argsort()) for part in full])
    scores += in_turn.min() - scores.max() - 1
    scores[best] = in_turn
    return scores
