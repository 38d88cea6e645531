import numpy as np

from modiste.outfits import folds, groups_from_lists, make_questions
from modiste.outfits.groups import popularity


def random_groups(count, rng):
    chances = 1 / np.arange(5, 405)
    return groups_from_lists([rng.choice(400, 4, replace=False, p=chances / chances.sum()) for _ in range(count)], 400)


def test_wrong_choices_have_the_answers_type_and_popularity():
    rng = np.random.default_rng(0)
    trained, held_out, types = random_groups(400, rng), random_groups(300, rng), np.arange(400) % 3
    questions, counts = make_questions(held_out, trained, [types], rng), popularity(trained)
    outfits = {frozenset(row.tolist()) for row in np.split(held_out.indices, held_out.indptr[1:-1])}
    assert len(questions) > 800 and questions.new.any()
    for (given, choices), new in zip(questions, questions.new, strict=True):
        assert frozenset([*given, choices[0]]) in outfits and len({*given, *choices}) == 7
        assert len(set(types[choices])) == 1 and counts[choices].max() <= 2 * counts[choices].min()
        assert new == (not counts[choices].any())
    by_popularity = (counts[questions.choices] + rng.random(questions.choices.shape)).argmax(axis=1) == 0
    assert by_popularity.mean() < 0.32


def test_a_wider_type_serves_where_the_narrower_has_too_few():
    rng, held_out = np.random.default_rng(0), groups_from_lists([[0, 1], [2, 3], [4, 5]], 6)
    assert list(make_questions(held_out, held_out[:0], [np.arange(6)], rng)) == []
    assert len(make_questions(held_out, held_out[:0], [np.arange(6), np.zeros(6)], rng)) == 6


def test_groups_that_share_three_items_are_in_one_fold():
    chained = [[0, 1, 2, 3], [1, 2, 3, 4], [2, 3, 4, 9]]
    groups = groups_from_lists([*chained, *([0, 1, n] for n in range(10, 19))], 20)
    fold = folds(groups, 4, np.random.default_rng(0))
    assert len(set(fold[:3])) == 1 and np.bincount(fold).tolist() == [3, 3, 3, 3]
