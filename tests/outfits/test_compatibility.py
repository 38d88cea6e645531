from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from modiste.outfits import StyleDistance, groups_from_lists, learn_compatibility, learning
from modiste.outfits.features import Items
from tests.outfits.planted import accuracy, described, garment_of, look_of, shop, styled

KNOWN, ALL = 240, 300
OLD, NEW = np.arange(KNOWN), np.arange(KNOWN, ALL)


@pytest.fixture(scope="module")
def catalog():
    return shop(ALL)


@pytest.fixture(scope="module")
def model(catalog):
    known = Items(*catalog).take(OLD)
    return learn_compatibility(known.content, known.traits, outfits=styled(1200, KNOWN, np.random.default_rng(0)))


@pytest.fixture(scope="module")
def learnt(model, catalog):
    return model.over(*catalog)


@pytest.fixture(params=["learnt", "coherence", "baseline"])
def matcher(request, learnt, catalog):
    if request.param == "baseline":
        return StyleDistance(np.random.default_rng(0).normal(size=(ALL, 8)).astype(np.float32))
    return learnt if request.param == "learnt" else learn_compatibility(*catalog).over(*catalog)


def test_outfits_teach_what_looks_alone_cannot(model, learnt, catalog):
    unlearnt = learn_compatibility(*catalog)
    assert (model.source, unlearnt.source) == ("outfits", "coherence") and model.reranker is not None
    assert accuracy(learnt, OLD) > 0.95 > 0.5 > accuracy(unlearnt.over(*catalog), OLD)


def test_items_added_after_training_are_matched_by_their_content(learnt):
    assert accuracy(learnt, NEW) > 0.95


def test_an_edited_item_is_matched_as_it_is_now(model, catalog):
    swapped = Items(*catalog).take(np.r_[3, 1, 2, 0, 4:ALL])
    vectors = model.over(swapped.content, swapped.traits, changed=[0, 3]).style_vectors(np.array([0, 12, 15]))
    assert vectors[0] @ vectors[2] > 0.9 > vectors[0] @ vectors[1]


def test_baskets_teach_too_and_help_a_handful_of_outfits(catalog):
    rng = np.random.default_rng(1)
    baskets = styled(200, ALL, rng)
    for outfits, source in ((None, "baskets"), (styled(3, ALL, rng), "outfits and baskets")):
        model = learn_compatibility(*catalog, outfits=outfits, baskets=baskets)
        assert model.source == source and accuracy(model.over(*catalog), np.arange(ALL)) > 0.95


def test_only_the_latest_groups_are_used(catalog, monkeypatch):
    monkeypatch.setattr(learning, "MAX_GROUPS", 2)
    model = learn_compatibility(*catalog, baskets=groups_from_lists([[0, 1], [3, 4], [6, 7]], ALL))
    assert np.flatnonzero(model.graph.counts).tolist() == [3, 4, 6, 7]


def test_baskets_of_alternatives_teach_nothing(catalog):
    assert learn_compatibility(*catalog, baskets=groups_from_lists([[0, 3], [6], [1, 4, 7]], ALL)).source == "coherence"


@pytest.mark.parametrize("count", [3, 60])
def test_a_few_outfits_do_not_drown_coherence(count):
    rng, colours = np.random.default_rng(count), ("red", "green", "blue", "purple")
    catalog = described(
        {"category": ("shirt", "trousers", "sneakers")[n % 3], "colour": colours[look_of(n)]} for n in range(ALL)
    )
    model = learn_compatibility(*catalog, outfits=styled(count, ALL, rng))
    assert accuracy(model.over(*catalog), np.arange(ALL)) == 1


@pytest.mark.parametrize(
    ("given", "good", "bad"),
    [("parka", "boots", "sandals"), ("tuxedo", "loafers", "flip flops"), ("red shirt", "black skirt", "green skirt")],
)
def test_coherence_knows_season_formality_and_colour(given, good, bad):
    catalog = described({"title": title} for title in (given, good, bad))
    scores = learn_compatibility(*catalog).over(*catalog).scores(np.array([0]))
    assert scores[1] > scores[2]


def test_a_rejected_pair_falls_below_its_twin(catalog):
    matcher = learn_compatibility(*catalog, rejected=groups_from_lists([[0, 1]], ALL)).over(*catalog)
    assert matcher.outfit_score(np.array([0, 1])) < matcher.outfit_score(np.array([0, 13])) - 1


def test_rejections_carry_over_to_like_items(catalog):
    rng = np.random.default_rng(0)
    outfits = styled(150, ALL, rng, among=KNOWN)

    def first_look_over_second(rejected_trousers):
        rejected = groups_from_lists([0, rejected_trousers] + 12 * rng.integers(20, size=(40, 2)), ALL)
        matcher = learn_compatibility(*catalog, outfits=outfits, rejected=rejected).over(*catalog)
        return np.subtract(*matcher.pair_scores(NEW[:1], NEW[[4, 7]])[0])

    assert first_look_over_second(4) < -0.1 and first_look_over_second(7) > 0.1


