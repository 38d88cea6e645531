import numpy as np
import pytest

from modiste.metrics import aucs, chance_in_top, coverage_of, mean_of, ndcg, pooled_auc, ratio_of


def test_ties_count_as_chance():
    assert aucs(np.array([2, 0, 9]), np.array([1, 2, 2, 3])).tolist() == [0.5, 0, 1]
    assert chance_in_top(1, np.ones(3), 1) == 0.25
    assert chance_in_top(1, np.array([2, 1, 0]), 2) == 0.5
    assert chance_in_top(1, np.array([2, 2, 1]), 2) == 0


def test_ndcg_is_relative_to_the_best_possible_list():
    assert ndcg(np.array([False, False, True]), 1, 10) == 0.5
    assert ndcg(np.ones(10, bool), 25, 10) == 1
    assert ndcg(np.array([False, False, True]), 1, 2) == 0


def test_an_interval_has_the_textbook_width():
    estimate = mean_of([1] * 100 + [0] * 300 + [np.nan] * 50)
    reach = 1.96 * (0.25 * 0.75 / 400) ** 0.5
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.25, 0.25 - reach, 0.25 + reach), abs=0.006)


def test_repeating_a_groups_values_adds_no_certainty():
    values = np.random.default_rng(0).random(50)
    once, repeated = mean_of(values), mean_of(np.repeat(values, 9), np.repeat(np.arange(50), 9))
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_no_hits_is_not_certainty():
    assert mean_of(np.zeros(20)).high == pytest.approx(0.168, abs=0.001)
    assert mean_of([np.nan]) is None


def test_a_ratio_is_paired_and_may_be_unbounded():
    values = np.random.default_rng(0).random(30)
    ratio = ratio_of(2 * values, values)
    assert (ratio.low, ratio.high) == pytest.approx((2, 2))
    assert ratio_of(values, np.eye(30)[0]).high is None
    assert ratio_of(values, np.zeros(30)) is None


def test_the_pooled_interval_holds_the_truth_about_as_often_as_it_says():
    rng = np.random.default_rng(0)
    estimates = [pooled_auc(rng.normal(size=60), rng.normal(size=60)) for _ in range(200)]
    assert 0.9 <= np.mean([estimate.low <= 0.5 <= estimate.high for estimate in estimates]) < 0.99


def test_coverage_counts_each_item_once():
    coverage = coverage_of([np.array([0, 1]), np.array([1, 2])], 10)
    assert coverage.low < coverage.value == 0.3 < coverage.high
