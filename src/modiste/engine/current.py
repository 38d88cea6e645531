"""Keeping the model that serves in step with the shop."""

import logging
import threading
import time
from contextlib import suppress

import numpy as np
import polars as pl

from modiste.content import Numbers
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.errors import MissingExtraError, NotReadyError, StoreError
from modiste.events import NO_TRAIL, Trails, trails_of
from modiste.language import Lexicon, Traits, read_traits
from modiste.language.sizes import SizeChart
from modiste.live import Live, State
from modiste.model import Model
from modiste.model.photo_vectors import PhotoVectors, photo_vectors
from modiste.model.shop_words import shop_lexicon, shop_size_chart
from modiste.nearest import Focus
from modiste.recommend.base import STRANGER, Query
from modiste.settings import Settings, resolve_settings
from modiste.store.database import Database
from modiste.store.events import read_log
from modiste.store.models import Models
from modiste.store.shoppers import read_shoppers

SECONDS_BEFORE_ANOTHER_TRY = 30  # at a model that failed: shared storage may only have been behind
ITEMS_TRIED = 8

log = logging.getLogger(__name__)


class Engine:
    """A model that is damaged or fails its check never takes over: the last good one goes on answering."""

    def __init__(self, database: Database, live: Live) -> None:
        self._database, self._live, self._models = database, live, Models(database)
        self._view: View | None = None
        self._version: int | None = None  # of the view's model
        self._chosen_at = -1  # the change as of which it is the one to serve
        self._refused: tuple[int | None, float] = None, 0.0  # a version, and when to try it again
        self._prepared = False
        self._updating, self._switching = threading.Lock(), threading.Lock()

    @property
    def version(self) -> int | None:
        return self._version

    def view(self) -> View:
        return self._view_of(self._live.state())

    def prepare(self) -> None:
        """Load and check the model that should serve. From now on answers leave that to this, and never wait for it."""
        self._prepared = True
        self._switch(self._live.state())

    def take_up(self, version: int) -> None:
        """Check a stored model and answer with it, or raise StoreError."""
        with self._switching:
            state = self._live.state()
            self._use(version, self._loaded(state, version, check=True), state.change)

    def view_and_query(self, user: str | None) -> tuple[View, Query]:
        state, shopper, trail = self._live.state_and_trail(user)
        return self._view_of(state), Query(trail, STRANGER if shopper is None else shopper)

    def view_and_trails(self) -> tuple[View, Trails, pl.Series]:
        """With every shopper's trail, and their ids by number: null for an alias and for one who was erased."""
        with self._database.reading() as connection:
            view, shoppers = self._view_of(self._live.state_in(connection)), read_shoppers(connection)
            trails = trails_of(*read_log(connection, shoppers))
        return view, trails, shoppers.select(pl.when(pl.col("alias_of").is_null()).then("user_id")).to_series()

    def state_and_traits(self) -> tuple[State, Traits]:
        """Before any training, the traits are what the items' words say."""
        if (state := self._live.state()).model is None:
            self._database.require()
            return state, read_traits(state.catalog.frame, shop_lexicon(self._database.folder))
        view = self._view_of(state)
        return view.state, view.model.traits

    def _view_of(self, state: State) -> View:
        if state.model is None:
            raise NotReadyError(
                f"The shop has not been trained. Call train(), or run: modiste train {self._database.folder}"
            )
        if self._view is None or (state.model != self._version and not self._prepared):
            self._switch(state)
        if (view := self._view) is not None and view.state.change >= state.change:
            return view
        with self._updating:
            assert self._view is not None
            if (view := self._view).state.change < state.change:
                self._view = self._view_with(state, view.model, view.lexicon, view.size_chart)
            return self._view

    def _switch(self, state: State) -> None:
        with self._switching:
            if state.model is None or not self._is_to_try(state):
                return
            check = self._prepared or self._view is not None  # a command that asks once need not load more kernels
            try:
                self._use(state.model, self._loaded(state, state.model, check=check), state.change)
            except StoreError as error:
                self._refused = state.model, time.monotonic() + SECONDS_BEFORE_ANOTHER_TRY
                if self._view is None and not self._fall_back(state):
                    raise
                log.error("Model %s goes on answering. %s", self._version, error)

    def _is_to_try(self, state: State) -> bool:
        if state.model == self._version:
            self._refused = None, 0.0  # a withdrawn model's version is given out again
            return False
        refused, until = self._refused
        is_refused = state.model == refused and time.monotonic() < until
        return self._view is None or (state.change > self._chosen_at and not is_refused)

    def _fall_back(self, state: State) -> bool:
        for version in (model.version for model in self._models.stored() if not model.serving):
            with suppress(StoreError):
                self._use(version, self._loaded(state, version, check=True), -1)
                return True
        return False

    def _use(self, version: int, view: View, chosen_at: int) -> None:
        with self._updating:
            self._view, self._version, self._chosen_at = view, version, chosen_at

    def _loaded(self, state: State, version: int, *, check: bool) -> View:
        folder = self._database.folder
        view = self._view_with(state, self._models.load(Model, version), shop_lexicon(folder), shop_size_chart(folder))
        if check and not _gives_scores(view):
            raise StoreError(f"Model {version} gives scores that are not numbers. Train again with other settings.")
        return view

    def _view_with(self, state: State, model: Model, lexicon: Lexicon, chart: SizeChart) -> View:
        settings = resolve_settings(state.settings)
        if len(changed := state.catalog.changed_since(model.change)):
            photos = self._photo_vectors(state, model, changed, settings)
            model = model.with_items(state.change, state.catalog.frame, changed, photos, lexicon)
        return View(state, model, settings, lexicon, chart, self._database.folder)

    def _photo_vectors(self, state: State, model: Model, changed: Numbers, settings: Settings) -> PhotoVectors:
        try:
            return photo_vectors(self._database, state.catalog.frame, changed, model.photo_source, settings.device)
        except MissingExtraError as error:
            log.warning("Items that changed since training go by their words alone. %s", error)
            return PhotoVectors.none(len(changed))


def _gives_scores(view: View) -> bool:
    """For a stranger, for a visitor and for an outfit. This also loads the kernels that the first answers need."""
    count = len(view.available)
    items = np.unique(np.linspace(0, count - 1, min(count, ITEMS_TRIED)).astype(np.int32))
    trails = NO_TRAIL, NO_TRAIL.then_viewed(items, view.model.sales.last_day)
    tastes = (taste(view, Query(trail), Focus((view.available,), ITEMS_TRIED)) for trail in trails)
    sound = all(scores.shape == (count,) and np.isfinite(scores).all() for scores in tastes)
    return sound and (count < 2 or bool(np.isfinite(view.model.outfit_score(items[:3].tolist()))))
