"""Every shopper's list at once."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from modiste.cores import core_count
from modiste.engine.filtering import allowed_by
from modiste.engine.recommending import recommendation_display, scored
from modiste.engine.view import View
from modiste.events import Trails
from modiste.ranking import arrange
from modiste.recommend.base import Query
from modiste.requests import ListRequest

SHOPPERS_A_TASK = 256
ALL_LISTS = pl.Schema({"user_id": pl.String(), "rank": pl.Int32(), "item_id": pl.String(), "score": pl.Float32()})


def recommend_all(view: View, trails: Trails, user_ids: pl.Series, request: ListRequest) -> pl.DataFrame:
    """`user_ids` is by shopper number, and null for those who get no list."""
    allowed, display = allowed_by(view, request), recommendation_display(view, request)

    def rows_for(shoppers: list[int]) -> Iterator[tuple[int, int, int, float]]:
        for shopper in shoppers:
            scores, theirs = scored(view, Query(trails.of(shopper), shopper), request, allowed)
            items = arrange(scores, theirs.items, request.k, display)
            yield from zip([shopper] * len(items), range(1, len(items) + 1), items, scores[items].tolist(), strict=True)

    def frame_for(shoppers: pl.Series) -> pl.DataFrame:
        numbered = ALL_LISTS | {"user_id": pl.Int32(), "item_id": pl.Int32()}
        return pl.DataFrame(list(rows_for(shoppers.to_list())), numbered, orient="row")

    shoppers = user_ids.is_not_null().arg_true()
    tasks = (shoppers.slice(start, SHOPPERS_A_TASK) for start in range(0, len(shoppers) + 1, SHOPPERS_A_TASK))
    with ThreadPoolExecutor(core_count(view.settings.threads)) as pool:
        lists = pl.concat(pool.map(frame_for, tasks))
    named = lists.with_columns(
        user_id=user_ids[lists["user_id"]], item_id=view.state.catalog.frame["item_id"][lists["item_id"]]
    )
    return named.sort("user_id", "rank")
