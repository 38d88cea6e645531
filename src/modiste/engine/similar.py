"""What looks like this?"""

import numpy as np

from modiste.answers import Answer, Pick
from modiste.content import Floats
from modiste.engine.filtering import Allowed, allowed_by
from modiste.engine.listing import display_for, focus_for, listed
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.engine.wishes import with_brief
from modiste.events import NO_TRAIL
from modiste.images import open_photo
from modiste.language import Brief, match_brief, parse_request
from modiste.recommend.base import Query
from modiste.requests import SimilarRequest

SAME_KIND = 0.1  # added for the same slot, and again for the same audience


def similar(view: View, request: SimilarRequest) -> Answer[Pick]:
    model, traits = view.model, view.model.traits
    brief = parse_request(request.text, view.lexicon) if request.text else Brief()
    request = with_brief(request, brief, budget_as="max_price")
    allowed, scores, note = allowed_by(view, request), np.zeros(len(model.content), np.float32), None
    reasons = []
    if request.text:
        scores, allowed = _by_words(view, brief, allowed, alone=request.item is None and request.photo is None)
    if request.item is not None:
        given = view.state.stock.numbers([request.item])
        allowed = allowed.narrowed("being the item itself", view.state.catalog.unlike(given))
        focus = focus_for(view, request, allowed)
        if (its := model.content.take(given)).words.nnz or its.photos.any() or its.colours.any():
            same = (traits.slot == traits.slot[given]).astype(np.float32) + (traits.audience == traits.audience[given])
            scores = model.likeness_to(its, focus, scores + SAME_KIND * same)
        else:
            scores = scores + taste(view, Query(NO_TRAIL.then_viewed(given, model.sales.last_day)), focus)
            note = "This item has no words or photo, so these are what its shoppers also chose."
        reasons.append(f"{'chosen by shoppers of' if note else 'similar to'} {view.name(int(given[0]))}")
    if request.photo is not None:
        [seen] = view.photo_contents([open_photo(request.photo)])
        scores = model.likeness_to(seen, focus_for(view, request, allowed), scores)
        reasons.append("looks like the photo")
    if request.text:
        reasons.append("answers to the words")
    return listed(view, request, scores, allowed, display_for(view, request), lambda _: ", ".join(reasons), note)


def _by_words(view: View, brief: Brief, allowed: Allowed, *, alone: bool) -> tuple[Floats, Allowed]:
    """Words that stand alone must each find something, but beside an item or a photo they only steer."""
    words = match_brief(view.model.index, brief, view.lexicon)
    answers = ~words.ruled_out
    if words.slots:
        answers &= view.model.wardrobe.in_slots(*words.slots)
    narrows = words.ruled_out.any() or brief.refusals or brief.budget is not None or brief.sizes
    if alone and (words.fit.max() > 0 or not narrows):
        answers &= words.fit > 0
    return words.fit + words.obeys, allowed.narrowed("the wording", answers)
