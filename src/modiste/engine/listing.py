"""From scores and what is allowed to a list of picks."""

from collections.abc import Callable, Mapping

import numpy as np

from modiste.answers import Answer, Pick
from modiste.content import Floats, Mask
from modiste.engine.filtering import Allowed
from modiste.engine.view import View
from modiste.nearest import Focus
from modiste.ranking import VARIED_POOL, Display, arrange
from modiste.recommend.likeness import likeness_among
from modiste.requests import ListRequest


def display_for(
    view: View, request: ListRequest, *, pins: Mapping[int, int] | None = None, new: Mask | None = None
) -> Display:
    """`among` keeps the order of the scores, but for pins."""
    if request.among is not None:
        return Display(pins=pins or {})
    return Display(
        styles=view.state.catalog.styles,
        likeness=lambda items: likeness_among(view.model.content.take(items)),
        diversity=view.settings.diversity if request.diversity is None else request.diversity,
        new=new,
        new_share=view.settings.new_share,
        pins=pins or {},
    )


def focus_for(view: View, request: ListRequest, allowed: Allowed, *, new: Mask | None = None) -> Focus:
    """All that `listed` may show, with room for the colours of a style that wait their turn."""
    rules, varied = view.state.rules, request.diversity or view.settings.diversity
    masks = (allowed.items,) if new is None or not view.settings.new_share else (allowed.items, allowed.items & new)
    depth = 3 * max(request.k, VARIED_POOL if varied else 0) if request.among is None else len(request.among)
    return Focus(masks, depth, np.array([*rules.pins, *rules.boosts], np.int32))


def listed(
    view: View,
    request: ListRequest,
    scores: Floats,
    allowed: Allowed,
    display: Display,
    reason: Callable[[int], str],
    note: str | None = None,
) -> Answer[Pick]:
    items = arrange(scores, allowed.items, request.k, display)
    notes = (note, allowed.shortfall(len(items), request.k))
    return Answer(
        view.picks(items, scores[items].tolist(), reason, allowed.prices), " ".join(filter(None, notes)) or None
    )
