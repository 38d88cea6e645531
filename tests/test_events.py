import numpy as np
import pytest

from modiste.events import CART, DISLIKE, NO_TIME, PURCHASE, RETURN, STRENGTH, VIEW, Log, trails_of


def trails(*events, shoppers=1):
    """Of (shopper, item, kind, time, position) rows."""
    columns = np.array([(*event, 1) for event in events], np.int64).reshape(-1, 6).T
    types = (np.int32, np.int32, np.int8, np.int64, np.int64, np.int32)
    return trails_of(Log(*(column.astype(kind) for column, kind in zip(columns, types, strict=True))), shoppers)


@pytest.mark.parametrize(
    ("kinds", "verdict"),
    [
        ([VIEW, CART, VIEW], CART),
        ([PURCHASE, RETURN, VIEW], RETURN),
        ([PURCHASE, PURCHASE, RETURN], PURCHASE),
        ([DISLIKE, PURCHASE], PURCHASE),
        ([PURCHASE, DISLIKE], DISLIKE),
    ],
)
def test_events_on_one_item_fold_into_a_verdict(kinds, verdict):
    trail = trails(*((0, 5, kind, time, NO_TIME) for time, kind in enumerate(kinds))).of(0)
    assert (trail.items.tolist(), trail.weights.tolist()) == ([5], [STRENGTH[verdict]])


def test_timed_events_follow_positioned_ones_and_ties_are_a_basket():
    found = trails(
        *((1, item, PURCHASE, 7, NO_TIME) for item in (3, 4)),
        (1, 2, PURCHASE, NO_TIME, 99),
        (1, 9, PURCHASE, NO_TIME, 50),
        shoppers=3,
    )
    assert found.lengths.tolist() == [0, 4, 0]
    assert (found.of(1).items.tolist(), found.of(1).steps.tolist()) == ([9, 2, 3, 4], [0, 1, 2, 2])


def test_a_later_view_moves_an_item_to_the_end_and_keeps_it_owned():
    trail = trails((0, 1, PURCHASE, 1, NO_TIME), (0, 2, VIEW, 2, NO_TIME)).of(0).then_viewed(np.array([3, 1]), 5.0)
    assert (trail.items.tolist(), trail.owned.tolist()) == ([2, 3, 1], [1])


def test_no_events_make_empty_trails():
    assert trails(shoppers=2).lengths.tolist() == [0, 0]
