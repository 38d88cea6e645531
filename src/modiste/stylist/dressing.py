"""The outfits for a conversation as it stands."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from modiste.answers import Outfit
from modiste.catalog import SLOTS
from modiste.content import Numbers
from modiste.engine.named import Wanted
from modiste.engine.outfits import UNCHANGED, Commission
from modiste.engine.view import View
from modiste.engine.wishes import LOOK_ALIKES, Seen, seen_in, with_look_alikes
from modiste.images import Photo
from modiste.language import Wish
from modiste.language.evidence import CONCRETE
from modiste.ranking import top
from modiste.recommend.base import Query
from modiste.requests import OutfitRequest
from modiste.styling.wardrobe import MAIN_SLOTS
from modiste.stylist.memory import Glimpse, Memory

OUTFITS_SHOWN = 3
_PASSED_OVER = 40.0  # beside pair scores


@dataclass(frozen=True)
class Dressing:
    outfits: list[Outfit]
    unmet: list[Wish]  # the garments and looks that were asked for, and that the first outfit lacks


def numbers_of(view: View, ids: Iterable[str]) -> Numbers:
    known = view.state.catalog.numbers
    return np.array([known[item] for item in dict.fromkeys(ids) if item in known], np.int32)


def glimpse_of(view: View, photo: Photo) -> Glimpse:
    seen, ids = seen_in(view, photo), view.state.catalog.ids
    slots = view.model.traits.slot
    alike = [top(seen.appeal, view.available & (slots == slot), max(LOOK_ALIKES)) for slot in seen.likeness]
    appeal = {ids[item]: round(float(seen.appeal[item]), 3) for items in alike for item in items}
    return Glimpse(appeal=appeal, product=None if seen.product is None else ids[seen.product])


def dress(view: View, query: Query, memory: Memory) -> Dressing:
    commission = commission_for(view, query, memory)
    outfits = list(commission.fulfilled())
    unmet = [_unmet(commission, memory, outfit) for outfit in outfits]
    fewest = min(unmet, key=len, default=[])
    return Dressing([outfit for outfit, lacks in zip(outfits, unmet, strict=True) if len(lacks) == len(fewest)], fewest)


def commission_for(view: View, query: Query, memory: Memory) -> Commission:
    given, wardrobe = numbers_of(view, [*memory.kept, *memory.held]), view.model.wardrobe
    leaving = numbers_of(view, memory.leaving)
    examples = [*leaving.tolist(), *numbers_of(view, [memory.photo.product or ""] if memory.photo else []).tolist()]
    like = next(iter(examples), None)
    commission = Commission.of(view, query, OutfitRequest.of(k=OUTFITS_SHOWN), given, memory.brief, like)
    wanted, appeal = list(commission.wanted), commission.order.appeal.copy()
    unlike = view.state.catalog.unlike
    allowed = commission.order.allowed & unlike(numbers_of(view, [*memory.refused, *memory.leaving]))
    appeal[~unlike(numbers_of(view, memory.passed))] -= _PASSED_OVER
    for item in numbers_of(view, memory.undercut):
        allowed &= (wardrobe.place != wardrobe.place[item]) | (
            commission.allowed.prices < view.state.stock.prices[item]
        )
    for item in leaving:
        if (slot := int(wardrobe.slot[item])) not in (*MAIN_SLOTS, *(piece.slot for piece in wanted)):
            wanted.append(Wanted("piece of the same type", slot, [wardrobe.place == wardrobe.place[item]]))
    seen = memory.photo and _seen(view, memory.photo)
    if seen:
        appeal += seen.appeal
        wanted = with_look_alikes(view, wanted, seen, allowed & wardrobe.suiting(commission.order.settings))
    if memory.held:  # a change to one piece brings no bag or hat with it
        allowed &= np.any([wardrobe.in_slots(*MAIN_SLOTS), *(piece.choices[-1] for piece in wanted)], axis=0)
    order = replace(commission.order, allowed=allowed, appeal=appeal)
    personal = commission.personal + seen.appeal if seen else commission.personal
    return replace(commission, order=order, wanted=wanted, seen=seen or None, personal=personal, why_given=UNCHANGED)


def _seen(view: View, glimpse: Glimpse) -> Seen:
    items, slots = numbers_of(view, glimpse.appeal), view.model.traits.slot
    values = np.array([glimpse.appeal[view.state.catalog.ids[item]] for item in items], np.float32)
    appeal = np.zeros(len(slots), np.float32)
    for slot in np.unique(slots[items]):
        appeal[slots == slot] = values[slots[items] == slot].min() - 1
    appeal[items] = values
    return Seen(appeal, dict.fromkeys(np.unique(slots[items]).tolist(), appeal), None)


def _unmet(commission: Commission, memory: Memory, outfit: Outfit) -> list[Wish]:
    """Wishes of one kind for one place are alternatives, and a piece that the shopper kept has the last word."""
    if commission.words is None:
        return []
    view = commission.view
    items = numbers_of(view, outfit.item_ids)
    met = [wish for wish in commission.words.met(items.tolist()) if _is_no_mere_mention(view, wish, items)]
    kept = {pick.slot for pick in outfit.items if pick.item_id in memory.kept}
    answered = {_choice(wish) for wish in met}
    concrete = (wish for wish in memory.brief.wishes if wish.kind in CONCRETE and wish.slot not in kept)
    return [wish for wish in concrete if _choice(wish) not in answered]


def _is_no_mere_mention(view: View, wish: Wish, items: Numbers) -> bool:
    """A yellow dress is not red because its description says "cherry"."""
    concepts, traits = view.lexicon.concepts, view.model.traits
    if wish.kind != "colour" or concepts[wish.name].broad:
        return True
    colours = (traits.colour[item] for item in items if wish.slot in (None, SLOTS[traits.slot[item]]))
    return any(colour not in concepts or wish.name in concepts[colour].lineage for colour in colours)


def _choice(wish: Wish) -> tuple[str, str | None]:
    if wish.slot == "accessory":
        return wish.kind, wish.garment or wish.name
    return wish.kind, "bottom" if wish.slot == "one-piece" else wish.slot
