"""Each term of the first paper's score finds the signal that it is for."""

import numpy as np
import pytest

from modiste.events import Trails
from modiste.recommend.base import Query
from modiste.recommend.factors.kernels import Block, fill_gradients
from modiste.recommend.factors.layout import Layout
from tests.recommend.planted import GROUPS, ITEMS, best, chains, content_of, fit, tastes, trails_from, visitor


@pytest.mark.parametrize("name", ["context", "fossil", "fpmc", "ensemble"])
def test_transitions_tell_what_comes_next_from_what_came_before(name):
    model, _ = fit(name, trails_from(chains()), without=("history",) if name != "ensemble" else ())
    ahead = [best(model, visitor([i + 1, i + 2, i + 3]), 1, among=[i, i + 4])[0] == i + 4 for i in range(ITEMS - 4)]
    assert np.mean(ahead) > 0.9


def test_without_transitions_the_order_of_a_history_does_not_count():
    model, _ = fit("context", trails_from(chains()), without=("transitions",))
    assert np.allclose(model.vector(visitor([1, 2, 3])), model.vector(visitor([3, 2, 1])), atol=1e-5)


@pytest.mark.parametrize("lag", [1, 2])
def test_the_larger_weight_goes_to_the_lag_that_predicts(lag):
    lists = np.random.default_rng(0).integers(ITEMS, size=(6000, 3))
    lists[:, 2] = (lists[:, 2 - lag] + 1) % ITEMS
    trails = trails_from([items for items in lists if len(set(items)) == 3])
    model, _ = fit("fossil", trails, without=("history",), lags=2)
    assert model.lag_weights.argmax() + 1 == lag


def test_a_basket_has_no_order():
    model, _ = fit("context", trails_from(chains()))
    one, other = (
        visitor(items).trail._replace(steps=np.array([0, 1, 1], np.int32)) for items in ([9, 4, 5], [9, 5, 4])
    )
    assert np.allclose(model.vector(Query(one)), model.vector(Query(other)), atol=1e-5)


@pytest.mark.parametrize(
    ("name", "signal", "without", "found"),
    [
        ("context", "words", (), True),
        ("context", "photos", (), True),
        ("vbpr", "photos", (), True),
        ("ensemble", "words", (), True),
        ("ensemble", "photos", (), True),
        ("context", "words", ("attributes",), False),
        ("context", "photos", ("visual",), False),
    ],
)
def test_an_item_added_after_training_is_judged_by_its_content(name, signal, without, found):
    groups, trails = np.arange(ITEMS + GROUPS) % GROUPS, trails_from(tastes())
    model, _ = fit(name, trails, content_of(ITEMS, **{signal: groups[:ITEMS]}), without=without)
    new = np.arange(ITEMS, len(groups), dtype=np.int32)
    model = model.with_items(content_of(len(groups), **{signal: groups}), new)
    right = [best(model, Query(trails.of(s), s), 1, len(groups), new)[0] % GROUPS == s % GROUPS for s in range(60)]
    assert np.mean(right) > 0.9 if found else np.mean(right) < 0.3


def test_training_stops_on_validation_and_finds_nothing_in_noise():
    rng = np.random.default_rng(0)
    _, planted = fit("context", trails_from(tastes()), epochs=200)
    _, noise = fit("context", trails_from([rng.choice(ITEMS, 6, replace=False) for _ in range(500)]), epochs=200)
    assert max(planted.curve) > 0.85
    assert max(noise.curve) < 0.56
    assert len(planted.curve) < 100 > len(noise.curve)


@pytest.mark.parametrize("listwise", [False, True])
def test_gradients_agree_with_the_score_as_written(listwise):
    rng, layout = np.random.default_rng(0), Layout(7, personal=(4, 7), history=(1, 7), transitions=(1, 4), alpha=0.5)
    items, steps, weights = (
        np.array([0, 1, 2, 3], np.int32),
        np.array([0, 1, 1, 2], np.int32),
        np.float32([1, 0.25, 1, 0.7]),
    )
    rivals = np.column_stack([items, rng.integers(4, 8, (4, 3))]).astype(np.int32)
    values = {"targets": (8, 7), "sources": (8, 7), "personal": (1, 3), "lags": (1, 2)}
    values = {name: rng.normal(0, 0.5, shape) for name, shape in values.items()}

    def likelihood(targets, sources, personal, lags):
        total = 0
        for entry in range(4):
            others, query = np.arange(4) != entry, np.r_[1, 0, 0, 0, personal[0]]
            query[1:] += (weights[others] / weights[others].mean() @ sources[items[others]])[1:] / 3**0.5
            for lag in range(steps[entry]):
                query[1:4] += lags[0, lag] * sources[items[steps == steps[entry] - 1 - lag], 1:4].mean(axis=0)
            odds = np.exp(targets[rivals[entry, 1:]] @ query - targets[items[entry]] @ query)
            total -= weights[entry] * (np.log1p(odds.sum()) if listwise else np.log1p(odds).mean())
        return total

    def slope(name):
        nudges = 1e-6 * np.eye(values[name].size).reshape(-1, *values[name].shape)
        rises = [likelihood(**values | {name: values[name] + nudge}) - likelihood(**values) for nudge in nudges]
        return np.reshape(rises, values[name].shape) / 1e-6

    targets, sources, personal, lags = (value.astype(np.float32) for value in values.values())
    results = (np.zeros(shape, np.float32) for shape in ((4, 7), (4, 4), (4, 7), (1, 3), (1, 2)))
    block = Block(rivals, personal, lags, np.ones((1, 7), np.float32), *results)
    trails = Trails(np.array([0, 4]), items, weights, steps, np.full(4, np.nan))
    fill_gradients(layout.terms, trails, targets, sources, listwise, block)

    by_target = np.zeros((8, 7))
    np.add.at(by_target, rivals, block.pulls[..., None] * block.queries[:, None])
    assert np.allclose(by_target, slope("targets"), atol=1e-3)
    assert np.allclose(block.source_gradients, slope("sources")[:4], atol=1e-3)
    assert np.allclose(block.personal_gradients, slope("personal"), atol=1e-3)
    assert np.allclose(block.lag_gradients, slope("lags"), atol=1e-3)