def test_every_way_of_asking_agrees(matcher):
    given, items = np.array([0, 4, 299]), np.arange(ALL)
    pairs = matcher.pair_scores(items)
    assert np.allclose(pairs, pairs.T, atol=1e-4)
    assert np.allclose(matcher.scores(given), pairs[given].mean(axis=0), atol=1e-4)
    full = matcher.full_scores(given, items)
    assert np.allclose(matcher.full_scores(given, items[[8, 2]]), full[[8, 2]], atol=1e-4)
    each = [matcher.full_scores(np.delete(given, n), given[[n]]) for n in range(3)]
    assert matcher.outfit_score(given) == pytest.approx(np.mean(each), abs=1e-4)


def test_nothing_given_is_no_error(matcher):
    none, one = np.zeros(0, np.int32), np.array([1])
    assert not matcher.scores(none).any() and not matcher.full_scores(none, one).any()
    assert matcher.full_scores(one, none).shape == (0,) and matcher.pair_scores(none).shape == (0, 0)
    assert matcher.outfit_score(one) == 0 and matcher.evidence(1, none) == []


def test_style_vectors_gather_a_look_across_slots(learnt):
    vectors, items = learnt.style_vectors(np.arange(ALL)), np.arange(ALL)
    likeness = np.where(garment_of(items)[:, None] == garment_of(items), -1, vectors @ vectors.T)
    assert (look_of(likeness.argmax(axis=1)) == look_of(items)).all()


def test_evidence_names_what_scored():
    rows = [("shirt", "red"), ("skirt", "red"), ("loafers", "black"), ("jeans", "blue"), ("coat", "beige")]
    catalog = described({"category": garment, "colour": colour} for garment, colour in rows * 4)
    matcher = learn_compatibility(*catalog, outfits=groups_from_lists([[0, 2], [0, 2]], 20)).over(*catalog)
    first = matcher.evidence(2, np.array([3, 0]))[0]
    assert (first.kind, first.other, first.count) == ("together", 0, 2)
    found = {evidence.kind: evidence for evidence in matcher.evidence(1, np.array([3, 0]))}
    assert (found["colours"].other, found["colours"].colours) == (0, ("red", "red")) and "together" not in found


def test_no_evidence_names_a_colour_that_is_not_known():
    rows = [("shirt", None), ("skirt", "black"), ("loafers", "black"), ("jeans", "red"), ("coat", "green")]
    catalog = described({"category": garment, "colour": colour} for garment, colour in rows * 4)
    matcher = learn_compatibility(*catalog).over(*catalog)
    told = {
        pair: [found.kind for found in matcher.evidence(pair[0], np.array(pair[1:]))]
        for pair in [(2, 1), (2, 0), (0, 2), (0, 5)]
    }
    assert [pair for pair, kinds in told.items() if "colours" in kinds] == [(2, 1)]


def test_the_baseline_prefers_the_nearest():
    baseline = StyleDistance(np.array([[0, 0], [1, 0], [5, 0], [0, 2]], np.float32))
    assert np.argsort(-baseline.scores(np.array([0]))).tolist() == [0, 1, 3, 2]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_catalog_of_bare_ids_still_scores(count):
    catalog = described([{}] * count)
    matcher, items = learn_compatibility(*catalog).over(*catalog), np.arange(count)
    assert np.isfinite(matcher.scores(items[:1])).all() and len(matcher.style_vectors(items)) == count


def test_with_ids_alone_groups_are_still_learnt():
    catalog = described([{}] * 60)
    matcher = learn_compatibility(*catalog, baskets=styled(150, 60, np.random.default_rng(0))).over(*catalog)
    assert accuracy(matcher, np.arange(60)) > 0.9


def test_a_model_is_plain_data_and_is_never_written_to(model, learnt, catalog):
    def frozen(value):
        if is_dataclass(value):
            return replace(value, **{field.name: frozen(getattr(value, field.name)) for field in fields(value)})
        if isinstance(value, csr_array):
            return csr_array(tuple(map(frozen, (value.data, value.indices, value.indptr))), value.shape)
        if isinstance(value, np.ndarray):
            assert np.isfinite(value).all()
            return np.frombuffer(value.tobytes(), value.dtype).reshape(value.shape)
        assert value is None or isinstance(value, str | int | float)
        return value

    outfit = np.array([0, 1, 299])
    assert frozen(model).over(*catalog).outfit_score(outfit) == pytest.approx(learnt.outfit_score(outfit), abs=1e-5)
