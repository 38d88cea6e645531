"""The public face."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

import polars as pl

from modiste.answers import Answer, Capsule, Outfit, Pick, Style
from modiste.catalog import Item
from modiste.engine import (
    Engine,
    all_lists,
    capsules,
    matching,
    outfits,
    paging,
    recommending,
    similar,
    styles,
    teaching,
)
from modiste.engine.merchandising import Merchandising
from modiste.errors import BadValueError, StoreError
from modiste.formats import ReadOptions
from modiste.images import Photo
from modiste.intake.export import export_shop, export_shopper
from modiste.intake.files import import_files
from modiste.intake.photos import fetch_missing
from modiste.intake.records import Records, import_records
from modiste.intake.report import ImportReport
from modiste.intake.shopify import receive
from modiste.intake.status import Status, status_of
from modiste.language import Request, parse_request
from modiste.live import Live
from modiste.live.paging import Page
from modiste.live.products import Product, categories, product
from modiste.progress import Progress, silent
from modiste.requests import (
    CapsuleRequest,
    Corrections,
    Filters,
    ListOptions,
    ListRequest,
    MatchRequest,
    OutfitRequest,
    PieceOptions,
    RecommendRequest,
    ScoreRequest,
    SimilarRequest,
    StylesRequest,
    SwapRequest,
    Verdict,
)
from modiste.settings import Settings, resolve_settings
from modiste.store.answers import Answers
from modiste.store.copying import copy_shop
from modiste.store.database import Database
from modiste.store.directory import Shopper, list_shoppers
from modiste.store.jobs import Jobs
from modiste.store.keys import Keys
from modiste.store.models import Models, StoredModel
from modiste.store.rules import put_settings
from modiste.store.shoppers import Shoppers
from modiste.tables import now
from modiste.training import TrainingReport, train

if TYPE_CHECKING:
    from modiste.evaluation import Evaluation, Tuning
    from modiste.stylist import Chat


class Shop:
    """One shop's data and models, in a folder that is made on the first write. Threads and processes may share it."""

    def __init__(self, folder: str | Path, *, database_url: str | None = None) -> None:
        """With `database_url`, or MODISTE_DATABASE_URL, the tables are in PostgreSQL and not in the folder."""
        self.folder, self.database_url = Path(folder), database_url or os.environ.get("MODISTE_DATABASE_URL") or None
        self._database = Database(self.folder, self.database_url)
        self._live = Live(self._database)
        self._engine = Engine(self._database, self._live)
        self.rules = Merchandising(self._database, self._live)
        self.keys, self.answers, self.jobs = Keys(self._database), Answers(self._database), Jobs(self._database)

    # Telling

    def import_files(
        self,
        *files: str | Path,
        photos: str | Path | None = None,
        replace: bool = False,
        dry_run: bool = False,
        progress: Progress = silent,
        **reading: Any,
    ) -> ImportReport:
        """Merge files, and a folder or zip of photos, into the shop: all of them or none.

        `replace` says that the files are a full feed, so what they leave out goes off sale. `reading` takes the fields
        of `formats.ReadOptions`, such as `columns`, `encoding`, `dates` and `skip_bad_rows`.
        """
        options = ReadOptions(**reading)
        with tempfile.TemporaryDirectory() as scratch, closing(Database(Path(scratch))) as empty:
            database = empty if dry_run and not self._database.exists() else self._database
            return import_files(database, files, photos, options, replace=replace, dry_run=dry_run, progress=progress)

    def fetch_photos(
        self, *, workers: int = 8, allow_private: bool = False, progress: Progress = silent
    ) -> ImportReport:
        """Download the photos that items give by address. Nothing else in an import uses the network."""
        return fetch_missing(self._database, progress, workers=workers, allow_private=allow_private)

    def record(self, events: Records) -> ImportReport:
        """Store one event or many, as dicts with the columns of an events file. The next answer reflects them."""
        return import_records(self._database, "events", events)

    def update_items(self, items: Records) -> ImportReport:
        """Add or change items, sizes, stock and prices, as dicts. A field that a dict lacks is left as it was."""
        return import_records(self._database, "items", items)

    def receive_shopify(self, topic: str, body: bytes | str, *, triggered_at: str | None = None) -> bool:
        """Apply a webhook of Shopify's, whose signature the caller has checked. False if its topic is of no use."""
        return receive(self._database, topic, body, triggered_at)

    def correct(
        self, *, slots: Mapping[str, str] | None = None, audiences: Mapping[str, str] | None = None
    ) -> ImportReport:
        """Say where items are worn, or who they are for. It holds from the next answer on."""
        corrections = Corrections.of(slots=slots, audiences=audiences)
        return self.update_items(teaching.corrected_items(self._live.state(), corrections))

    def judge_outfit(self, items: Sequence[str], *, good: bool) -> ImportReport:
        """Save or reject an outfit, for the next training to learn from."""
        records = teaching.judged_outfit(self._live.state(), Verdict.of(items=items, good=good))
        return import_records(self._database, "outfits", records)

    def identify(self, *, visitor: str, user: str) -> None:
        """Join a visitor's history to a known shopper's. Both ids then name that shopper."""
        with self._database.writing() as write:
            Shoppers(write.connection).join(visitor, user)

    def hand_over(self, *, visitor: str, user: str) -> None:
        """Give a visitor's history to a known shopper. The visitor's id then starts afresh, and does not name them."""
        with self._database.reading() as connection:
            if Shoppers(connection).find(visitor) is None:
                return
        with self._database.writing() as write:
            Shoppers(write.connection).hand_over(visitor, user)

    def erase(self, user: str) -> int:
        """Forget a shopper, and return how many events that deleted. Importing those again does not bring them back."""
        self._database.require()
        with self._database.writing() as write:
            return Shoppers(write.connection).erase(user, now())

    def configure(self, **settings: Any) -> Settings:
        """Store settings in the shop, and return those now in force. None restores a default."""
        if settings:
            checked = Settings.of(**settings).model_dump(mode="json", exclude_unset=True)
            with self._database.writing() as write:
                put_settings(write, settings | checked)
        return self._settings({})

    # Learning

    def train(
        self, *, progress: Progress = silent, curve: list[float] | None = None, ray: str | None = None, **settings: Any
    ) -> TrainingReport:
        """Learn whatever the data allows, and switch to the new model. `settings` hold for this training only.

        Each epoch adds its validation AUC to `curve`, for a caller who draws it as it grows. With `ray`, the
        address of a cluster, new photos are encoded there.
        """
        previous = self._live.state().model
        report = train(self._database, self._live, self._settings(settings), progress, curve, ray)
        assert report.version is not None
        try:
            self._engine.take_up(report.version)
        except StoreError:
            Models(self._database).withdraw(report.version, previous)
            raise
        return report

    def evaluate(self, *, progress: Progress = silent, **options: Any) -> "Evaluation":
        """Compare models on a split of the shop's own data. The model that serves is left as it is."""
        from modiste.evaluation import evaluate

        return evaluate(self._database, self._live, progress=progress, **options)

    def tune(self, *, progress: Progress = silent, ray: str | None = None, **options: Any) -> "Tuning":
        """Search for better settings, and keep the best for the next training."""
        from modiste.evaluation import tune

        return tune(self._database, self._live, progress=progress, ray=ray, **options)

    def models(self) -> list[StoredModel]:
        return Models(self._database).stored()

    def roll_back(self, *, version: int | None = None) -> int:
        """Serve an earlier model again, and return its version."""
        return Models(self._database).roll_back(version, self._engine.take_up)

    # Asking

    def recommend(
        self, *, user: str | None = None, seen: Sequence[str] | None = None, k: int = 10, **options: Unpack[ListOptions]
    ) -> Answer[Pick]:
        """What a shopper, or a visitor who has `seen` some items (oldest first), will want next."""
        request = RecommendRequest.of(user=user, seen=seen, k=k, **options)
        return recommending.recommend(*self._engine.view_and_query(request.user), request)

    def recommend_all(self, *, k: int = 10, ray: str | None = None, **options: Unpack[ListOptions]) -> pl.DataFrame:
        """Every shopper's list, as rows of user_id, rank (from 1), item_id and score. `ray` is a cluster's address."""
        request = ListRequest.of(k=k, **options)
        return all_lists.recommend_all(*self._engine.view_and_trails(), request, ray)

    def similar(
        self,
        *,
        item: str | None = None,
        photo: Photo | None = None,
        text: str | None = None,
        k: int = 10,
        **options: Unpack[ListOptions],
    ) -> Answer[Pick]:
        """Items like an item, a photo (a path or bytes) or some words."""
        request = SimilarRequest.of(item=item, photo=photo, text=text, k=k, **options)
        return similar.similar(self._engine.view(), request)

    def match(self, items: Sequence[str], *, k: int = 10, **options: Unpack[ListOptions]) -> Answer[Pick]:
        """What goes with these items."""
        return matching.match(self._engine.view(), MatchRequest.of(items=items, k=k, **options))

    def page(self, request: paging.PagedRequest, cursor: str | None = None) -> Page:
        """The k picks of `recommend`, `similar` or `match` that follow the page whose `next` is `cursor`."""
        user = request.user if isinstance(request, RecommendRequest) else None
        return paging.page(*self._engine.view_and_query(user), request, cursor)

    def browse(self, filters: Filters, *, k: int = 48, after: str | None = None) -> Page:
        """What is on sale, in the catalog's own order, from the item that follows `after`."""
        return paging.browse(self._engine.view(), filters, k, after)

    def outfits(
        self,
        *,
        items: Sequence[str] | None = None,
        text: str | None = None,
        photo: Photo | None = None,
        user: str | None = None,
        budget: float | None = None,
        k: int = 3,
        **options: Unpack[PieceOptions],
    ) -> Answer[Outfit]:
        """Whole outfits that keep `items`, from any mix of those, words, a photo and a shopper."""
        request = OutfitRequest.of(items=items, text=text, photo=photo, user=user, budget=budget, k=k, **options)
        return outfits.outfits(*self._engine.view_and_query(request.user), request)

    def swap(
        self,
        items: Sequence[str],
        *,
        item: str,
        text: str | None = None,
        user: str | None = None,
        budget: float | None = None,
        k: int = 3,
        **options: Unpack[PieceOptions],
    ) -> Answer[Outfit]:
        """The outfit of `items`, with something else in the place of `item`."""
        request = SwapRequest.of(items=items, item=item, text=text, user=user, budget=budget, k=k, **options)
        return outfits.swap(*self._engine.view_and_query(request.user), request)

    def score_outfits(self, outfits: Sequence[Sequence[str]], *, request: Request | None = None) -> list[float]:
        """How well each outfit holds together and answers `request`, which is text or (speaker, text) turns."""
        view = self._engine.view()
        brief = None if request is None else parse_request(request, view.lexicon)
        return matching.score_outfits(view, ScoreRequest.of(outfits=outfits).outfits, brief)

    def capsule(
        self,
        *,
        pieces: int = 8,
        user: str | None = None,
        owned: Sequence[str] | None = None,
        text: str | None = None,
        **options: Unpack[PieceOptions],
    ) -> Capsule:
        """The few pieces that make the most good outfits, with what the shopper bought and what is `owned`."""
        request = CapsuleRequest.of(pieces=pieces, user=user, owned=owned, text=text, **options)
        return capsules.capsule(*self._engine.view_and_query(request.user), request)

    def styles(self, *, k: int = 8, **options: Unpack[PieceOptions]) -> Answer[Style]:
        """The catalog in k styles, each with a name, its typical items and an outfit."""
        return styles.styles(self._engine.view(), StylesRequest.of(k=k, **options))

    def chat(self, *, user: str | None = None, id: str | None = None) -> "Chat":
        """A new conversation with the stylist, or the stored one with this `id`."""
        from modiste.stylist import Chat

        return Chat(self._database, self._engine, user=user, id=id)

    def slots(self) -> pl.DataFrame:
        """Each item's slot, audience and garment, and whether the slot is doubtful."""
        return teaching.slots_table(*self._engine.state_and_traits())

    def item(self, name: str) -> Item:
        """The item with this id, handle or SKU."""
        stock = self._live.state().stock
        return stock.item(int(stock.numbers([name])[0]))

    def products(self, names: Sequence[str]) -> list[Product]:
        """`item`, with all else that a product's page shows."""
        state, traits = self._engine.state_and_traits()
        return [product(state, traits, number) for number in state.stock.numbers(list(names)).tolist()]

    def categories(self) -> dict[str, int]:
        """How many items of each category are on sale."""
        return categories(self._live.state())

    def shoppers(self, *, search: str = "", after: str = "", k: int = 50) -> list[Shopper]:
        """By id, from the one that follows `after`. `search` is a part of an id, or a whole email."""
        return list_shoppers(self._database, search, after, k)

    def prepare(self) -> None:
        """Load and check the model now. From then on no answer waits for one: call this again to pick up a newer."""
        self._engine.prepare()

    def loaded_model(self) -> int | None:
        """The version that answers here. It is not the one that `models` marks as serving if that one is damaged."""
        self._live.state()  # raises if the store cannot be read
        return self._engine.version

    def status(self) -> Status:
        return status_of(self._database, self._live)

    @overload
    def export(self, folder: str | Path) -> list[Path]: ...
    @overload
    def export(self, *, user: str) -> Mapping[str, Any]: ...
    def export(self, folder: str | Path | None = None, *, user: str | None = None) -> list[Path] | Mapping[str, Any]:
        """Write the whole shop to a new folder that can be imported, or return all that is known of one shopper."""
        if folder is not None and user is None:
            return export_shop(self._database, Path(folder))
        if user is not None and folder is None:
            return export_shopper(self._database, user)
        raise BadValueError("export", "give either a folder or a user.")

    def backup(self, folder: str | Path) -> None:
        """Copy the shop as it is at one moment, with its models, photos and keys, to a new folder that is a shop."""
        copy_shop(self._database, Path(folder))

    def restore(self, backup: str | Path) -> None:
        """Make this new shop a copy of the one in a folder. That is also the way from SQLite to PostgreSQL."""
        with closing(Database(Path(backup))) as source:
            copy_shop(source, self.folder, self.database_url)

    def close(self) -> None:
        """Let go of the database's files. The shop opens them again when it is next used."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _settings(self, arguments: Mapping[str, Any]) -> Settings:
        return resolve_settings(self._live.state().settings, arguments)
