"""The catalog's styles, and capsule wardrobes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from modiste.answers import Answer, Capsule, Style
from modiste.content import Numbers
from modiste.engine.outfit_reasons import binding
from modiste.engine.outfits import Commission, given_items
from modiste.engine.view import View
from modiste.events import NO_TRAIL
from modiste.language.index import IS, MENTIONS
from modiste.language.lexicon import slot_word
from modiste.recommend.base import Query
from modiste.requests import CapsuleRequest, StylesRequest
from modiste.styling.capsule import CapsuleSearch
from modiste.styling.styles import Clusters, telling_words
from modiste.styling.wardrobe import WEARERS, for_wearers

OUTFITS_SHOWN = 20  # of a capsule's
ITEMS_SHOWN = 480  # of all styles together

_FITTED_ON = 20_000  # items
_IN_THE_STYLE, _NEAR_ITS_CENTRE = 6.0, 6.0  # beside pair scores
_NOBODY = np.zeros(0, np.int32)


def capsule(view: View, query: Query, request: CapsuleRequest) -> Capsule:
    owned, wardrobe = np.concatenate([query.trail.owned, given_items(view, request.owned)]), view.model.wardrobe
    owned = np.array(list(dict.fromkeys(owned.tolist())), np.int32)
    query = query._replace(trail=query.trail.then_viewed(given_items(view, request.owned), view.model.sales.last_day))
    commission = Commission.of(view, query, request.as_outfits(), _NOBODY, None)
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

    def picks(items: list[int]) -> tuple:
        items = sorted(items, key=lambda item: (wardrobe.slot[item], -uses[item]))
        return tuple(view.picks(items, uses[items].tolist(), lambda item: f"in {uses[item]} of the outfits", prices))

    price = float(prices[ours.pieces].sum())
    short = f"Only {len(ours.pieces)} pieces add a good outfit." if len(ours.pieces) < request.pieces else None
    return Capsule(
        items=picks(ours.pieces),
        owned=picks(owned[uses[owned] > 0].tolist()),
        outfits=tuple(map(commission.outfit, _varied(ours.outfits, OUTFITS_SHOWN))),
        outfit_count=len(ours.outfits),
        popular_outfit_count=len(popular.outfits),
        price=None if np.isnan(price) else round(price, 6),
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


def styles(view: View, request: StylesRequest) -> Answer[Style]:
    """The largest first. They cover the everyday clothes of the shop's adults, unless an audience says otherwise."""
    commission = Commission.of(view, Query(NO_TRAIL), request.as_outfits(), _NOBODY, None)
    order, matcher = commission.order, view.model.matcher
    items = np.flatnonzero(order.allowed & order.wardrobe.suiting(order.settings)).astype(np.int32)
    if not len(items):
        return Answer([], "There are no styles: no item that has a slot in an outfit qualifies.")
    items = np.random.default_rng(0).permutation(items)
    vectors = np.vstack([matcher.style_vectors(some) for some in np.array_split(items, 1 + len(items) // _FITTED_ON)])
    clusters = Clusters.fit(vectors[:_FITTED_ON], request.k)
    groups, found = clusters.of(vectors), []
    names = _names(view, items[:_FITTED_ON], groups[:_FITTED_ON], len(clusters.centres))
    for group, (name, centre) in enumerate(zip(names, clusters.centres, strict=True)):
        nearness, members = vectors @ centre, np.flatnonzero(groups == group)
        appeal = order.appeal.copy()
        appeal[items] += _NEAR_ITS_CENTRE * nearness + _IN_THE_STYLE * (groups == group)
        outfits = replace(commission, order=replace(order, appeal=appeal)).fulfilled()
        shown = members[np.argsort(-nearness[members], kind="stable")[: max(ITEMS_SHOWN // len(names), 1)]]
        picks = view.picks(items[shown].tolist(), nearness[shown].tolist(), _typical(name), commission.allowed.prices)
        points = tuple((x, y) for x, y in clusters.points(vectors[shown]).tolist())
        found.append(Style(name, len(members), tuple(picks), points, next(iter(outfits), None)))
    return Answer(found, None if len(found) == request.k else f"The catalog has only {len(found)} distinct styles.")


def _typical(name: str) -> Callable[[int], str]:
    return lambda _: f"typical of {name}"


def _names(view: View, items: Numbers, groups: Numbers, count: int) -> list[str]:
    """As in "Cream, knit: sweater and coat", from what sets each group's words apart."""
    index, concepts = view.model.index, view.lexicon.concepts
    says = index.says[items]
    specific = [
        (column, concepts[name])
        for column, name in enumerate(index.concepts)
        if name in concepts and not concepts[name].broad and name != slot_word(concepts[name].slot)
    ]

    def telling(kinds: tuple[str, ...], strength: float, most: int) -> list[list[str]]:
        columns = [column for column, concept in specific if concept.kind in kinds]
        found = telling_words(says[:, columns] >= strength, groups, count)
        return [[index.concepts[columns[place]] for place in places[:most]] for places in found]

    colours, garments = telling(("colour",), IS, 2), telling(("garment",), IS, 2)
    looks, names = telling(("mood", "fabric", "detail"), MENTIONS, 1), list[str]()
    for group in range(count):
        parts = (", ".join([*colours[group], *looks[group]]), " and ".join(garments[group]))
        name = ": ".join(filter(None, parts)).capitalize() or "Style"
        names.append(f"{name} {group + 1}" if name in names or name == "Style" else name)
    return names
