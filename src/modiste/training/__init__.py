"""A snapshot and settings in, a model out."""

from modiste.training.compatibility import baskets_of, fit_compatibility
from modiste.training.fit import fit_model, train
from modiste.training.report import TrainingReport
from modiste.training.snapshot import Snapshot, take_snapshot

__all__ = ["Snapshot", "TrainingReport", "baskets_of", "fit_compatibility", "fit_model", "take_snapshot", "train"]
