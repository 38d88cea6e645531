"""Lists, a page at a time."""

import numpy as np

from modiste.answers import Answer, Pick
from modiste.engine.filtering import allowed_by
from modiste.engine.matching import match
from modiste.engine.recommending import recommend
from modiste.engine.similar import similar
from modiste.engine.view import View
from modiste.live.paging import Cursor, Page
from modiste.recommend.base import Query
from modiste.requests import Filters, MatchRequest, RecommendRequest, SimilarRequest

PagedRequest = RecommendRequest | SimilarRequest | MatchRequest


def page(view: View, query: Query, request: PagedRequest, cursor: str | None) -> Page:
    place = Cursor.read(cursor)
    query = query._replace(trail=place.trail_at_first(query.trail))

    def first(k: int) -> Answer[Pick]:
        longer = request.model_copy(update={"k": k})
        if isinstance(longer, RecommendRequest):
            return recommend(view, query, longer)
        return similar(view, longer) if isinstance(longer, SimilarRequest) else match(view, longer)

    return place.page(first, request.k, view.state.catalog, query.trail)


def browse(view: View, filters: Filters, k: int, after: str | None) -> Page:
    allowed = allowed_by(view, filters)
    items = np.flatnonzero(allowed.items)
    rest = items if after is None else items[items > view.state.stock.numbers([after])[0]]
    picks = view.picks(rest[:k].tolist(), [0] * len(rest[:k]), lambda _: "", allowed.prices)
    return Page(picks, next=picks[-1].item_id if len(rest) > k else None, total=len(items))
