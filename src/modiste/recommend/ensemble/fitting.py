"""Training the ensemble: learn how to weigh the sources on hidden events, then fit them again on everything."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np

from modiste.choosing import Reranker, softmax
from modiste.content import Floats
from modiste.cores import core_count
from modiste.events import Trails
from modiste.ranking import top
from modiste.recommend.base import Job
from modiste.recommend.ensemble.blend import Blend, BlendLessons
from modiste.recommend.ensemble.holdout import Question, folds
from modiste.recommend.ensemble.model import CANDIDATES, Ensemble
from modiste.recommend.ensemble.sources import Sources
from modiste.recommend.factors.layout import layout_of
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.factors.trainer import Loss, Trainer

MOST_EPOCHS = 20  # a source gains little after these that the other signals do not bring
MOST_FOLDS = 5
ENOUGH_ANSWERS = 50_000  # no further fold is made after these
MOST_QUESTIONS = 70_000
MOST_SCORES = 4_000_000_000  # questions times items, which bounds the work on a large catalog
BLEND_ANSWERS = 16_000
FEWEST_TO_RERANK = 1_000  # answers that were among the candidates
MOST_TO_RERANK = 30_000
WRONG_CHOICES = 40
QUESTIONS_A_TASK = 250
DECAY = 0.3
LIST_SETTINGS = {"negatives": 64, "lags": 4, "regularisation": 0.2, "dropout": 0.3}


class _SourceFitter:
    """The first fit finds how many epochs each factor model needs, and later ones run that many."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._epochs: dict[bool, int] = {}

    def fit(self, trails: Trails) -> Sources:
        settings = self._job.settings
        job = replace(
            self._job, trails=trails, settings=settings.model_copy(update={"epochs": min(settings.epochs, MOST_EPOCHS)})
        )
        listwise = job.settings.model_copy(update=LIST_SETTINGS | {"seed": job.settings.seed + 1})
        factors = (
            self._factors(job, listwise=False),
            self._factors(replace(job, settings=listwise, curve=[]), listwise=True),
        )
        return Sources.of(job, factors)

    def _factors(self, job: Job, *, listwise: bool) -> FactorModel:
        trainer = Trainer(layout_of("context", job.settings, job.content), job, Loss(listwise=listwise))
        if listwise in self._epochs:
            return trainer.run(self._epochs[listwise])
        model, self._epochs[listwise] = trainer.search()
        return model


def fit_ensemble(job: Job) -> Ensemble:
    rng, fitter = np.random.default_rng(job.settings.seed), _SourceFitter(job)
    rehearsals: list[tuple[Sources, list[Question]]] = []
    answers = 0
    for fold in islice(folds(job.trails, rng), MOST_FOLDS):
        questions, past = fold.questions(min(MOST_QUESTIONS, MOST_SCORES // job.item_count), rng), fold.past
        if not questions or not (past.weights > 0).any():
            break
        rehearsals.append((fitter.fit(past), questions))
        if (answers := answers + sum(len(question.answers) for question in questions)) >= ENOUGH_ANSWERS:
            break

    lessons = BlendLessons()
    for rehearsed, questions in rehearsals:
        lessons.add(rehearsed, questions, BLEND_ANSWERS // len(rehearsals), rng)
    sources = fitter.fit(job.trails)
    weights = lessons.weights(sources)
    return Ensemble(sources, weights, _reranker(job, rehearsals, weights, rng))


def _reranker(
    job: Job, rehearsals: Sequence[tuple[Sources, list[Question]]], weights: Floats, rng: np.random.Generator
) -> Reranker | None:
    lessons: list[Floats] = []
    for sources, questions in rehearsals:
        lessons += _candidate_lessons(job, sources, Blend(sources, weights), questions)
    if len(lessons) < FEWEST_TO_RERANK:
        job.notes.append(
            f"The events gave {len(lessons):,} examples for a reranker, which needs {FEWEST_TO_RERANK:,}. "
            "A weighted sum of the signals serves instead."
        )
        return None
    features = np.array(lessons[:MOST_TO_RERANK])
    del lessons
    trial, scores = len(features) // 8, features[..., 0]
    reranker = Reranker.fit(features[trial:], scores[trial:], rng, decay=DECAY)
    if _surprise(scores[:trial] + reranker(features[:trial])) >= _surprise(scores[:trial]):
        job.notes.append("A reranker did no better on held-out events, so a weighted sum of the signals serves.")
        return None
    return reranker


def _surprise(scores: Floats) -> float:
    return float(-np.log(softmax(scores)[:, 0] + 1e-30).mean())


def _candidate_lessons(job: Job, sources: Sources, blend: Blend, questions: list[Question]) -> list[Floats]:
    """For each answer that is among its question's candidates, its features and then those of some wrong ones."""

    def lessons_from(start: int) -> list[Floats]:
        rng, lessons = np.random.default_rng([job.settings.seed, start]), []
        for query, answers, later in questions[start : start + QUESTIONS_A_TASK]:
            signals, eligible = sources.signals(query), np.ones(job.item_count, bool)
            eligible[query.trail.items] = False
            base = blend.scores(signals)
            candidates = top(base, eligible, CANDIDATES)
            if len(right := np.flatnonzero((candidates == answers[:, None]).any(axis=0))):
                wrong = np.flatnonzero((candidates != later[:, None]).all(axis=0))
                if len(wrong) >= WRONG_CHOICES:
                    features = sources.features(query, signals, candidates, base[candidates])
                    lessons += [features[[place, *rng.permutation(wrong)[:WRONG_CHOICES]]] for place in right]
        return lessons

    starts, found = range(0, len(questions), QUESTIONS_A_TASK), []
    with ThreadPoolExecutor(core_count(job.settings.threads)) as pool:
        for done, lessons in enumerate(pool.map(lessons_from, starts), 1):
            found += lessons
            job.progress("Learning to rerank", done, len(starts))
    return found
