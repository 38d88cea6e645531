import json
import random
import sys
from importlib.util import find_spec
from itertools import permutations

import pytest
from typer.testing import CliRunner

from benchmarks.planted_dialogues import write_planted
from modiste import ModisteError
from modiste.cli import app
from modiste.evaluation.preprocessing import table6, weighted_taus
from modiste.formats.fascode import RankedDialogue, read_ranked_dialogues

SMALL = {"dimensions": 16, "epochs": 15, "sample": 0}
needs_kiwi = pytest.mark.skipif(not find_spec("kiwipiepy"), reason="needs the korean extra")
needs_gensim = pytest.mark.skipif(not find_spec("gensim"), reason="gensim needs Python 3.13 or earlier")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return write_planted(tmp_path_factory.mktemp("planted"), random.Random(0), dialogues=120, questions=60)


def test_weighted_tau_has_its_known_values():
    question = RankedDialogue(0, (), (("1",), ("2",), ("3",)))
    taus = [weighted_taus([question], lambda _, o, order=order: -order.index(o[0]))[0] for order in permutations("123")]
    assert taus == pytest.approx([1, 6 / 11, 2 / 11, -4 / 11, -4 / 11, -1])
    assert abs(weighted_taus([question] * 300, lambda *_: 0).mean()) < 0.15  # a tie earns nothing


@needs_kiwi
@needs_gensim
def test_what_only_the_dialogues_tell_is_learnt(planted):
    questions, items, dialogues = planted
    (learnt,) = table6(questions, items, dialogues, cells=[(5, 3)], **SMALL).cells
    (control,) = table6(questions, items, cells=[(5, 3)], **SMALL).cells
    assert learnt.wkt_mean > 0.7
    assert abs(control.wkt_mean) < 0.35
    assert learnt.wkt_sum == pytest.approx(60 * learnt.wkt_mean)


@needs_kiwi
@needs_gensim
def test_the_command_gives_every_cell(planted):
    options = ["--set", "dimensions=4", "--set", "epochs=1", "--format", "json"]
    table = json.loads(CliRunner().invoke(app, ["paper", "table6", *map(str, planted), *options]).stdout)
    assert len({(cell["dialogue_steps"], cell["item_steps"]) for cell in table["cells"]}) == 16
    assert table["questions"] == 60
    assert 90 < table["dialogues"] < 120  # without those that failed


@needs_gensim
def test_a_shop_that_imports_the_dialogues_ranks_better_by_default(planted, shop):
    questions, items, dialogues = planted
    asked, means = read_ranked_dialogues(questions), []
    for path in (items, dialogues):
        shop.import_files(path)
        shop.train(model="popular")
        means.append(weighted_taus(asked, lambda q, outfit: shop.score_outfits([outfit], request=q.turns)[0]).mean())
    assert means[1] > means[0] + 0.3


def test_without_gensim_a_shop_still_trains_and_says_what_it_left_out(planted, shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    shop.import_files(*planted[1:])
    assert any("No words were learnt" in note and "3.13" in note for note in shop.train(model="popular").notes)


def test_bad_options_are_named(planted):
    for options, cause in (({"cells": [(6, 1)]}, "cell"), ({"korean": "mecab"}, "analyser"), ({"epochs": 0}, "epochs")):
        with pytest.raises(ModisteError, match=cause):
            table6(*planted, **options)
