"""A shop as of one moment, on which models are trained and thrown away."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from modiste.content import Mask
from modiste.cores import using_threads
from modiste.engine import View
from modiste.engine.listing import display_for
from modiste.engine.recommending import taste
from modiste.evaluation.exam import Exam, Ranker
from modiste.events import Trails
from modiste.live import Live
from modiste.live.rules import Rules
from modiste.model.shop_words import shop_size_chart
from modiste.progress import Progress, silent
from modiste.recommend.base import Job
from modiste.recommend.fitting import fit_recommender
from modiste.recommend.sales import Sales
from modiste.requests import ListRequest
from modiste.settings import Settings, resolve_settings
from modiste.splits import Split
from modiste.store.database import Database
from modiste.training import fit_model, take_snapshot


@dataclass(frozen=True)
class Trained:
    view: View
    curve: list[float]  # validation AUC after each epoch
    notes: list[str]
    seconds: float

    @property
    def ranker(self) -> Ranker:
        """Scores and lists as `Shop.recommend` makes them."""
        display = display_for(self.view, ListRequest.of(), new=self.view.newcomers)
        return Ranker(lambda query, eligible: taste(self.view, query, eligible=eligible), display)


class Bench:
    def __init__(
        self, database: Database, live: Live, given: dict[str, Any], progress: Progress = silent, ray: str | None = None
    ) -> None:
        """`given` are settings for this run only. Photos that have no vector yet are encoded at `ray`."""
        self._folder, self._stored, self._given = database.folder, live.state().settings, given
        self._size_chart = shop_size_chart(database.folder)
        self.progress = progress
        self.settings = self.settings_with()
        with using_threads(self.settings.threads):
            self.snapshot = take_snapshot(database, live, self.settings, progress, ray)

    def __getstate__(self) -> dict[str, Any]:
        """On another machine, nobody is watching."""
        return vars(self) | {"progress": silent}

    def settings_with(self, **changes: Any) -> Settings:
        return resolve_settings(self._stored, self._given | changes)

    def exam(self, split: Split, most: int, pool: Mask | None = None) -> Exam:
        count, twins = self.snapshot.shopper_count, self.snapshot.state.catalog.twins
        return Exam.of(split, count, twins, most=most, seed=self.settings.seed, pool=pool)

    def train(self, trails: Trails, settings: Settings) -> Trained:
        """A next-item model that knows the catalog and these trails, and nothing else of what shoppers did."""
        blank, content = self._blank_view, self.snapshot.content
        job, started = Job(trails, content, settings, self.progress), time.perf_counter()
        with using_threads(settings.threads):
            model = replace(blank.model, recommender=fit_recommender(job), sales=Sales.of(trails, len(content)))
        view = replace(blank, model=model, settings=settings)
        return Trained(view, job.curve, job.notes, time.perf_counter() - started)

    @cached_property
    def _blank_view(self) -> View:
        """Today's pins, boosts and blocks say nothing of a model, so it has none."""
        snapshot = self.snapshot
        catalog_only = replace(snapshot, log=snapshot.log.take(np.arange(0)), outfits=[], rejected_outfits=[])
        model, _ = fit_model(catalog_only, self.settings)
        state = replace(snapshot.state, rules=Rules())
        return View(state, model, self.settings, snapshot.lexicon, self._size_chart, self._folder)
