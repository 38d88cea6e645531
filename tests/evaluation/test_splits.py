import numpy as np
import pytest

from modiste.events import NO_TIME, PURCHASE, RETURN, Log
from modiste.splits import at_time, cut_for, leave_last_out, leave_random_out, of_regulars


def log_of(*events, timed=True):
    """Each event is a shopper, an item, a moment and perhaps a kind."""
    shoppers, items, moments, kinds = np.array([(*event, PURCHASE)[:4] for event in events]).T
    none = np.full(len(items), NO_TIME)
    times, positions = (moments, none) if timed else (none, moments)
    ones = np.ones(len(items), np.int32)
    return Log(shoppers.astype(np.int32), items.astype(np.int32), kinds.astype(np.int8), times, positions, ones)


def test_one_cut_serves_every_shopper():
    log = log_of((0, 0, 1), (0, 1, 5), (1, 0, 2), (1, 2, 7), (2, 2, 7))
    split = at_time(log, 5)
    assert sorted(split.training.times) == [1, 2]
    assert sorted(split.held_out.times) == [5, 7, 7]


@pytest.mark.parametrize(
    ("moments", "timed", "cut"),
    [(range(100), True, 90), ([3] * 99 + [8], True, 8), ([3] * 100, True, None), (range(100), False, None)],
)
def test_a_cut_leaves_events_on_both_sides(moments, timed, cut):
    assert cut_for(log_of(*((0, 0, moment) for moment in moments), timed=timed), 0.1) == cut


@pytest.mark.parametrize("timed", [True, False])
def test_the_last_basket_is_held_out_whole_with_what_follows(timed):
    log = log_of((0, 9, 1), (0, 1, 2), (0, 2, 2), (0, 3, 2), (0, 2, 3, RETURN), (1, 4, 1), (1, 5, 1), timed=timed)
    split = leave_last_out(log)
    assert sorted(split.held_out.items) == [1, 2, 2, 3]
    assert sorted(split.training.items) == [4, 5, 9]


def test_the_random_split_takes_all_events_of_one_item_whatever_its_number():
    events = [(shopper, item, 0) for shopper in range(900) for item in (0, 1, 2, 2, 2)]
    split = leave_random_out(log_of(*events, (900, 0, 0)), np.random.default_rng(0))
    held, kept = (set(zip(log.shoppers, log.items, strict=True)) for log in (split.held_out, split.training))
    assert sorted(shopper for shopper, _ in held) == list(range(900))
    assert not held & kept
    assert np.bincount([item for _, item in held]) == pytest.approx([300] * 3, abs=45)


def test_regulars_are_counted_by_distinct_items():
    log = log_of((0, 1, 1), (0, 1, 2), (0, 2, 3), (1, 1, 1), (1, 2, 2), (1, 3, 3))
    assert set(of_regulars(log, 3).shoppers) == {1}
