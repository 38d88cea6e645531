"""The experiments of "Learning Context-Aware Outfit Recommendation", on any shop."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from modiste.evaluation.bench import Bench
from modiste.evaluation.comparison import facts_of, measure
from modiste.evaluation.dividing import divide
from modiste.evaluation.exam import MARKS
from modiste.evaluation.options import SplitOptions
from modiste.evaluation.results import Evaluation, Result
from modiste.live import Live
from modiste.metrics import ratio_of
from modiste.progress import Progress, silent
from modiste.recommend.factors.layout import layout_of
from modiste.settings import Term
from modiste.splits import of_regulars
from modiste.store.database import Database

MODELS = ("fossil", "fpmc", "bpr-mf", "vbpr", "cigar", "context")
VISUAL_MODELS = ("vbpr", "context")
FACTORS = (10, 20)
FEWEST_ITEMS = 3  # of a shopper
LAGS = (1, 2, 3)

_PLAIN_LISTS = {"diversity": 0, "new_share": 0}


@dataclass(frozen=True)
class Tables:
    """One shop's row of Table 1, and its part of Table 2."""

    shop: str
    users: int
    items: int
    feedback: int
    photos: bool
    evaluation: Evaluation


def tables(
    folder: Path,
    *,
    database_url: str | None = None,
    factors: Sequence[int] = FACTORS,
    progress: Progress = silent,
    **given: Any,
) -> Tables:
    """Shoppers with under three items are dropped, and the items that the others met are ranked."""
    options = SplitOptions.of(**{"split": "random"} | given)
    bench, evaluation = _bench(folder, database_url, options, progress), Evaluation(folder.resolve().name)
    runs = [bench.settings_with(model=model, factors=count, **_PLAIN_LISTS) for count in factors for model in MODELS]
    log, content = of_regulars(bench.snapshot.log, FEWEST_ITEMS), bench.snapshot.content
    pool, photos = np.bincount(log.items, minlength=len(content)) > 0, content.photos.shape[1] > 0
    split = divide(log, options, bench.settings.seed, evaluation.notes)
    exam = bench.exam(split, options.shoppers, pool)
    for done, settings in enumerate(runs):
        progress(evaluation.shop, done, len(runs))
        blind = ", no photos" if settings.model in VISUAL_MODELS and not photos else ""
        result, _ = measure(f"{settings.model} ({settings.factors} factors{blind})", bench, exam, settings, [])
        evaluation.models.append(_cut_down(result))
    evaluation.facts = facts_of(split, exam)
    return Tables(evaluation.shop, len(np.unique(log.shoppers)), int(pool.sum()), len(log), photos, evaluation)


def ablation(folder: Path, *, database_url: str | None = None, progress: Progress = silent, **given: Any) -> Evaluation:
    """`context` whole, without each term, and at each Markov order. Ratios are to the whole model."""
    options = SplitOptions.of(**given)
    bench, evaluation = _bench(folder, database_url, options, progress), Evaluation(folder.resolve().name)
    split = divide(bench.snapshot.log, options, bench.settings.seed, evaluation.notes)
    exam, content = bench.exam(split, options.shoppers), bench.snapshot.content
    whole = bench.settings_with(model="context", without=(), **_PLAIN_LISTS)
    variants = {f"whole, L={whole.lags}": whole}
    for term in get_args(Term):
        settings = whole.model_copy(update={"without": (term,)})
        if layout_of("context", settings, content) == layout_of("context", whole, content):
            evaluation.notes.append(f"The shop's items give the {term} term nothing to work on, so it has no row.")
        else:
            variants[f"without {term}"] = settings
    variants |= {f"L={lags}": whole.model_copy(update={"lags": lags}) for lags in LAGS if lags != whole.lags}
    of_whole = None
    for done, (name, settings) in enumerate(variants.items()):
        progress("Leaving out terms", done, len(variants))
        result, marks = measure(name, bench, exam, settings, [])
        of_whole = of_whole or marks.by_metric
        ratios = {
            f"{metric} ratio": ratio_of(marks.by_metric[metric], of_whole[metric]) if done else None
            for metric in ("auc", "ndcg@10")
        }
        evaluation.models.append(replace(result, figures=_cut_down(result).figures | ratios))
    evaluation.facts = facts_of(split, exam)
    return evaluation


def _bench(folder: Path, database_url: str | None, options: SplitOptions, progress: Progress) -> Bench:
    with closing(Database(folder, database_url)) as database:
        return Bench(database, Live(database), options.settings, progress)


def _cut_down(result: Result) -> Result:
    return replace(result, figures={metric: result[metric] for metric in MARKS})
