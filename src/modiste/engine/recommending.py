"""What will this shopper want next?"""

from functools import partial

import numpy as np

from modiste.answers import Answer, Pick
from modiste.content import Floats, Mask
from modiste.engine.filtering import Allowed, allowed_by
from modiste.engine.listing import display_for, focus_for, listed
from modiste.engine.reasons import recommendation_reason
from modiste.engine.view import View
from modiste.nearest import Focus
from modiste.ranking import Display
from modiste.recommend.base import Query
from modiste.requests import ListRequest, RecommendRequest

RECENT_ITEMS = 10  # of a trail, in a shop that has no events to learn from


def recommend(view: View, query: Query, request: RecommendRequest) -> Answer[Pick]:
    if request.seen:
        day = np.fmax.reduce(query.trail.days, initial=view.model.sales.last_day)
        query = query._replace(trail=query.trail.then_viewed(view.state.stock.numbers(request.seen), day))
    scores, allowed = scored(view, query, request, allowed_by(view, request))
    reason = partial(recommendation_reason, view, query.trail)
    return listed(
        view,
        request,
        scores,
        allowed,
        recommendation_display(view, request),
        reason,
        _fallback_note(view, query, request),
    )


def taste(view: View, query: Query, focus: Focus | None = None, eligible: Mask | None = None) -> Floats:
    """How much the shopper will want each item, on the scale of log odds, with the merchandiser's boosts.

    Do not write to the result. In a large catalog, what is out of `focus` gets a rough score, below those in it.
    """
    model, trail = view.model, query.trail
    eligible = view.available if eligible is None else eligible
    if not len(trail.items):
        scores = model.sales.trending.scores(query, eligible)
    elif not model.sales.met.any():
        scores = np.zeros(len(model.content), np.float32)
        for item, weight in zip(trail.items[-RECENT_ITEMS:], trail.weights[-RECENT_ITEMS:], strict=True):
            scores += weight * model.likeness_to(model.content.take(item[None]), focus)
    else:
        scores = model.recommender.scores(query, eligible, focus)
    return view.boosted(scores)


def scored(view: View, query: Query, request: ListRequest, allowed: Allowed) -> tuple[Floats, Allowed]:
    unmet = view.state.catalog.unlike(query.trail.items)
    if request.among is None:
        allowed = allowed.narrowed("the shopper's own history", unmet)
    focus = focus_for(view, request, allowed, new=view.newcomers)
    return taste(view, query, focus, view.available & unmet), allowed


def recommendation_display(view: View, request: ListRequest) -> Display:
    return display_for(view, request, pins=view.state.rules.pins, new=view.newcomers)


def _fallback_note(view: View, query: Query, request: RecommendRequest) -> str | None:
    if len(query.trail.items):
        return None
    cause = "No shopper or views were given" if request.user is None else "This shopper has no history"
    if not view.model.sales.met.any():
        return f"{cause} and the model has learnt from no events, so these are in no useful order."
    return f"{cause}, so this is what is {'popular' if np.isnan(view.model.sales.last_day) else 'trending'}."
