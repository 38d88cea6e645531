"""What shoppers did: the raw log, and the trails that models read."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from modiste.content import Floats, Mask, Numbers
from modiste.kernels import kernel
from modiste.tables import EventKind

NO_TIME = np.iinfo(np.int64).min
MICROSECONDS_A_DAY = 86_400e6

# How much each kind says for or against an item, in the order of EventKind.
STRENGTH = np.array([0.25, 0.6, 0.7, 1.0, -0.5, -1.0], np.float32)
VIEW, LIKE, CART, PURCHASE, RETURN, DISLIKE = (int(kind) for kind in EventKind)


@dataclass(frozen=True)
class Log:
    """Events in no particular order. Each anonymous order has a shopper number of its own."""

    shoppers: Numbers
    items: Numbers
    kinds: NDArray[np.int8]
    times: NDArray[np.int64]  # microseconds since 1970, or NO_TIME
    positions: NDArray[np.int64]  # orders the events that have no time; NO_TIME where there is none
    quantities: Numbers

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: Mask | NDArray[np.intp]) -> "Log":
        return Log(*(getattr(self, column.name)[rows] for column in fields(self)))

    def in_order(self) -> "Log":
        """Shopper by shopper, oldest first. Timed events follow positioned ones."""
        return self.take(np.lexsort((self.items, self.kinds, self.moments, self.times != NO_TIME, self.shoppers)))

    @property
    def moments(self) -> NDArray[np.int64]:
        return np.where(self.times == NO_TIME, self.positions, self.times)


class Trail(NamedTuple):
    """The distinct items that one shopper met, oldest first."""

    items: Numbers
    weights: Floats  # below zero for an item that was returned or disliked
    steps: Numbers  # items of one step are a basket, and have no order among them
    days: NDArray[np.float64]  # since 1970, or NaN

    @property
    def owned(self) -> Numbers:
        return self.items[self.weights == STRENGTH[PURCHASE]]

    def then_viewed(self, seen: Numbers, day: float) -> "Trail":
        """This trail followed by views, oldest first."""
        viewed = np.array(list(dict.fromkeys(seen[::-1].tolist()))[::-1], np.int32)
        known = dict(zip(self.items.tolist(), self.weights.tolist(), strict=True))
        weights = np.array([known.get(item, STRENGTH[VIEW]) for item in viewed.tolist()], np.float32)
        steps = np.arange(len(viewed), dtype=np.int32) + (self.steps[-1] + 1 if len(self.steps) else 0)
        earlier = self.take(~np.isin(self.items, viewed))
        later = Trail(viewed, weights, steps, np.full(len(viewed), day))
        return Trail._make(np.concatenate([getattr(earlier, name), getattr(later, name)]) for name in self._fields)

    def take(self, entries: Mask | slice) -> "Trail":
        return Trail(self.items[entries], self.weights[entries], self.steps[entries], self.days[entries])


NO_TRAIL = Trail(np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, np.int32), np.zeros(0))


class Trails(NamedTuple):
    """Every shopper's trail, end to end: shopper `s` has the entries from `starts[s]` up to `starts[s + 1]`."""

    starts: NDArray[np.int64]
    items: Numbers
    weights: Floats
    steps: Numbers
    days: NDArray[np.float64]

    @property
    def shopper_count(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def shoppers(self) -> Numbers:
        """The shopper of each entry."""
        return np.repeat(np.arange(self.shopper_count, dtype=np.int32), self.lengths)

    def of(self, shopper: int) -> Trail:
        return trail_of(self, shopper)

    def keep(self, entries: Mask) -> "Trails":
        starts = np.concatenate([[0], np.cumsum(entries)])[self.starts]
        return Trails(starts, self.items[entries], self.weights[entries], self.steps[entries], self.days[entries])

    def liked(self) -> "Trails":
        return self.keep(self.weights > 0)

    def bought(self) -> "Trails":
        return self.keep(self.weights == STRENGTH[PURCHASE])

    def baskets(self) -> Numbers:
        """For each entry, a number that rises by one from each basket to the next."""
        starts_anew = (np.diff(self.steps, prepend=-1) != 0) | (np.diff(self.shoppers, prepend=-1) != 0)
        return (np.cumsum(starts_anew) - 1).astype(np.int32)

    def ages(self) -> NDArray[np.float64]:
        """Days before the last event. Undated events came before the dated ones, and count as the oldest."""
        ages = self.last_day - self.days
        return np.nan_to_num(ages, nan=np.fmax.reduce(ages, initial=0))

    @property
    def last_day(self) -> float:
        """NaN if nothing has a time."""
        return float(np.fmax.reduce(self.days, initial=np.nan))


@register_jitable
def trail_of(trails: Trails, shopper: int) -> Trail:
    """`Trails.of`, in a form that kernels can call too."""
    span = slice(trails.starts[shopper], trails.starts[shopper + 1])
    return Trail(trails.items[span], trails.weights[span], trails.steps[span], trails.days[span])


def trails_of(log: Log, shopper_count: int) -> Trails:
    """Fold each shopper's events on one item into one entry, at the time of the last."""
    log = log.in_order()
    starts = np.searchsorted(log.shoppers, np.arange(shopper_count + 1))
    moments = log.moments
    moves_on = np.cumsum(np.diff(moments, prepend=moments[:1]) != 0)
    steps = (moves_on - moves_on[starts[log.shoppers]]).astype(np.int32)
    weights = _fold(np.lexsort((log.items, log.shoppers)), log.shoppers, log.items, log.kinds, log.quantities)
    days = np.where(log.times == NO_TIME, np.nan, log.times / MICROSECONDS_A_DAY)
    return Trails(starts, log.items, weights, steps, days).keep(weights != 0)


@kernel(nogil=True)
def _fold(
    order: NDArray[np.intp], shoppers: Numbers, items: Numbers, kinds: NDArray[np.int8], quantities: Numbers
) -> Floats:
    """For a shopper's last event on an item, the item's weight; else zero. `order` puts such events side by side."""
    weights = np.zeros(len(items), np.float32)
    weight, owned = np.float32(0), 0
    for place, event in enumerate(order):
        kind = kinds[event]
        if kind == PURCHASE:
            owned += quantities[event]
        elif kind == RETURN:
            owned = max(0, owned - quantities[event])
        # Sending one of two sizes back is no verdict, and a second look does not take a verdict back.
        if kind == DISLIKE or (kind == RETURN and owned == 0):
            weight = STRENGTH[kind]
        elif kind != VIEW or weight >= 0:
            weight = max(weight, STRENGTH[kind])
        following = order[min(place + 1, len(order) - 1)]
        if following == event or items[following] != items[event] or shoppers[following] != shoppers[event]:
            weights[event] = weight
            weight, owned = np.float32(0), 0
    return weights
