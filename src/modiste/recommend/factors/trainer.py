"""The one trainer of every factor model."""

from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from modiste.content import Floats, Numbers
from modiste.cores import kernel_threads
from modiste.errors import BadValueError
from modiste.events import Trails
from modiste.recommend.base import Job
from modiste.recommend.factors.kernels import Block, fill_gradients
from modiste.recommend.factors.layout import NOTHING, Layout
from modiste.recommend.factors.model import FactorModel, ItemVectors
from modiste.recommend.factors.parameters import ItemParameters, Parameters
from modiste.recommend.factors.rivals import draw_rivals
from modiste.recommend.factors.start import starting_vectors
from modiste.recommend.factors.validation import Validation

BLOCKS_AN_EPOCH = 16
MAX_BLOCK_ENTRIES = 250_000
WIDEST_POOL, POOL_SAMPLE = 65_000, 30_000  # items
BINARY_SCALE = np.float32(0.15)  # makes a full match of 64 bits worth about 10 in log odds
ENTRIES_A_THREAD = 20_000  # with fewer, threads spend longer waiting for each other than working
DROPOUT_PATTERNS = 251
PATIENCE = 3  # epochs with no gain in validation AUC
EPOCHS_UNVALIDATED = 25  # in a shop too small to spare events
TOO_MANY_TO_RESTART = 600_000  # events
# With no trail to read, visual taste is slow to start, and validation has no new items to show that by.
EPOCHS_TO_SEE = 6
LEAST_GAIN = 0.0005
LAG_PENALTY = 1.0  # holds a shopper's lag weights near everyone's


@dataclass(frozen=True)
class Loss:
    listwise: bool = False  # softmax over an event's rivals, which suits the top of a list; else pairwise (BPR)
    binary: bool = False  # score by tanh of the vectors, ever sharper, so that their signs can serve as codes
    hard_rivals: Numbers = field(default_factory=lambda: np.zeros((0, 0), np.int32))  # by shopper


def fit_factors(layout: Layout, job: Job, loss: Loss | None = None) -> FactorModel:
    """Find the best number of epochs on a validation split, then learn for that many from every event.

    Where that split is a tiny share of the events, starting again would gain nothing, and one more epoch takes it in.
    """
    trainer = Trainer(layout, job, loss)
    epochs = trainer.search()[1]
    if layout.photos != NOTHING and not layout.reads_trail:
        epochs = max(epochs, min(job.settings.epochs, EPOCHS_TO_SEE))
    return trainer.run(1) if len(job.trails.items) > TOO_MANY_TO_RESTART else Trainer(layout, job, loss).run(epochs)


