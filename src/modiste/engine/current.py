"""Keeping the model that serves in step with the shop."""

import logging
import threading

import polars as pl

from modiste.content import Numbers
from modiste.engine.view import View
from modiste.errors import MissingExtraError, NotReadyError
from modiste.events import Trails, trails_of
from modiste.language import Traits, read_traits
from modiste.live import Live, State
from modiste.model import Model
from modiste.model.photo_vectors import PhotoVectors, photo_vectors
from modiste.model.shop_words import shop_lexicon, shop_size_chart
from modiste.recommend.base import STRANGER, Query
from modiste.settings import Settings, resolve_settings
from modiste.store.database import Database
from modiste.store.events import read_log
from modiste.store.models import Models
from modiste.store.shoppers import read_shoppers

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, database: Database, live: Live) -> None:
        self._database, self._live = database, live
        self._view: View | None = None
        self._updating = threading.Lock()

    def view(self) -> View:
        return self._view_of(self._live.state())

    def prepare(self) -> int | None:
        state = self._live.state()
        return None if state.model is None else self._view_of(state).state.model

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
        if (view := self._view) is not None and view.state.change >= state.change:
            return view
        with self._updating:
            if self._view is None or self._view.state.change < state.change:
                self._view = self._updated(self._view, state)
            return self._view

    def _updated(self, view: View | None, state: State) -> View:
        if state.model is None:
            raise NotReadyError(
                f"The shop has not been trained. Call train(), or run: modiste train {self._database.folder}"
            )
        if view is not None and view.state.model == state.model:
            model, lexicon, chart = view.model, view.lexicon, view.size_chart
        else:
            model = Models(self._database).load(Model, state.model)
            lexicon, chart = shop_lexicon(self._database.folder), shop_size_chart(self._database.folder)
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
