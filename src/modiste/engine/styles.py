"""Which styles does the catalog hold?"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from modiste.answers import Answer, Style
from modiste.content import Numbers
from modiste.engine.outfits import NO_ITEMS, Commission
from modiste.engine.view import View
from modiste.events import NO_TRAIL
from modiste.language.index import IS, MENTIONS
from modiste.language.lexicon import slot_word
from modiste.recommend.base import Query
from modiste.requests import StylesRequest
from modiste.styling.styles import Clusters, telling_words

ITEMS_SHOWN = 480  # of all styles together

_FITTED_ON, _MOST_GROUPED = 20_000, 100_000  # items
_IN_THE_STYLE, _NEAR_ITS_CENTRE = 6.0, 6.0  # beside pair scores


def styles(view: View, request: StylesRequest) -> Answer[Style]:
    """The largest first. They cover the everyday clothes of the shop's adults, unless an audience says otherwise."""
    commission = Commission.of(view, Query(NO_TRAIL), request.as_outfits(), NO_ITEMS, None)
    order, matcher = commission.order, view.model.matcher
    items = np.flatnonzero(order.allowed & order.wardrobe.suiting(order.settings)).astype(np.int32)
    if not len(items):
        return Answer([], "There are no styles: no item that has a slot in an outfit qualifies.")
    count, items = len(items), np.random.default_rng(0).permutation(items)[:_MOST_GROUPED]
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
        found.append(
            Style(name, round(len(members) * count / len(items)), tuple(picks), points, next(iter(outfits), None))
        )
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
