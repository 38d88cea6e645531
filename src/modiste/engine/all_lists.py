"""Every shopper's list at once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from modiste.cores import core_count
from modiste.engine.filtering import Allowed, allowed_by
from modiste.engine.recommending import recommendation_display, scored
from modiste.engine.view import View
from modiste.events import Trails
from modiste.ranking import Display, arrange
from modiste.recommend.base import Query
from modiste.requests import ListRequest
from modiste.spreading import spread

SHOPPERS_A_TASK = 2_048
SHOPPERS_A_THREAD = 32  # at a time
NUMBERED_LISTS = pl.Schema({"user_id": pl.Int32(), "rank": pl.Int32(), "item_id": pl.Int32(), "score": pl.Float32()})


def recommend_all(
    view: View, trails: Trails, user_ids: pl.Series, request: ListRequest, ray: str | None = None
) -> pl.DataFrame:
    """`user_ids` is by shopper number, and null for those who get no list."""
    shoppers = user_ids.is_not_null().arg_true().to_list()
    with spread(_Lister(view, trails, request), ray, threads=view.settings.threads) as listed:
        lists = pl.concat(listed(_parts(shoppers, SHOPPERS_A_TASK) or [[]]))
    named = lists.with_columns(
        user_id=user_ids[lists["user_id"]], item_id=view.state.catalog.frame["item_id"][lists["item_id"]]
    )
    return named.sort("user_id", "rank")


@dataclass(frozen=True)
class _Lister:
    view: View
    trails: Trails
    request: ListRequest

    def __call__(self, shoppers: list[int]) -> pl.DataFrame:
        allowed, display = self._rules

        def rows_for(some: list[int]) -> list[tuple[int, int, int, float]]:
            rows: list[tuple[int, int, int, float]] = []
            for shopper in some:
                scores, theirs = scored(self.view, Query(self.trails.of(shopper), shopper), self.request, allowed)
                items = arrange(scores, theirs.items, self.request.k, display)
                rows += [(shopper, rank, item, float(scores[item])) for rank, item in enumerate(items, 1)]
            return rows

        with ThreadPoolExecutor(core_count(self.view.settings.threads)) as pool:
            found = [row for rows in pool.map(rows_for, _parts(shoppers, SHOPPERS_A_THREAD)) for row in rows]
        return pl.DataFrame(found, NUMBERED_LISTS, orient="row")

    @cached_property
    def _rules(self) -> tuple[Allowed, Display]:
        return allowed_by(self.view, self.request), recommendation_display(self.view, self.request)


def _parts(shoppers: list[int], size: int) -> list[list[int]]:
    return [shoppers[start : start + size] for start in range(0, len(shoppers), size)]
