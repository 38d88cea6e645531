"""What happens only past a size, with the sizes lowered."""

import numpy as np
import pytest

from modiste import nearest
from modiste.model import Model
from modiste.nearest import Focus, Index
from modiste.ranking import top
from modiste.recommend.base import Query
from modiste.recommend.ensemble import fitting, holdout
from modiste.recommend.factors import trainer
from modiste.store.arrays import load_record, save_record
from tests.recommend.planted import GROUPS, best, content_of, fit, tastes, trails_from

COUNT, CLUSTERS = 24_000, 40


@pytest.fixture(scope="module", autouse=True)
def low_limits():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "LARGE_CATALOG": 1_000,
            "FEW_ALLOWED": 200,
            "LEAST_SCANNED": 3_000,
            "SAMPLE": 3_000,
        }.items():
            patch.setattr(nearest, name, value)
        yield


@pytest.fixture(scope="module")
def space():
    rng = np.random.default_rng(0)
    centres, clusters = rng.standard_normal((CLUSTERS, 33)), np.arange(COUNT) % CLUSTERS
    vectors = (centres[clusters] + 0.7 * rng.standard_normal((COUNT, 33))).astype(np.float32)
    queries = (centres + 0.5 * rng.standard_normal(centres.shape)).astype(np.float32)
    return vectors, queries, clusters, Index.of(COUNT, vectors.__getitem__, queries)


def found_by(index, vectors, query, allowed, scored=None):
    def exact(items):
        (scored if scored is not None else []).append(len(items))
        return vectors[items] @ query

    return top(index.scores(query, Focus((allowed,), 10), exact), allowed, 10)


@pytest.mark.parametrize("share", [1, 0.3, 0.05, 0.005, 0.0002, 0])
@pytest.mark.parametrize("far_from_the_query", [False, True])
def test_the_index_keeps_the_top_ten_under_any_filter(space, share, far_from_the_query):
    vectors, queries, clusters, index = space
    rng, kept, scored = np.random.default_rng(1), [], []
    for query in queries:
        scores = vectors @ query
        allowed = rng.permutation(COUNT) < share * COUNT
        if far_from_the_query:  # whole clusters, as a category would be
            means = np.bincount(clusters, scores).argsort().argsort()[clusters]
            allowed = np.lexsort((np.arange(COUNT), means)).argsort() < share * COUNT
        wanted, found = top(scores, allowed, 10), found_by(index, vectors, query, allowed, scored)
        assert len(found) == len(wanted) and allowed[found].all()
        kept += np.isin(wanted, found).tolist()
    assert sum(kept) >= 0.95 * len(kept)
    assert max(scored) < COUNT / 40


def test_the_index_finds_the_few_long_vectors_among_a_long_tail_of_short_ones():
    rng = np.random.default_rng(2)
    directions = rng.standard_normal((6, 33))
    vectors = directions[np.arange(COUNT) % 6] + 0.15 * rng.standard_normal((COUNT, 33))
    vectors = (vectors * rng.beta(1, 3, (COUNT, 1))).astype(np.float32)
    queries = (directions[np.arange(60) % 6] + rng.standard_normal((60, 33))).astype(np.float32)
    index, everything = Index.of(COUNT, vectors.__getitem__, queries), np.ones(COUNT, bool)
    kept = [np.isin(top(vectors @ q, everything, 10), found_by(index, vectors, q, everything)) for q in queries]
    assert np.mean(kept) >= 0.95


def test_an_item_that_came_or_changed_after_the_index_is_found(space):
    vectors, queries, _, index = space
    later = np.vstack([vectors, 3 * queries[:1]])
    later[5] = 2 * queries[0]
    found = found_by(index.with_items(np.int32([5, COUNT])), later, queries[0], np.ones(COUNT + 1, bool))
    assert found[:2].tolist() == [COUNT, 5]


@pytest.mark.parametrize("name", ["ensemble", "context", "bpr-mf"])
def test_a_stored_model_lists_through_its_index_what_it_would_without(name, tmp_path):
    count, groups = 3_000, np.arange(3_000) % GROUPS
    trails = trails_from(tastes(1_500, 8, count))
    save_record(fit(name, trails, content_of(count, words=groups, photos=groups), epochs=3)[0], tmp_path)
    model, allowed, kept = load_record(Model.__annotations__["recommender"], tmp_path), groups != 0, []
    for shopper in range(24):
        query, everything = Query(trails.of(shopper), shopper), np.ones(count, bool)
        exact, focused = (model.scores(query, everything, focus) for focus in (None, Focus((allowed,), 30)))
        kept += np.isin(top(exact, allowed, 10), top(focused, allowed, 10)).tolist()
        assert np.mean(np.isclose(exact, focused, atol=0.01)) < 0.7  # the rest were spared
    assert np.mean(kept) >= 0.9  # hundreds of a group's items are all but tied


def test_very_many_events_are_learnt_from_in_one_fit(monkeypatch):
    monkeypatch.setattr(fitting, "MANY_EVENTS", 1_000)
    monkeypatch.setattr(fitting, "MOST_VISITS", 10_000)
    monkeypatch.setattr(holdout, "MOST_HIDDEN", 100)
    monkeypatch.setattr(trainer, "WIDEST_POOL", 100)
    monkeypatch.setattr(trainer, "POOL_SAMPLE", 40)
    trails = trails_from(tastes(400))
    model = fit("ensemble", trails)[0]
    assert len(model.sources.peers.items) == len(trails.items)
    assert np.mean([best(model, Query(trails.of(s), s), 5) % GROUPS == s % GROUPS for s in range(30)]) > 0.9
    assert 50 < next(holdout.folds(trails, np.random.default_rng(0))).hidden.sum() < 150
