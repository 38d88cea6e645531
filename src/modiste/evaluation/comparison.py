"""Comparing models on a shop's own data."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from modiste.content import Content, Numbers
from modiste.errors import NotReadyError
from modiste.evaluation.bench import Bench
from modiste.evaluation.dividing import described, divide
from modiste.evaluation.exam import Exam, Marks
from modiste.evaluation.options import EvaluationOptions
from modiste.evaluation.outfit_models import add_outfits
from modiste.evaluation.results import Evaluation, Result
from modiste.live import Live
from modiste.metrics import Estimate, coverage_of, mean_of, ratio_of
from modiste.progress import Progress, silent
from modiste.recommend.likeness import likeness_among
from modiste.settings import ModelName, Settings
from modiste.splits import Split
from modiste.store.database import Database

BASELINES: tuple[ModelName, ...] = ("context", "bpr-mf", "popular")
_LISTS_FOR_DIVERSITY = 1_000


def evaluate(database: Database, live: Live, *, progress: Progress = silent, **given: Any) -> Evaluation:
    """Scores whatever the data allows, and notes what the rest would need. `given` are `EvaluationOptions`."""
    options = EvaluationOptions.of(**given)
    bench = Bench(database, live, options.settings, progress)
    evaluation, log = Evaluation(database.folder.resolve().name), bench.snapshot.log
    split = divide(log, options, bench.settings.seed, evaluation.notes if len(log) else [])
    parts: dict[str, Callable[[Evaluation, Bench, Split], None]] = {
        "recommendations": partial(_add_recommendations, options=options),
        "outfits": add_outfits,
    }
    lacks = []
    for name in [options.only] if options.only else parts:
        try:
            parts[name](evaluation, bench, split)
        except NotReadyError as lack:
            lacks.append(str(lack))
    if not evaluation.models and not evaluation.outfit_models:
        raise NotReadyError(" ".join(lacks))
    evaluation.notes = list(dict.fromkeys(evaluation.notes + lacks))
    return evaluation


def measure(name: str, bench: Bench, exam: Exam, settings: Settings, notes: list[str]) -> tuple[Result, Marks]:
    trained = bench.train(exam.trails, settings)
    marks = exam.mark(trained.ranker, bench.progress)
    notes += trained.notes
    figures = {metric: mean_of(values) for metric, values in marks.by_metric.items()} | {
        "coverage@10": coverage_of(marks.lists, int(exam.pool.sum())),
        "diversity@10": mean_of(
            [_diversity(bench.snapshot.content, top) for top in marks.lists[:_LISTS_FOR_DIVERSITY]]
        ),
        "train s": Estimate(trained.seconds),
        "list ms": Estimate(1e3 * float(np.median(marks.seconds))),
    }
    return Result(name, figures, trained.curve), marks


def facts_of(split: Split, exam: Exam) -> dict[str, Any]:
    return {
        "split": split.name,
        "held out": described(split),
        "training events": len(split.training),
        "held-out events": len(split.held_out),
        "shoppers asked": len(exam.shoppers),
        "items ranked": int(exam.pool.sum()),
    }


def _add_recommendations(evaluation: Evaluation, bench: Bench, split: Split, options: EvaluationOptions) -> None:
    if not len(bench.snapshot.log):
        raise NotReadyError("Scoring recommendations needs events. Import sales or views.")
    exam = bench.exam(split, options.shoppers)
    gains: dict[str, np.ndarray] = {}
    names = dict.fromkeys(options.models or (bench.settings.model, *BASELINES))
    for done, name in enumerate(names):
        bench.progress("Comparing models", done, len(names))
        result, marks = measure(name, bench, exam, bench.settings_with(model=name), evaluation.notes)
        evaluation.models.append(result)
        gains[name] = marks.by_metric["ndcg@10"]
    evaluation.facts |= facts_of(split, exam)
    evaluation.verdict = _verdict(gains)


def _verdict(gains: dict[str, np.ndarray]) -> str | None:
    if len(gains) < 2:
        return None
    best, second, *_ = sorted(gains, key=lambda name: -gains[name].mean())
    if (ratio := ratio_of(gains[best], gains[second])) is None:
        return (
            f"Only {best} put a held-out item in a top 10." if gains[best].any() else "No top 10 had a held-out item."
        )
    doubt = "" if (ratio.low or 0) > 1 else " That may be chance."
    return f"{best} has the best NDCG@10: {ratio:.2f} times that of {second}.{doubt}"


def _diversity(content: Content, items: Numbers) -> float:
    """One less the mean likeness of a list's items to each other."""
    likeness = likeness_among(content.take(items))
    if len(items) < 2 or not likeness.any():
        return np.nan
    return 1 - float(likeness[np.triu_indices(len(items), 1)].clip(0, 1).mean())
