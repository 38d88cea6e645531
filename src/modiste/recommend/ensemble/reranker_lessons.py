"""Learning to correct the blend's order of its candidates."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from modiste.choosing import Reranker, softmax
from modiste.content import Floats
from modiste.cores import core_count
from modiste.nearest import Focus
from modiste.recommend.base import Job
from modiste.recommend.ensemble.holdout import Question
from modiste.recommend.ensemble.model import Ensemble

FEWEST_TO_RERANK = 1_000  # answers that were among the candidates
MOST_TO_RERANK = 30_000
WRONG_CHOICES = 40
QUESTIONS_A_TASK = 250
DECAY = 0.3


def fit_reranker(job: Job, lessons: list[Floats], rng: np.random.Generator) -> Reranker | None:
    if len(lessons) < FEWEST_TO_RERANK:
        job.notes.append(
            f"The events gave {len(lessons):,} examples for a reranker, which needs {FEWEST_TO_RERANK:,}. "
            "A weighted sum of the signals serves instead."
        )
        return None
    features = np.array(lessons[:MOST_TO_RERANK])
    lessons.clear()
    trial, scores = len(features) // 8, features[..., 0]
    reranker = Reranker.fit(features[trial:], scores[trial:], rng, decay=DECAY)
    if _surprise(scores[:trial] + reranker(features[:trial])) >= _surprise(scores[:trial]):
        job.notes.append("A reranker did no better on held-out events, so a weighted sum of the signals serves.")
        return None
    return reranker


def _surprise(scores: Floats) -> float:
    return float(-np.log(softmax(scores)[:, 0] + 1e-30).mean())


def candidate_lessons(job: Job, blend: Ensemble, questions: list[Question]) -> list[Floats]:
    """For each answer that is among its question's candidates, its features and then those of some wrong ones."""

    def lessons_from(start: int) -> list[Floats]:
        rng, lessons = np.random.default_rng([job.settings.seed, start]), []
        for query, answers, later in questions[start : start + QUESTIONS_A_TASK]:
            signals, eligible = blend.sources.signals(query), np.ones(job.item_count, bool)
            eligible[query.trail.items] = False
            base, candidates = blend.candidates(signals, eligible, Focus(masks=(), depth=0))
            if len(right := np.flatnonzero((candidates == answers[:, None]).any(axis=0))):
                wrong = np.flatnonzero((candidates != later[:, None]).all(axis=0))
                if len(wrong) >= WRONG_CHOICES:
                    features = blend.sources.features(query, signals, candidates, base[candidates])
                    lessons += [features[[place, *rng.permutation(wrong)[:WRONG_CHOICES]]] for place in right]
        return lessons

    starts, found = range(0, len(questions), QUESTIONS_A_TASK), []
    with ThreadPoolExecutor(core_count(job.settings.threads)) as pool:
        for done, lessons in enumerate(pool.map(lessons_from, starts), 1):
            found += lessons
            job.progress("Learning to rerank", done, len(starts))
    return found
