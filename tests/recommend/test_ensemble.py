import numpy as np

from modiste.recommend.ensemble.holdout import folds
from modiste.recommend.graph import AFTER, BEFORE, SHARED, TOGETHER, item_graph
from tests.recommend.planted import GROUPS, ITEMS, best, content_of, fit, tastes, trails_from, visitor


def dated(choose, shoppers=700, days=500):
    """Shoppers who each buy on six days, whatever `choose(day, rng)` says."""
    rng, lists, times = np.random.default_rng(0), [], []
    for _ in range(shoppers):
        bought = {choose(day, rng): day for day in np.sort(rng.uniform(0, days, 6))}
        lists.append(sorted(bought, key=bought.get))
        times.append(sorted(bought.values()))
    return trails_from(lists, times)


def test_what_sells_now_beats_what_sold_most():
    def choose(day, rng):
        old_hits = rng.integers(10) if rng.random() < 0.5 and day < 380 else rng.integers(10, 100)
        return int(10 + day // 5 + rng.integers(10)) if rng.random() < 0.5 else old_hits

    trails = dated(choose)
    assert (best(fit("popular", trails)[0], visitor([50]), 5) < 10).all()
    assert (best(fit("ensemble", trails)[0], visitor([50]), 5) > 95).all()


def test_a_thin_shop_gets_a_simpler_model_and_is_told():
    model, job = fit("ensemble", trails_from(tastes(shoppers=12, length=4, items=36)), content_of(36))
    assert model.reranker is None
    assert "weighted sum" in job.notes[0]
    assert best(model, visitor([0, GROUPS]), 1, 36)[0] % GROUPS == 0


def test_the_reranker_learns_what_a_weighted_sum_cannot():
    """Shoppers end on an item whose words are like their second-last's, and unlike their last's."""
    rng, groups = np.random.default_rng(0), np.arange(ITEMS) % GROUPS

    def trail():
        first, second = rng.choice(GROUPS, 2, replace=False)
        return [*(GROUPS * rng.choice(ITEMS // GROUPS, 4, replace=False) + [second, first, second, first])]

    model, job = fit("ensemble", trails_from([trail() for _ in range(2500)]), content_of(ITEMS, words=groups))
    assert model.reranker is not None
    assert not job.notes
    asked = [trail() for _ in range(50)]
    assert np.mean([groups[best(model, visitor(one[:3]), 5)] == groups[one[3]] for one in asked]) > 0.9


def test_folds_never_learn_from_the_future():
    trails = dated(lambda day, rng: int(rng.integers(ITEMS)))
    for fold, _ in zip(folds(trails, np.random.default_rng(0)), range(3), strict=False):
        assert fold.past.last_day < fold.trails.days[fold.hidden].min()
        for query, answers, _ in fold.questions(50, np.random.default_rng(0)):
            assert not np.isin(answers, [*query.trail.items, *fold.past.of(query.shopper).items]).any()


def test_a_shop_of_single_baskets_still_has_something_to_rehearse_on():
    trails = trails_from([np.sort(items) for items in tastes()])
    trails = trails._replace(steps=np.zeros_like(trails.steps))
    rng = np.random.default_rng(0)
    questions = next(folds(trails, rng)).questions(1000, rng)
    assert len(questions) == trails.shopper_count
    assert all(sorted([*q.query.trail.items, *q.answers]) == [*trails.of(q.query.shopper).items] for q in questions)
    assert np.mean([q.answers[0] > q.query.trail.items.max() for q in questions]) < 0.3


def test_the_graph_knows_before_after_and_together():
    trails = trails_from([[0, 1, 2, 3], [1, 0]])._replace(steps=np.array([0, 1, 1, 2, 0, 1], np.int32))
    graph = item_graph(trails, 5, fade=0.5, most=10)

    def edge(item, other):
        edges = slice(*graph.starts[item : item + 2])
        strengths = graph.strengths[edges][graph.neighbours[edges] == other][0]
        return strengths[[AFTER, BEFORE, TOGETHER, SHARED]].tolist()

    assert [edge(0, 1), edge(1, 2), edge(0, 3), edge(3, 0)] == [
        [1, 1, 0, 2],
        [0, 0, 1, 1],
        [0.5, 0, 0, 1],
        [0, 0.5, 0, 1],
    ]
    assert graph.starts[4] == graph.starts[5]
