"""Words and photos, as what an outfit should hold."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from modiste.catalog import SLOTS
from modiste.content import Floats, Mask
from modiste.encoders import split_person
from modiste.engine.named import Wanted
from modiste.engine.view import View
from modiste.images import Photo, open_photo
from modiste.language import Brief
from modiste.ranking import top
from modiste.recommend.likeness import likeness_to
from modiste.requests import PieceFilters
from modiste.styling.wardrobe import NO_SLOT

LOOK_ALIKES = (12, 120)  # how many items count as looking like a photo, at first and when none of those will do
_PHOTO_WEIGHT = 40.0  # beside pair scores
_NEAREST = 10.0
_COLOUR_AGAIN = 0.3
_VOTERS, _VOTE_SHARPNESS = 12, 15.0

AnyFilters = TypeVar("AnyFilters", bound=PieceFilters)


@dataclass(frozen=True)
class Seen:
    """What a photo shows."""

    appeal: Floats
    likeness: dict[int, Floats]  # by slot
    product: int | None  # the item most like it, if it is a product shot


def with_brief(filters: AnyFilters, brief: Brief, *, budget_as: str) -> AnyFilters:
    """The budget, sizes and audience that were put in words. An option that was given has the last word."""
    sizes: dict[str, list[str]] = {}
    for slot, size in brief.sizes:
        sizes.setdefault(slot, []).append(size)
    if isinstance(filters.sizes, dict):
        sizes.update(filters.sizes.items())
    said: dict[str, Any] = {budget_as: brief.budget, "audience": brief.audience}
    unset = {name: value for name, value in said.items() if getattr(filters, name) is None}
    flat = isinstance(filters.sizes, list) and filters.sizes
    return filters.model_copy(update=unset | {"sizes": flat or sizes})


def seen_in(view: View, photo: Photo) -> Seen:
    image, traits = open_photo(photo), view.model.traits
    regions = split_person(image)
    contents = view.photo_contents([region.image for region in regions] or [image])
    found = [likeness_to(content, view.model.content) for content in contents]
    product = None if regions else _product_shown(view, found[0])
    # Cut tells what a thing is, but among things of one slot a shopper looks for the colour.
    for theirs, content in zip(found, contents, strict=True):
        theirs += _COLOUR_AGAIN * (view.model.content.colours @ content.colours[0])
    slots = [SLOTS.index(region.slot) for region in regions] if product is None else [int(traits.slot[product])]
    appeal, likeness = np.zeros(len(traits), np.float32), dict(zip(slots, found, strict=True))
    for slot, theirs in likeness.items():
        rail = view.model.wardrobe.rails[slot]
        appeal[rail] = _PHOTO_WEIGHT * (theirs[rail] - theirs[rail].max(initial=-1))
    if product is not None:  # it may be the very item, which no better pairing should displace
        appeal[product] += _NEAREST
    return Seen(appeal, likeness, product)


def _product_shown(view: View, likeness: Floats) -> int:
    """The nearest item in the slot that the nearest few agree on. The nearer, the more its vote counts."""
    slots = view.model.traits.slot
    near = top(likeness, (slots != NO_SLOT) | (slots == NO_SLOT).all(), _VOTERS)
    votes = np.bincount(slots[near], np.exp(_VOTE_SHARPNESS * likeness[near]))
    return int(near[slots[near] == votes.argmax()][0])


def with_look_alikes(view: View, wanted: list[Wanted], seen: Seen, allowed: Mask) -> list[Wanted]:
    """Where words name a piece too, the photo only chooses among those."""
    wanted, named = list(wanted), {piece.slot for piece in wanted}
    for slot, likeness in seen.likeness.items():
        in_slot = view.model.traits.slot == slot
        if slot not in named and in_slot.any():
            best = top(likeness, allowed & in_slot, max(LOOK_ALIKES))
            choices = [view.model.wardrobe.marked(best[:count]) for count in LOOK_ALIKES]
            wanted.append(Wanted(f"{SLOTS[slot]} like the photo's", slot, choices))
    return wanted
