"""Which few pieces make the most good outfits?"""

from collections import Counter
from dataclasses import replace

import numpy as np

from modiste.answers import Capsule, Pick
from modiste.engine.impasses import binding
from modiste.engine.outfits import NO_ITEMS, Commission, given_items
from modiste.engine.totals import total_price
from modiste.engine.view import View
from modiste.recommend.base import Query
from modiste.requests import CapsuleRequest
from modiste.styling.capsule import CapsuleSearch
from modiste.styling.wardrobe import WEARERS, for_wearers

OUTFITS_SHOWN = 20


def capsule(view: View, query: Query, request: CapsuleRequest) -> Capsule:
    owned, wardrobe = np.concatenate([query.trail.owned, given_items(view, request.owned)]), view.model.wardrobe
    owned = np.array(list(dict.fromkeys(owned.tolist())), np.int32)
    query = query._replace(trail=query.trail.then_viewed(given_items(view, request.owned), view.model.sales.last_day))
    commission = Commission.of(view, query, request.as_outfits(), NO_ITEMS, None)
    order = commission.order
    # A capsule has one wearer: with nothing else to go by, the one for whom the shop has most.
    wearers = (order.settings & for_wearers(name) for name in WEARERS)
    order = replace(order, settings=max(wearers, key=lambda some: (order.allowed & wardrobe.suiting(some)).sum()))
    search = CapsuleSearch(order, view.model.matcher, owned)
    pieces = search.best(request.pieces, styles=view.state.catalog.styles, likeness=view.likeness)
    if not len(pieces):
        few = f"too few pieces. Ask for more than {request.pieces}, or for less in the words and filters."
        cause = few if order.is_possible else binding(view, order, commission.allowed.conditions)
        return Capsule((), (), (), 0, 0, None, f"No capsule makes a good outfit: {cause}")
    ours, popular = search.counted(pieces), search.counted(search.most_popular(pieces, view.model.popularity))
    if len(popular.outfits) > len(ours.outfits):
        ours = popular
    uses = np.bincount(np.concatenate(ours.outfits), minlength=len(wardrobe))
    prices = commission.allowed.prices

    def picks(items: list[int]) -> tuple[Pick, ...]:
        items = sorted(items, key=lambda item: (wardrobe.slot[item], -uses[item]))
        return tuple(view.picks(items, uses[items].tolist(), lambda item: f"in {uses[item]} of the outfits", prices))

    short = f"Only {len(ours.pieces)} pieces add a good outfit." if len(ours.pieces) < request.pieces else None
    return Capsule(
        items=picks(ours.pieces),
        owned=picks(owned[uses[owned] > 0].tolist()),
        outfits=tuple(map(commission.outfit, _varied(ours.outfits, OUTFITS_SHOWN))),
        outfit_count=len(ours.outfits),
        popular_outfit_count=len(popular.outfits),
        price=total_price(view, prices, ours.pieces),
        note=" ".join(filter(None, (commission.note, short))) or None,
    )


def _varied(outfits: list[list[int]], count: int) -> list[list[int]]:
    """Each next outfit is the best of those whose pieces have been shown least."""
    left, shown, times = list(outfits), list[list[int]](), Counter[int]()
    while left and len(shown) < count:
        shown.append(min(left, key=lambda items: sum(times[item] for item in items) / len(items)))
        left.remove(shown[-1])
        times.update(shown[-1])
    return shown
