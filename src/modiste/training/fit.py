"""Learning whatever a snapshot allows."""

import time
from dataclasses import asdict, replace

import numpy as np

from modiste.cores import using_threads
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
from modiste.settings import Settings
from modiste.spreading import check_cluster
from modiste.store.database import Database
from modiste.store.models import Models
from modiste.training.compatibility import compatibility_notes, fit_compatibility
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
        model, report = fit_model(take_snapshot(database, live, settings, progress, ray), settings, progress, curve)
        report.seconds = time.perf_counter() - started
        report.version = models.publish(model, asdict(report))
    return report


def fit_model(
    snapshot: Snapshot, settings: Settings, progress: Progress = silent, curve: list[float] | None = None
) -> tuple[Model, TrainingReport]:
    trails, content = trails_of(snapshot.log, snapshot.shopper_count), snapshot.content
    job = Job(trails, content, settings, progress, notes=list(snapshot.notes), curve=[] if curve is None else curve)
    recommender = fit_recommender(job)
    sales = Sales.of(trails, len(content))
    compatibility = fit_compatibility(snapshot, settings, progress, trails=trails)
    index = RequestIndex.build(snapshot.state.catalog.frame, snapshot.traits, snapshot.lexicon)
    meanings = learn_meanings(
        snapshot.conversations, snapshot.state.catalog.numbers, index, snapshot.lexicon, settings.seed
    )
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
        index_of_looks(content),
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
        notes=job.notes + compatibility_notes(compatibility, settings),
    )
    return model, report
