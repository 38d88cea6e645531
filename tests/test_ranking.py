import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from modiste.ranking import Display, arrange, top

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def shelf(seed, count):
    rng = np.random.default_rng(seed)
    return rng, rng.integers(-8, 8, count).astype(np.float32), rng.random(count) < rng.random()


@seeded
@given(st.integers(0, 999), st.integers(1, 400), st.integers(1, 60))
def test_top_is_a_stable_sort_of_what_is_allowed(seed, count, k):
    _, scores, allowed = shelf(seed, count)
    assert top(scores, allowed, k).tolist() == sorted(np.flatnonzero(allowed), key=lambda item: -scores[item])[:k]


@seeded
@given(st.integers(0, 999), st.integers(1, 250), st.integers(1, 130), st.sampled_from([0, 0.5, 1]))
def test_any_display_gives_k_distinct_allowed_items_and_pages_agree(seed, count, k, diversity):
    rng, scores, allowed = shelf(seed, count)
    looks = rng.random((count, 3)).astype(np.float32)
    display = Display(
        styles=rng.integers(1 + count // 2, size=count).astype(np.int32),
        likeness=lambda items: looks[items] @ looks[items].T,
        diversity=diversity,
        new=rng.random(count) < 0.2,
        new_share=rng.choice([0, 0.1, 0.5]),
        pins={int(item): int(rng.integers(1, 12)) for item in rng.integers(count, size=3)},
    )
    items = arrange(scores, allowed, k, display)
    assert len(set(items)) == len(items) == min(k, allowed.sum())
    assert allowed[items].all()
    assert arrange(scores, allowed, k + 7, display)[:k] == items


def test_a_second_colour_waits_for_every_other_style():
    scores, styles = np.float32([9, 8, 7, 1, 0]), np.int32([0, 0, 0, 3, 4])
    assert arrange(scores, np.ones(5, bool), 5, Display(styles=styles)) == [0, 3, 4, 1, 2]


def test_new_items_get_their_share_and_pins_their_place():
    scores = -np.arange(50, dtype=np.float32)
    items = arrange(scores, np.ones(50, bool), 10, Display(new=scores <= -40, new_share=0.2, pins={30: 2}))
    assert items[:7] == [0, 30, 1, 2, 3, 40, 4]
