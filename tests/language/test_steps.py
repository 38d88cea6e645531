import multiprocessing
from functools import cache
from importlib.util import find_spec

import pytest

from modiste.language import load_lexicon
from modiste.language.morphemes import analyser, by_kkma
from modiste.language.steps import dialogue_documents, item_document, requests_in
from modiste.turns import OFFERED, REFUSED, RESTARTED, TAKEN, Line


def needing(module, extra):
    return pytest.mark.skipif(not find_spec(module), reason=f"needs the {extra} extra")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("kiwi", marks=needing("kiwipiepy", "korean")),
        pytest.param("kkma", marks=needing("konlpy", "kkma")),
    ],
)
def analyse(request):
    if request.param == "kiwi":
        yield analyser("kiwi", load_lexicon())
        return
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # Java would take over the signals of this process
        yield cache(lambda text: pool.apply(by_kkma, (text,)))


def offer(item, answer, tag):
    return [Line("stylist", shown=(item,)), Line("shopper", answer, tags=(tag,))]


DIALOGUE = [
    Line("stylist", "안녕하세요. 무엇을 도와드릴까요?", tags=("INTRO",)),
    Line("shopper", "면접에 입을 단정한 옷 좀 골라 주세요 😀"),
    Line("stylist", "잠시만 기다려 주세요.", tags=("WAIT",)),
    *offer("JK-001", "재킷이 너무 화려해요.", REFUSED),
    *offer("JK-002", "색상이 예뻐요.", TAKEN),
    *offer("7", "좋아요.", TAKEN),
    *offer("SK-004", "치마는 싫어요.", REFUSED),
    *offer("PT-005", "바지가 편해요.", TAKEN),
    *offer("SE-006", "구두도 좋아요.", TAKEN),
    Line("stylist", "마음에 드셨다니 다행입니다.", tags=("SUCCESS",)),
    Line("stylist", "이용해 주셔서 감사합니다.", tags=("CLOSING",)),
]
OUTFIT = ["JK-002", "7", "PT-005", "SE-006"]


def test_each_step_of_a_dialogue(analyse):
    raw, split, relevant, meaningful, long, augmented = (dialogue_documents(DIALOGUE, analyse, n) for n in range(6))
    assert len(raw) == 1
    assert "면접에" in raw[0]
    assert len(split) == 7
    assert {"면접", "에", "안녕"} <= set(split[0])
    assert len(relevant) == 6
    assert not {"안녕", "잠시"} & set(relevant[0])
    assert {"면접", "단정", "옷", "너무"} <= set(meaningful[0])
    assert "에" not in meaningful[0]
    assert long[0] == ["면접", "단정", "JK-001", "재킷", "너무", "화려"]
    assert long[1:3] == [["JK-002", "색상", "예쁘"], ["7"]]
    assert augmented == [*long, OUTFIT, [*(word for segment in long for word in segment), *OUTFIT]]


def test_each_step_of_an_item(analyse):
    documents = [item_document("7", ["단정한 느낌의 옷", ""], analyse, steps) for steps in range(4)]
    assert documents[0] == ["7", "단정한", "느낌의", "옷"]
    assert "의" in documents[1]
    assert documents[2:] == [["7", "단정", "느낌", "옷"], ["7", "단정", "느낌"]]


def test_english_gets_the_same_steps():
    analyse = analyser("kiwi", load_lexicon())
    documents = [item_document("A", ["The 2 Linen shirts, in L"], analyse, steps) for steps in (1, 2, 3)]
    assert documents == [
        ["A", "the", "2", "linen", "shirt", "in", "l"],
        ["A", "linen", "shirt", "l"],
        ["A", "linen", "shirt"],
    ]


def test_only_what_ended_in_an_outfit_is_learnt_from():
    analyse = analyser("kiwi", load_lexicon())
    taken, refused = offer("a", "", TAKEN), offer("b", "", REFUSED)
    assert dialogue_documents([Line("shopper", "linen")], analyse) == []
    assert dialogue_documents([*taken, *refused], analyse) == []
    assert dialogue_documents([*offer("b", "", TAKEN), *refused, *taken], analyse)[-2] == ["a"]

    lines = [
        Line("shopper", "wool"),
        Line("shopper", "linen", tags=(RESTARTED,)),
        Line("stylist", "x", ("c",), (OFFERED,)),
    ]
    _, second = requests_in([*lines, *refused, *taken])
    assert dialogue_documents(second, analyse, 4, refused_as=str.upper) == [["linen", "B"], ["a"]]
