"""Choosing the split that a shop's events allow."""

from datetime import UTC, datetime, timedelta

import numpy as np

from modiste.errors import BadValueError
from modiste.evaluation.options import SplitOptions
from modiste.events import NO_TIME, Log
from modiste.splits import Split, at_time, cut_for, leave_last_out, leave_random_out

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def divide(log: Log, options: SplitOptions, seed: int, notes: list[str]) -> Split:
    """The split that was asked for, or else the next that the events allow, with a note that says so."""
    if options.cut is not None:
        return _at_given_time(log, options.cut, options)
    if options.split == "time":
        if (cut := cut_for(log, options.holdout)) is not None:
            return at_time(log, cut)
        notes.append(
            "Too few events have different times for a time cut, so each shopper's last basket is held out instead. "
            "That lets models learn from other shoppers' later purchases, which flatters them."
        )
    if options.split != "random":
        if len((split := leave_last_out(log)).held_out):
            return split
        notes.append("No shopper has a second basket, so one item of each is held out at random instead.")
    return leave_random_out(log, np.random.default_rng(seed))


def described(split: Split) -> str:
    if split.cut is not None:
        return f"everything from {_written(split.cut)} on"
    return "each shopper's last basket" if split.name == "last" else "one item of each shopper, drawn at random"


def _at_given_time(log: Log, when: datetime, options: SplitOptions) -> Split:
    if options.split != "time":
        raise BadValueError("cut", f"goes with the time split, not with {options.split!r}. Leave out one of the two.")
    times = log.times[log.times != NO_TIME]
    if not len(times):
        raise BadValueError("cut", "the shop's events have no times. Leave it out.")
    split = at_time(log, (when.replace(tzinfo=when.tzinfo or UTC) - _EPOCH) // _MICROSECOND)
    if not len(split.training) or not len(split.held_out):
        span = f"{_written(times.min())} and {_written(times.max())}"
        raise BadValueError("cut", f"leaves no events on one side. Choose a time between {span}.")
    return split


def _written(time: int) -> str:
    return f"{_EPOCH + int(time) * _MICROSECOND:%Y-%m-%d %H:%M} UTC"
