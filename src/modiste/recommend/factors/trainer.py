"""The one trainer of every factor model."""

from dataclasses import dataclass, field

import numpy as np

from modiste.content import Numbers
from modiste.errors import BadValueError
from modiste.events import Trails
from modiste.recommend.base import Job
from modiste.recommend.factors.kernels import Block, fill_gradients
from modiste.recommend.factors.layout import Layout
from modiste.recommend.factors.model import FactorModel, ItemVectors
from modiste.recommend.factors.parameters import ItemParameters, Parameters
from modiste.recommend.factors.rivals import draw_rivals
from modiste.recommend.factors.validation import Validation

BLOCKS_AN_EPOCH = 16
MAX_BLOCK_ENTRIES = 250_000
BINARY_SCALE = np.float32(0.15)  # makes a full match of 64 bits worth about 10 in log odds
PATIENCE = 4  # epochs with no gain in validation AUC
LEAST_GAIN = 0.0005
LAG_PENALTY = 1.0  # holds a shopper's lag weights near everyone's


@dataclass(frozen=True)
class Loss:
    listwise: bool = False  # softmax over an event's rivals, which suits the top of a list; else pairwise (BPR)
    binary: bool = False  # score by tanh of the vectors, ever sharper, so that their signs can serve as codes
    hard_rivals: Numbers = field(default_factory=lambda: np.zeros((0, 0), np.int32))  # by shopper


class Trainer:
    def __init__(self, layout: Layout, job: Job, loss: Loss | None = None) -> None:
        settings, shopper_count = job.settings, job.trails.shopper_count
        rate, penalty = settings.learning_rate, settings.regularisation
        self._layout, self._job, self._loss = layout, job, loss or Loss()
        self._epochs = 0
        self._rng = np.random.default_rng(settings.seed)
        self.targets = ItemParameters(layout, job.content, rate, penalty, bias=layout.bias)
        self._sources = ItemParameters(layout, job.content, rate, penalty, bias=False) if layout.reads_trail else None
        self.personal = Parameters(shopper_count, np.ones(np.diff(layout.personal), np.float32), rate, penalty)
        free_lags = np.full(layout.lags, layout.learns_lags, np.float32)
        self._lags = Parameters(1, free_lags, rate, 0)
        self._lags.values[0] = 0.5 / np.arange(1, layout.lags + 1) if layout.learns_lags else 1
        self._personal_lags = Parameters(shopper_count, free_lags, rate, LAG_PENALTY)
        # Only items with events are ever rivals. The others are judged by content alone, as later arrivals will be.
        self._met = np.zeros(job.item_count, bool)

    def fit(self, step: str = "Learning tastes") -> FactorModel:
        """Learn until the validation AUC levels off, then once more with the validation events back in."""
        job, best, waited = self._job, 0.0, 0
        validation = Validation.of(job.trails.liked(), self._rng)
        for epoch in range(job.settings.epochs - 1):
            self.run_epoch(validation.training)
            job.progress(step, epoch + 1, job.settings.epochs)
            if len(validation):
                job.curve.append(validation.auc(self.model()))
                best, waited = (job.curve[-1], 0) if job.curve[-1] > best + LEAST_GAIN else (best, waited + 1)
                if waited == PATIENCE:
                    break
        self.run_epoch(job.trails.liked())
        job.progress(step, job.settings.epochs, job.settings.epochs)
        return self.model()

    def run_epoch(self, trails: Trails) -> None:
        self._meet(trails)
        self._epochs += 1
        shoppers = self._rng.permutation(np.flatnonzero(trails.lengths)).astype(np.int32)
        pool, seed = np.flatnonzero(self._met).astype(np.int32), int(self._rng.integers(2**62))
        for block in np.array_split(shoppers, max(BLOCKS_AN_EPOCH, len(trails.items) // MAX_BLOCK_ENTRIES)):
            if len(block):
                self._learn(trails, block, pool, seed)

    def model(self) -> FactorModel:
        targets, nothing = self.targets.learnt(), np.zeros((0, self._layout.width), np.float32)
        if not np.isfinite(targets.vectors).all():
            raise BadValueError("learning_rate", "training diverged. Lower it, or raise regularisation.")
        sources = self._sources.learnt() if self._sources else ItemVectors(nothing, nothing, nothing)
        lags = (self._lags.values[0], self._personal_lags.values)
        return FactorModel(self._layout, targets, sources, self._met, self.personal.values, *lags)

    def _meet(self, trails: Trails) -> None:
        """Give random starting values to the items that have not been seen before."""
        met = self._met.copy()
        met[trails.items] = True
        for side in filter(None, (self.targets, self._sources)):
            side.scatter(np.flatnonzero(met & ~self._met).astype(np.int32), self._rng, projections=not self._met.any())
        self._met = met

    def _learn(self, trails: Trails, shoppers: Numbers, pool: Numbers, seed: int) -> None:
        lengths = trails.starts[shoppers + 1] - trails.starts[shoppers]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        rivals = np.empty((offsets[-1], 1 + self._job.settings.negatives), np.int32)
        draw_rivals(trails, shoppers, offsets, pool, self._loss.hard_rivals, seed, rivals)
        targets = self.targets.vectors()
        sources = self._sources.vectors() if self._sources else targets[:0]
        personal, lags = self.personal.values[shoppers], self._lags.values + self._personal_lags.values[shoppers]
        if self._loss.binary:
            sharpness = np.float32(self._epochs**0.5)
            targets, personal = np.tanh(sharpness * targets), BINARY_SCALE * np.tanh(sharpness * personal)
        queries = np.empty((len(rivals), self._layout.width), np.float32)
        pulls, source_gradients = (
            np.empty(rivals.shape, np.float32),
            np.zeros_like(queries[: len(rivals) * bool(self._sources)]),
        )
        personal_gradients, lag_gradients = np.zeros_like(personal), np.zeros_like(lags)
        block = Block(
            shoppers,
            offsets,
            rivals,
            personal,
            lags,
            queries,
            pulls,
            source_gradients,
            personal_gradients,
            lag_gradients,
        )
        fill_gradients(self._layout.terms, trails, targets, sources, self._loss.listwise, block)
        self.targets.gather(rivals, pulls, queries)
        self.targets.step()
        if self._sources:
            self._sources.gather(rivals[:, :1].copy(), np.ones((len(rivals), 1), np.float32), source_gradients)
            self._sources.step()
        self.personal.step(personal_gradients, lengths.astype(np.float32), shoppers)
        self._lags.step(lag_gradients.sum(axis=0, keepdims=True), np.ones(1, np.float32))
        self._personal_lags.step(lag_gradients, np.ones(len(shoppers), np.float32), shoppers)
