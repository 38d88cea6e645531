"""How good a ranking is, and how sure we can be of that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modiste.content import Mask

RESAMPLES = 1_000
TAIL = 0.025  # on each side of a 95% interval
_NORMAL_REACH = 1.96  # standard deviations to that tail


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% confidence interval. An end is None where the data cannot bound it."""

    value: float
    low: float | None = None
    high: float | None = None

    def __format__(self, spec: str) -> str:
        value, low, high = ("?" if end is None else format(end, spec) for end in (self.value, self.low, self.high))
        return value if self.low is None and self.high is None else f"{value} ({low}–{high})"


def aucs(wanted: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """For each wanted score, the share of the rivals' scores that it beats. A tie counts half."""
    if not len(rivals):
        return np.full(len(wanted), np.nan)
    twice_won = [np.count_nonzero(rivals < score) + np.count_nonzero(rivals <= score) for score in wanted]
    return np.array(twice_won) / (2 * len(rivals))


def chance_in_top(score: float, rivals: np.ndarray, k: int) -> float:
    """The chance that a score is among the best k, if ties fall at random."""
    return float(np.clip((k - np.count_nonzero(rivals > score)) / (1 + np.count_nonzero(rivals == score)), 0, 1))


def ndcg(hits: Mask, wanted: int, k: int) -> float:
    """`hits` marks the places of a list that hold one of the `wanted` items."""
    gains = 1 / np.log2(np.arange(k) + 2)
    return float(gains[np.flatnonzero(hits[:k])].sum() / gains[:wanted].sum())


def mean_of(values: ArrayLike, groups: ArrayLike | None = None) -> Estimate | None:
    """Of values from 0 to 1, leaving out NaN. Values of one group are not independent, so they are drawn together."""
    values = np.asarray(values, float)
    known = ~np.isnan(values)
    if not known.any():
        return None
    labels = np.arange(len(values)) if groups is None else np.asarray(groups)
    members = np.unique(labels[known], return_inverse=True)[1]
    sums, sizes, mean = np.bincount(members, values[known]), np.bincount(members), float(values[known].mean())
    if np.ptp(sums / sizes) == 0:  # resampling would claim certainty, though other values may just not have come up
        unseen = 1 - TAIL ** (1 / len(sums))
        return Estimate(mean, mean * (1 - unseen), mean + unseen * (1 - mean))
    return Estimate(mean, *_ends(_resampled(len(sums), lambda rows: sums[rows].sum() / sizes[rows].sum())))


def ratio_of(ours: np.ndarray, theirs: np.ndarray) -> Estimate | None:
    """Of the means of two models' figures for the same shoppers, who are drawn for both at once."""
    known = ~np.isnan(ours + theirs)
    ours, theirs = ours[known], theirs[known]
    if not theirs.any():
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = _resampled(len(ours), lambda rows: ours[rows].sum() / theirs[rows].sum())
    return Estimate(float(ours.sum() / theirs.sum()), *_ends(np.where(np.isnan(ratios), 1, ratios)))


def pooled_auc(real: np.ndarray, made_up: np.ndarray) -> Estimate | None:
    """How often any real score beats any made-up one. They come in pairs."""
    if not len(real):
        return None
    wins, losses = aucs(real, made_up), 1 - aucs(made_up, real)
    value = float(wins.mean())
    if value in (0, 1):
        return mean_of(wins)
    reach = _NORMAL_REACH * float((wins + losses).std()) / len(real) ** 0.5  # DeLong's, with the pairs' covariance
    return Estimate(value, max(0.0, value - reach), min(1.0, value + reach))


def coverage_of(lists: Sequence[np.ndarray], item_count: int) -> Estimate:
    """The share of the catalog that is in some list."""
    owners = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    distinct, items = np.unique(np.concatenate(lists), return_inverse=True)

    def covered(rows: np.ndarray) -> float:
        return np.count_nonzero(np.bincount(items, np.bincount(rows, minlength=len(lists))[owners])) / item_count

    # A resample repeats lists and so covers less. Only its spread is of use.
    value, reach = len(distinct) / item_count, _NORMAL_REACH * float(_resampled(len(lists), covered).std())
    return Estimate(value, max(0.0, value - reach), min(1.0, value + reach))


def _resampled(count: int, figure: Callable[[np.ndarray], float]) -> np.ndarray:
    rng = np.random.default_rng(0)
    return np.array([figure(rng.integers(count, size=count)) for _ in range(RESAMPLES)])


def _ends(resampled: np.ndarray) -> list[float | None]:
    return [
        float(end) if np.isfinite(end) else None for end in np.quantile(resampled, [TAIL, 1 - TAIL], method="nearest")
    ]
