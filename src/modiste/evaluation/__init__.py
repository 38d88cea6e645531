"""Train on a split, ask, score."""

from modiste.evaluation.comparison import evaluate
from modiste.evaluation.results import Evaluation, Result
from modiste.evaluation.tuning import Tuning, tune

__all__ = ["Evaluation", "Result", "Tuning", "evaluate", "tune"]
