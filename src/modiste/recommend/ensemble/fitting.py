"""Training the ensemble: learn how to weigh the sources on hidden events, then fit them again on everything."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from modiste.choosing import Reranker
from modiste.content import Floats
from modiste.events import Trails
from modiste.recommend.base import Job
from modiste.recommend.ensemble.blend_lessons import BlendLessons
from modiste.recommend.ensemble.holdout import Question, folds
from modiste.recommend.ensemble.model import Ensemble
from modiste.recommend.ensemble.reranker_lessons import candidate_lessons, fit_reranker
from modiste.recommend.ensemble.sources import Sources
from modiste.recommend.factors.layout import layout_of
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.factors.trainer import Loss, Trainer

MOST_EPOCHS = 20  # a source gains little after these that the other signals do not bring
MANY_EVENTS = 2_000_000
MOST_VISITS, FEWEST_EPOCHS = 25_000_000, 3  # with that many: a bound on events times epochs, and a floor under it
MOST_FOLDS = 5
ENOUGH_ANSWERS = 50_000  # no further fold is made after these
FEWEST_QUESTIONS, MOST_QUESTIONS = 12_000, 70_000
MOST_SCORES = 4_000_000_000  # questions times items, which bounds the work on a large catalog
BLEND_ANSWERS = 16_000
LIST_SETTINGS = {"negatives": 64, "lags": 4, "regularisation": 0.2, "dropout": 0.3}


class _Rehearsal(NamedTuple):
    sources: Sources
    past: Trails
    questions: list[Question]


class _SourceFitter:
    """The first fit finds how many epochs each factor model needs, and later ones run that many.

    With very many events, the factor models are fitted once, for as many epochs as can be afforded. They then lack only
    the few events that the first rehearsal hid, which the other sources have.
    """

    def __init__(self, job: Job) -> None:
        self._job, self._once = job, len(job.trails.items) > MANY_EVENTS
        self._epochs: dict[bool, int] = {}
        self._factors: tuple[FactorModel, ...] = ()
        if self._once:
            affordable = min(max(MOST_VISITS // len(job.trails.items), FEWEST_EPOCHS), job.settings.epochs)
            self._epochs = {False: affordable, True: affordable}

    @property
    def most_folds(self) -> int:
        return 1 if self._once else MOST_FOLDS

    def fit(self, trails: Trails) -> Sources:
        settings = self._job.settings
        job = replace(
            self._job, trails=trails, settings=settings.model_copy(update={"epochs": min(settings.epochs, MOST_EPOCHS)})
        )
        if not (self._once and self._factors):
            listwise = job.settings.model_copy(update=LIST_SETTINGS | {"seed": job.settings.seed + 1})
            self._factors = (
                self._factor_model(job, listwise=False),
                self._factor_model(replace(job, settings=listwise, curve=[]), listwise=True),
            )
        return Sources.of(job, self._factors)

    def _factor_model(self, job: Job, *, listwise: bool) -> FactorModel:
        trainer = Trainer(layout_of("context", job.settings, job.content), job, Loss(listwise=listwise))
        if listwise in self._epochs:
            return trainer.run(self._epochs[listwise])
        model, self._epochs[listwise] = trainer.search()
        return model


def fit_ensemble(job: Job) -> Ensemble:
    fitter = _SourceFitter(job)
    weights, reranker = _rehearsed(job, fitter)
    sources = fitter.fit(job.trails)
    return Ensemble(sources, BlendLessons().weights(sources) if weights is None else weights, reranker).indexed(
        job.trails
    )


def _rehearsed(job: Job, fitter: _SourceFitter) -> tuple[Floats | None, Reranker | None]:
    """The blend's weights and the reranker, as far as hidden events can teach them."""
    rng = np.random.default_rng(job.settings.seed)
    if not (rehearsals := _rehearsals(job, fitter, rng)):
        return None, fit_reranker(job, [], rng)
    blending = BlendLessons()
    for sources, _, questions in rehearsals:
        blending.add(sources, questions, BLEND_ANSWERS // len(rehearsals), rng)
    weights, lessons = blending.weights(sources), []
    for sources, past, questions in rehearsals:
        lessons += candidate_lessons(job, Ensemble(sources, weights, None).indexed(past), questions)
    return weights, fit_reranker(job, lessons, rng)


def _rehearsals(job: Job, fitter: _SourceFitter, rng: np.random.Generator) -> list[_Rehearsal]:
    rehearsals, answers = [], 0
    most = int(np.clip(MOST_SCORES // job.item_count, FEWEST_QUESTIONS, MOST_QUESTIONS))
    for fold in islice(folds(job.trails, rng), fitter.most_folds):
        questions, past = fold.questions(most, rng), fold.past
        if not questions or not (past.weights > 0).any():
            break
        rehearsals.append(_Rehearsal(fitter.fit(past), past, questions))
        if (answers := answers + sum(len(question.answers) for question in questions)) >= ENOUGH_ANSWERS:
            break
    return rehearsals