class Trainer:
    def __init__(self, layout: Layout, job: Job, loss: Loss | None = None) -> None:
        settings, shopper_count = job.settings, job.trails.shopper_count
        rate, penalty = settings.learning_rate, settings.regularisation
        self._layout, self._job, self._loss = layout, job, loss or Loss()
        self._epochs = 0
        self._rng = np.random.default_rng(settings.seed)
        self._targets = ItemParameters(layout, job.content, rate, penalty, bias=layout.bias)
        self._sources = ItemParameters(layout, job.content, rate, penalty, bias=False) if layout.reads_trail else None
        self._personal = Parameters(shopper_count, np.ones(np.diff(layout.personal), np.float32), rate, penalty)
        free_lags = np.full(layout.lags, layout.learns_lags, np.float32)
        self._lags = Parameters(1, free_lags, rate, 0)
        self._lags.values[0] = 0.5 / np.arange(1, layout.lags + 1) if layout.learns_lags else 1
        self._personal_lags = Parameters(shopper_count, free_lags, rate, LAG_PENALTY)
        # Only items with events are ever rivals. The others are judged by content alone, as later arrivals will be.
        self._met = np.zeros(job.item_count, bool)

    def search(self) -> tuple[FactorModel, int]:
        """Learn without some events until the model stops doing better on them. Returns the best and its epochs."""
        job, most = self._job, self._job.settings.epochs
        validation = Validation.of(job.trails.liked(), self._rng)
        if not len(validation):
            return self.run(min(most, EPOCHS_UNVALIDATED)), self._epochs
        best_model, best_epochs, best = self.model(), 0, -np.inf
        while self._epochs < min(most, best_epochs + PATIENCE + best_epochs // 5):
            self.run_epoch(validation.training)
            model = self.model()
            auc, gain = validation.figures(model)
            job.curve.append(auc)
            job.progress("Finding how long to learn", self._epochs, most)
            if (figure := gain if self._loss.listwise else auc) > best + LEAST_GAIN:
                best_model, best_epochs, best = deepcopy(model), self._epochs, figure
        return best_model, best_epochs

    def run(self, epochs: int) -> FactorModel:
        liked = self._job.trails.liked()
        for epoch in range(epochs):
            self.run_epoch(liked)
            self._job.progress("Learning tastes", epoch + 1, epochs)
        return self.model()

    def run_epoch(self, trails: Trails) -> None:
        self._met[trails.items] = True
        if not self._epochs:
            self._start(trails)
        self._epochs += 1
        shoppers = self._rng.permutation(np.flatnonzero(trails.lengths)).astype(np.int32)
        pool, seed = np.flatnonzero(self._met).astype(np.int32), int(self._rng.integers(2**62))
        blocks = np.array_split(shoppers, max(BLOCKS_AN_EPOCH, len(trails.items) // MAX_BLOCK_ENTRIES))
        with kernel_threads(1 + len(trails.items) // ENTRIES_A_THREAD):
            for block in filter(len, blocks):
                self._learn(trails, block, self._rivals_for_a_block(pool), seed)

    def model(self) -> FactorModel:
        targets, nothing = self._targets.learnt(), np.zeros((0, self._layout.width), np.float32)
        if not np.isfinite(targets.vectors).all():
            raise BadValueError("learning_rate", "training diverged. Lower it, or raise regularisation.")
        sources = self._sources.learnt() if self._sources else ItemVectors(nothing, nothing, nothing)
        lags = (self._lags.values[0], self._personal_lags.values)
        return FactorModel(self._layout, targets, sources, self._met, self._personal.values, *lags)

    def _start(self, trails: Trails) -> None:
        low, high = self._layout.own
        shoppers, items = starting_vectors(trails, len(self._met), high - low, self._rng)
        for side in filter(None, (self._targets, self._sources)):
            side.own.values[:, low:high] = items
            side.scatter_projections(self._rng)
        if self._layout.personal[0] == low:
            shared = min(high, self._layout.personal[1]) - low
            self._personal.values[:, :shared] = shoppers[:, :shared]

    def _rivals_for_a_block(self, pool: Numbers) -> Numbers:
        """Drawn from all of a large catalog, a block's rivals would touch every item's parameters."""
        return pool if len(pool) <= WIDEST_POOL else self._rng.choice(pool, POOL_SAMPLE, replace=False)

    def _learn(self, trails: Trails, shoppers: Numbers, pool: Numbers, seed: int) -> None:
        lengths = trails.starts[shoppers + 1] - trails.starts[shoppers]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        rivals = np.empty((offsets[-1], 1 + self._job.settings.negatives), np.int32)
        draw_rivals(trails, shoppers, offsets, pool, self._loss.hard_rivals, seed, rivals)
        entries = np.repeat(trails.starts[shoppers] - offsets[:-1], lengths) + np.arange(offsets[-1])
        theirs = Trails(offsets, *(column[entries] for column in trails[1:]))
        as_targets, rivals = self._targets.meet(rivals)
        targets, sources, personal = as_targets.vectors, as_targets.vectors[:0], self._personal.values[shoppers]
        if self._sources:
            as_sources, own = self._sources.meet(theirs.items[:, None])
            sources, theirs = as_sources.vectors, theirs._replace(items=own.ravel())
        if self._loss.binary:
            sharpness = np.float32(self._epochs**0.5)
            targets, personal = np.tanh(sharpness * targets), BINARY_SCALE * np.tanh(sharpness * personal)
        lags = self._lags.values + self._personal_lags.values[shoppers]
        block = Block(
            rivals,
            personal,
            lags,
            self._dropout(),
            queries=np.empty((len(rivals), self._layout.width), np.float32),
            pulls=np.empty(rivals.shape, np.float32),
            source_gradients=np.zeros((len(rivals) if self._sources else 0, self._layout.width), np.float32),
            personal_gradients=np.zeros_like(personal),
            lag_gradients=np.zeros_like(lags),
        )
        fill_gradients(self._layout.terms, theirs, targets, sources, self._loss.listwise, block)

        self._targets.step(as_targets, rivals, block.pulls, block.queries)
        if self._sources:
            self._sources.step(as_sources, own, np.ones(own.shape, np.float32), block.source_gradients)
        self._personal.step(block.personal_gradients, lengths.astype(np.float32), shoppers)
        self._lags.step(block.lag_gradients.sum(axis=0, keepdims=True), np.ones(1, np.float32))
        self._personal_lags.step(block.lag_gradients, np.ones(len(shoppers), np.float32), shoppers)

    def _dropout(self) -> Floats:
        share = self._job.settings.dropout
        kept = self._rng.random((DROPOUT_PATTERNS, self._layout.width), np.float32) >= share
        factors = (kept / (1 - share)).astype(np.float32)
        factors[:, 0] = 1
        return factors
