"""Who an outfit is for, in which season, and for what."""

from collections.abc import Iterable, Iterator

import numpy as np

from modiste.catalog import Audience
from modiste.engine.view import View
from modiste.events import Trail
from modiste.language import Brief
from modiste.styling.wardrobe import (
    ACTIVITIES,
    ADULTS,
    ANY_SETTING,
    BOTTOM,
    ONE_PIECE,
    SHOES,
    TOP,
    WEARERS,
    for_activities,
    for_seasons,
    for_wearers,
    in_any_season,
)

_AUDIENCES = {
    None: ANY_SETTING,
    "anyone": ADULTS,
    "women": for_wearers("women"),
    "men": for_wearers("men"),
    "children": for_wearers("children", "babies"),
}


def settings_for(
    view: View, audience: Audience | None, brief: Brief, trail: Trail, hints: Iterable[np.uint64] = ()
) -> np.uint64:
    """The audience always holds. Each hint, and then each guess, narrows it so long as the shop can still dress it.

    Sizes and budget have no say here: a low budget must not turn up pyjamas or baby clothes.
    """
    sold, settings = view.settings_sold, _AUDIENCES[audience]
    dressed = (sold[TOP] & sold[BOTTOM]) | sold[ONE_PIECE]
    for preferred in (*hints, *_guesses(view, brief, trail)):
        if settings & preferred & dressed:
            settings &= preferred
    return settings


def sells_shoes(view: View, settings: np.uint64) -> bool:
    return bool(view.settings_sold[SHOES] & in_any_season(settings))


def _guesses(view: View, brief: Brief, trail: Trail) -> Iterator[np.uint64]:
    concepts = view.lexicon.concepts
    said = [concepts[wish.name] for wish in brief.wishes if wish.name in concepts]
    yield from (for_wearers(str(c.audience)) for c in said if c.kind == "garment" and c.audience in WEARERS)
    yield from (for_activities(concept.use) for concept in said if concept.use in ACTIVITIES)
    yield from (for_seasons(c.seasons) for c in said if c.kind in ("garment", "season", "weather", "occasion"))
    theirs = view.model.wardrobe.settings[trail.items[trail.weights > 0]]
    counts = {name: np.count_nonzero(theirs & for_wearers(name)) for name in WEARERS}
    if counts["women"] != counts["men"]:
        yield for_wearers("women" if counts["women"] > counts["men"] else "men")
    if any(counts.values()) and not counts["women"]:
        yield for_wearers(max(counts, key=counts.__getitem__))
    yield from (ADULTS, for_wearers("children"), for_activities("everyday"))
