"""What every model must do. A new model joins by its name in the settings."""

from typing import get_args

import numpy as np
import pytest

from modiste.cores import core_count, using_threads
from modiste.model import Model
from modiste.recommend.base import Query
from modiste.settings import ModelName
from modiste.store.arrays import load_record, save_record
from tests.recommend.planted import GROUPS, ITEMS, best, content_of, fit, tastes, trails_from, visitor

EVERYTHING = np.ones(ITEMS, bool)
GROUP_OF = np.arange(ITEMS + 2 * GROUPS) % GROUPS
TRAILS = trails_from(tastes())
CONTENT = content_of(ITEMS, words=GROUP_OF[:ITEMS], photos=GROUP_OF[:ITEMS])


@pytest.fixture(scope="module", params=get_args(ModelName))
def name(request):
    return request.param


@pytest.fixture(scope="module")
def model(name):
    return fit(name, TRAILS, CONTENT)[0]


@pytest.fixture
def personal_model(name, model):
    if name == "popular":
        pytest.skip("popular gives everyone one list")
    return model


def test_a_known_shopper_gets_their_own_group(personal_model):
    hits = [GROUP_OF[best(personal_model, Query(TRAILS.of(s), s), 5)] == s % GROUPS for s in range(30)]
    assert np.mean(hits) > 0.9


def test_a_visitor_is_served_from_what_they_saw(personal_model):
    hits = [GROUP_OF[best(personal_model, visitor([g, g + GROUPS]), 5)] == g for g in range(GROUPS)]
    assert np.mean(hits) > 0.9


def test_a_dislike_counts_against_its_kind(personal_model):
    def mean_rank_of_group_one(query):
        return np.flatnonzero(GROUP_OF[best(personal_model, query, ITEMS)] == 1).mean()

    liked, disliked = visitor([1, 7, 0], [1, 1, 1]), visitor([1, 7, 0], [-1, -1, 1])
    assert mean_rank_of_group_one(liked) < ITEMS / 3 < ITEMS / 2 < mean_rank_of_group_one(disliked)


@pytest.mark.parametrize("eligible", [EVERYTHING, ~EVERYTHING])
def test_every_item_gets_a_finite_score(model, eligible):
    for query in (Query(TRAILS.of(3), 3), Query(TRAILS.of(3), 10**6), visitor([5], [-1]), visitor(range(ITEMS))):
        scores = model.scores(query, eligible)
        assert (scores.shape, scores.dtype, np.isfinite(scores).all()) == ((ITEMS,), np.float32, True)


def test_items_added_later_can_be_scored_and_seen(model):
    count = len(GROUP_OF)
    grown = model.with_items(
        content_of(count, words=GROUP_OF, photos=GROUP_OF), np.arange(ITEMS, count, dtype=np.int32)
    )
    scores = grown.scores(visitor([0, ITEMS + 1]), np.ones(count, bool))
    assert scores.shape == (count,)
    assert np.isfinite(scores).all()


def test_a_stored_model_scores_the_same(model, tmp_path):
    save_record(model, tmp_path)
    loaded, query = load_record(Model.__annotations__["recommender"], tmp_path), Query(TRAILS.of(7), 7)
    assert np.array_equal(loaded.scores(query, EVERYTHING), model.scores(query, EVERYTHING))


def test_the_model_does_not_depend_on_the_number_of_threads(name):
    if core_count() < 2:
        pytest.skip("needs two cores")
    scores = []
    for threads in (1, 2):
        with using_threads(threads):
            trained = fit(name, TRAILS, CONTENT, threads=threads, epochs=3)[0]
        scores.append(trained.scores(Query(TRAILS.of(7), 7), EVERYTHING))
    assert np.array_equal(*scores)


@pytest.mark.parametrize("lists", [[[0]], [[0, 1], []], [[0, 1, 2], [2, 1, 0]]])
def test_a_shop_with_almost_nothing_trains(name, lists):
    trained = fit(name, trails_from(lists), content_of(3), epochs=3)[0]
    assert np.isfinite(trained.scores(visitor([0]), np.ones(3, bool))).all()
