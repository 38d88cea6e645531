"""Learning whatever a snapshot allows."""

import time
from contextlib import suppress
from dataclasses import asdict, replace

import numpy as np

from modiste.cores import using_threads
from modiste.errors import NotReadyError, StoreError
from modiste.events import trails_of
from modiste.language.index import RequestIndex
from modiste.language.meanings import learn_meanings
from modiste.live import Live
from modiste.model import Model
from modiste.progress import Progress, silent
from modiste.recommend.base import Job
from modiste.recommend.fitting import fit_recommender
from modiste.recommend.likeness import index_of_looks
from modiste.recommend.sales import Sales
from modiste.settings import LEARNING, Settings
from modiste.spreading import check_cluster
from modiste.store.database import Database
from modiste.store.models import Models
from modiste.training.compatibility import compatibility_notes, fit_compatibility
from modiste.training.earlier import Earlier
from modiste.training.report import TrainingReport
from modiste.training.snapshot import Snapshot, take_snapshot


def train(
    database: Database,
    live: Live,
    settings: Settings,
    progress: Progress = silent,
    curve: list[float] | None = None,
    ray: str | None = None,
) -> TrainingReport:
    """Train on the shop as it is, and make the result the model that serves."""
    check_cluster(ray)  # also on a night when there are no new photos
    started, models = time.perf_counter(), Models(database)
    with models.training(), using_threads(settings.threads):
        earlier = Earlier(_last_model(models))
        snapshot = take_snapshot(database, live, settings, progress, ray, earlier)
        model, report = fit_model(snapshot, settings, progress, curve, earlier)
        report.seconds = time.perf_counter() - started
        report.version = models.publish(model, asdict(report))
    return report


def _last_model(models: Models) -> Model | None:
    with suppress(StoreError):  # a damaged one only means that nothing is kept
        for stored in models.stored()[:1]:
            return models.load(Model, stored.version)
    return None


def fit_model(
    snapshot: Snapshot,
    settings: Settings,
    progress: Progress = silent,
    curve: list[float] | None = None,
    earlier: Earlier | None = None,
) -> tuple[Model, TrainingReport]:
    trails, content = trails_of(snapshot.log, snapshot.shopper_count), snapshot.content
    job = Job(trails, content, settings, progress, notes=list(snapshot.notes), curve=[] if curve is None else curve)
    earlier = earlier or Earlier()
    recommender, sales = earlier.part(
        "tastes",
        (trails, content, settings.model_dump(include=set(LEARNING))),
        lambda model: (model.recommender, model.sales),
        lambda: (fit_recommender(job), Sales.of(trails, len(content))),
        job.notes,
        job.curve,
    )
    compatibility = fit_compatibility(snapshot, settings, progress, trails=trails, earlier=earlier)
    index, looks_index = earlier.part(
        "search",
        earlier.origins.get("items"),
        lambda model: (replace(model.index, meanings=None), model.looks_index),
        lambda: (
            RequestIndex.build(snapshot.state.catalog.frame, snapshot.traits, snapshot.lexicon),
            index_of_looks(content),
        ),
    )
    try:
        meanings = learn_meanings(
            snapshot.conversations, snapshot.state.catalog.numbers, index, snapshot.lexicon, settings.seed
        )
    except NotReadyError as error:
        meanings = None
        job.notes.append(f"No words were learnt from conversations. {error}")
    model = Model(
        snapshot.state.change,
        snapshot.photo_source,
        snapshot.encoder,
        content,
        snapshot.traits,
        sales,
        recommender,
        compatibility,
        replace(index, meanings=meanings),
        looks_index,
        earlier.origins,
    )
    report = TrainingReport(
        model=settings.model,
        items=len(content),
        shoppers=int(np.count_nonzero(trails.lengths)),
        events=len(snapshot.log),
        outfits=len(snapshot.outfits),
        photos=int(content.photos.any(axis=1).sum()),
        photo_encoder=snapshot.photo_source,
        settings=settings.model_dump(mode="json"),
        validation_auc=job.curve,
        outfits_learnt_from=compatibility.source,
        words_learnt=len(meanings.words) if meanings else 0,
        kept=earlier.kept,
        notes=job.notes + compatibility_notes(compatibility, settings),
    )
    return model, report
