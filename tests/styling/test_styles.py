import numpy as np
from scipy.sparse import csr_array

from modiste.encoders.vectors import unit_rows
from modiste.styling.styles import Clusters, telling_words


def test_planted_styles_are_found_largest_first():
    planted = np.repeat([0, 1, 2], [60, 40, 20])
    vectors = unit_rows(np.eye(8)[planted] + np.random.default_rng(0).normal(0, 0.1, (120, 8)))
    assert Clusters.fit(vectors, 3).of(vectors).tolist() == planted.tolist()


def test_items_that_do_not_differ_are_one_style_with_a_place_on_the_map():
    vectors = unit_rows(np.ones((5, 3)))
    clusters = Clusters.fit(vectors, 4)
    assert len(clusters.centres) == 1
    assert clusters.points(vectors).shape == (5, 2)


def test_a_name_leaves_out_what_everything_says_and_what_is_said_twice():
    groups = np.repeat([0, 1], 10)
    says = np.column_stack([np.ones(20), groups == 0, groups == 0, groups == 1])
    assert telling_words(csr_array(says), groups, 2) == [[1], [3]]
