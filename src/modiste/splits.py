"""Dividing a log into what a model learns from and what it is asked about."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from modiste.content import Mask
from modiste.events import NO_TIME, STRENGTH, Log

SplitName = Literal["time", "last", "random"]


@dataclass(frozen=True)
class Split:
    name: SplitName
    training: Log
    held_out: Log
    cut: int | None = None  # microseconds since 1970

    @classmethod
    def of(cls, name: SplitName, log: Log, held: Mask, cut: int | None = None) -> "Split":
        return cls(name, log.take(~held), log.take(held), cut)


def cut_for(log: Log, share: float) -> int | None:
    """The time from which about `share` of the events happened. None if the times cannot divide the log so."""
    if not len(log):
        return None
    cut = int(np.quantile(log.times, 1 - share, method="higher"))  # events with no time sort first, as they should
    if cut == log.times.min() != NO_TIME:
        later = log.times[log.times > cut]
        return int(later.min()) if len(later) else None
    return None if cut == NO_TIME else cut


def at_time(log: Log, cut: int) -> Split:
    """One cut for all, so that nobody's future informs anybody's past. An event at the cut is held out."""
    return Split.of("time", log, log.times >= cut, cut)


def leave_last_out(log: Log) -> Split:
    """Hold out each shopper's last basket, whole, with any later returns, unless it is their only one."""
    log = log.in_order()
    moves_on = (np.diff(log.moments, prepend=log.moments[:1]) != 0) | (np.diff(log.shoppers, prepend=-1) != 0)
    baskets, liked = np.cumsum(moves_on), STRENGTH[log.kinds] > 0
    first = np.full(log.shoppers.max(initial=0) + 1, len(log) + 1)
    last = np.zeros_like(first)
    np.minimum.at(first, log.shoppers[liked], baskets[liked])
    np.maximum.at(last, log.shoppers[liked], baskets[liked])
    return Split.of("last", log, (last > first)[log.shoppers] & (baskets >= last[log.shoppers]))


def leave_random_out(log: Log, rng: np.random.Generator) -> Split:
    """Hold out all that each shopper did with one of their items, drawn at random, unless it is their only one."""
    log = log.in_order()
    firsts = _first_likings(log)
    counts = np.bincount(log.shoppers[firsts])
    able = counts > 1
    drawn = firsts[(np.cumsum(counts) - counts)[able] + rng.integers(counts[able])]
    return Split.of("random", log, np.isin(_pairs(log), _pairs(log)[drawn]))


def of_regulars(log: Log, least: int) -> Log:
    """The events of shoppers who showed a liking for at least so many items."""
    counts = np.bincount(log.shoppers[_first_likings(log)], minlength=log.shoppers.max(initial=0) + 1)
    return log.take(counts[log.shoppers] >= least)


def _pairs(log: Log) -> np.ndarray:
    return log.shoppers.astype(np.int64) << 32 | log.items


def _first_likings(log: Log) -> np.ndarray:
    """The first row in which each shopper showed a liking for each of their items, in the log's order."""
    rows = np.flatnonzero(STRENGTH[log.kinds] > 0)
    return rows[np.sort(np.unique(_pairs(log)[rows], return_index=True)[1])]
