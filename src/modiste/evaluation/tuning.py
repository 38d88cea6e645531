"""Searching for better settings."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from modiste.errors import BadValueError, NotReadyError
from modiste.evaluation.bench import Bench
from modiste.evaluation.dividing import divide
from modiste.evaluation.exam import Exam
from modiste.evaluation.options import TuningOptions
from modiste.live import Live
from modiste.metrics import Estimate, mean_of
from modiste.progress import Progress, silent
from modiste.settings import Settings, resolve_settings
from modiste.spreading import check_cluster, spread
from modiste.store.database import Database
from modiste.store.rules import put_settings

if TYPE_CHECKING:
    import optuna

FEWEST_SHOPPERS = 40  # with fewer, any winner is luck
_RANDOM_TRIALS = 5  # before the search starts to follow its results

Space = dict[str, tuple[float, float]]  # the range of each setting that is searched


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]  # what it changes
    score: float  # on the shoppers that the search sees
    check: Estimate | None  # on the others

    @classmethod
    def of(cls, settings: dict[str, Any], marks: np.ndarray) -> Self:
        seen, unseen = np.array_split(marks, 2)
        return cls(settings, float(np.nanmean(seen)), mean_of(unseen))


@dataclass(frozen=True)
class Tuning:
    metric: str
    current: Trial  # the shop's settings before
    trials: list[Trial]  # the best first
    better: bool  # the best trial beat the current settings on both halves of the shoppers
    kept: bool
    notes: list[str] = field(default_factory=list)


def tune(
    database: Database, live: Live, *, progress: Progress = silent, ray: str | None = None, **given: Any
) -> Tuning:
    """Divides the training events once more, so those that `evaluate` holds out play no part.

    The best of many trials is partly lucky, so it must also win among shoppers whom the search did not see.
    `given` are `TuningOptions`, whose `settings` are fixed in every trial, and kept with the winner.
    """
    options = TuningOptions.of(**given)
    check_cluster(ray)
    bench = Bench(database, live, options.settings, progress, ray)
    fixed = Settings.of(**options.settings).model_dump(mode="json", exclude_unset=True)
    in_environment = resolve_settings({}).model_fields_set  # these would override whatever the shop kept
    space = _space(bench.settings, skip={*fixed, *in_environment})
    notes: list[str] = []
    training = divide(bench.snapshot.log, options, bench.settings.seed, notes).training
    validation = divide(training, options.model_copy(update={"cut": None}), bench.settings.seed, notes)
    exam = bench.exam(validation, options.shoppers)
    if len(exam.shoppers) < FEWEST_SHOPPERS:
        raise NotReadyError(
            f"Tuning needs {FEWEST_SHOPPERS} shoppers to ask, and has {len(exam.shoppers)}. "
            "Import more events, hold out more, or stay with the defaults."
        )

    with spread(partial(_marked, bench, exam, options.metric), ray, threads=bench.settings.threads) as marked:
        (marks,) = marked([resolve_settings(bench.snapshot.state.settings)])
        if marks is None:
            raise BadValueError("learning_rate", "training diverges with the shop's own settings. Lower it first.")
        current = Trial.of({}, marks)
        trials = sorted(_searched(bench, options, fixed, space, marked), key=lambda trial: -trial.score)
    better = bool(trials) and _beats(trials[0], current)
    if kept := better and options.keep:
        with database.writing() as write:
            put_settings(write, trials[0].settings)
    return Tuning(options.metric, current, trials, better, kept, list(dict.fromkeys(notes)))


def _marked(bench: Bench, exam: Exam, metric: str, settings: Settings) -> np.ndarray | None:
    """Each shopper's mark, or None if training diverges."""
    try:
        return exam.mark(bench.train(exam.trails, settings).ranker, bench.progress).by_metric[metric]
    except BadValueError:
        return None


def _searched(
    bench: Bench,
    options: TuningOptions,
    fixed: dict[str, Any],
    space: Space,
    marked: Callable[[Iterable[Settings]], Iterator[np.ndarray | None]],
) -> Iterator[Trial]:
    """A round's trials are proposed from the earlier rounds alone, so where and when each one runs changes nothing."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=bench.settings.seed, constant_liar=True)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    deadline = time.monotonic() + (options.seconds or math.inf)
    for first in range(0, options.trials, options.together):
        bench.progress("Trying settings", first, options.trials)
        asked = [study.ask() for _ in range(min(options.together, options.trials - first))]
        proposed = [fixed | _suggested(trial, space) for trial in asked]
        in_time = (bench.settings_with(**changes) for changes in proposed if time.monotonic() < deadline)
        for place, marks in enumerate(marked(in_time)):
            bench.progress("Trying settings", first + place + 1, options.trials)
            if marks is None:
                study.tell(asked[place], state=optuna.trial.TrialState.FAIL)
            else:
                yield (trial := Trial.of(proposed[place], marks))
                study.tell(asked[place], trial.score)
        if time.monotonic() >= deadline:
            return


def _beats(one: Trial, other: Trial) -> bool:
    return bool(one.score > other.score and one.check and other.check and one.check.value > other.check.value)


def _space(settings: Settings, skip: set[str]) -> Space:
    if settings.model == "popular":
        raise BadValueError("model", "popular has no settings to tune. Choose another model.")
    space = {
        "factors": (16, 192),
        "negatives": (2, 32),
        "learning_rate": (0.01, 0.3),
        "regularisation": (0.002, 0.5),
    }
    if settings.model in ("ensemble", "context", "fossil"):
        space |= {"lags": (1, 4), "alpha": (0.2, 1.0)}
    return {name: span for name, span in space.items() if name not in skip}


def _suggested(trial: "optuna.Trial", space: Space) -> dict[str, Any]:
    return {
        name: trial.suggest_int(name, low, int(high), log=True)
        if isinstance(low, int)
        else round(trial.suggest_float(name, low, high, log=True), 4)
        for name, (low, high) in space.items()
    }
