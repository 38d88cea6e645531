"""A catalog that has an index, with the sizes lowered, against the same model scoring every item."""

from dataclasses import replace

import numpy as np
import pytest

from modiste import nearest
from modiste.nearest import Focus
from modiste.outfits import Compatibility, learn_compatibility
from modiste.outfits.features import Items
from modiste.ranking import top
from modiste.store.arrays import load_record, save_record
from modiste.styling.orders import Order
from modiste.styling.search import search_outfits
from modiste.styling.wardrobe import ANY_SETTING, Wardrobe
from tests.outfits.planted import garment_of, look_of, shop, styled

KNOWN, ALL = 6_000, 6_012
GIVEN = np.int32([0])


@pytest.fixture(scope="module", autouse=True)
def low_limits():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"LARGE_CATALOG": 1_000, "FEW_ALLOWED": 50}.items():
            patch.setattr(nearest, name, value)
        yield


@pytest.fixture(scope="module")
def catalog():
    return shop(ALL)


@pytest.fixture(scope="module")
def matchers(catalog, tmp_path_factory):
    known, folder = Items(*catalog).take(np.arange(KNOWN)), tmp_path_factory.mktemp("model")
    outfits = styled(300, KNOWN, np.random.default_rng(0), among=240)
    save_record(learn_compatibility(known.content, known.traits, outfits=outfits), folder)
    model = load_record(Compatibility, folder)
    assert model.index is not None
    return model.over(*catalog), replace(model, index=None).over(*catalog)


def test_the_best_of_a_slot_are_found_without_scoring_it_all(matchers):
    indexed, full = matchers
    trousers = garment_of(np.arange(ALL)) == 1
    scores, true = indexed.scores(GIVEN, Focus((trousers,), 10)), full.scores(GIVEN)
    best = top(scores, trousers, 10)
    assert scores[best] == pytest.approx(true[top(true, trousers, 10)], abs=1e-3)
    assert np.mean(scores == scores.min()) > 0.9
    assert scores[KNOWN:] == pytest.approx(true[KNOWN:], abs=1e-3)
    assert indexed.scores(GIVEN) == pytest.approx(true, abs=1e-3)


def test_the_one_outfit_within_a_budget_is_found_though_it_matches_badly(matchers, catalog):
    cheap, prices = [0, 3004, 4511], np.full(ALL, 50.0)
    prices[cheap] = 1
    order = Order(Wardrobe.of(catalog[1]), GIVEN, np.ones(ALL, bool), ANY_SETTING, np.zeros(ALL, np.float32), prices)

    def best(budget):
        asked = replace(order, budget=budget)
        return search_outfits(asked, matchers[0], 1, styles=np.arange(ALL), likeness=lambda *_: np.float32(0))[0]

    assert look_of(np.array(best(None))).tolist() == [0, 0, 0]
    assert best(3) == cheap
    assert look_of(np.array(cheap)).tolist() == [0, 1, 3]
