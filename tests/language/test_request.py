from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modiste.errors import BadValueError
from modiste.language import MAX_REQUEST_LENGTH, korean, load_lexicon, parse_request


def parse(*texts):
    """A text in brackets is the stylist's."""
    turns = [("stylist", text[1:-1]) if text.startswith("[") else ("shopper", text) for text in texts]
    return parse_request(turns, load_lexicon())


def names(wishes):
    return ", ".join(sorted(map(str, wishes)))


@pytest.mark.parametrize(
    ("text", "wishes", "refusals"),
    [
        ("Black jeans and a white shirt", "black jeans, jeans, shirt, white shirt", ""),
        ("a black and white shirt dress", "black dress, dress, white dress", ""),
        ("boots in brown suede for a rainy autumn date", "autumn, boots, brown boots, date, rain, suede boots", ""),
        ("no heels", "", "heels"),
        ("anything but black", "", "black"),
        ("a dress, nothing in black", "dress", "black"),
        ("a dress that isn't black", "dress", "black dress"),
        ("no black shoes", "", "black shoes"),
        ("no heels, boots or sandals", "", "boots, heels, sandals"),
        ("no heels, flats please", "flats", "heels"),
        ("no skirts and a red top", "red top, top", "skirt"),
        ("I don't want to wear any heels to the wedding", "wedding", "heels"),
        ("I don't have anything for a funeral", "funeral", ""),
        ("trousers instead of a skirt", "trousers", "skirt"),
        ("smart but not too formal", "", "formal"),
        ("a red dress for summer", "dress, red dress, summer", ""),
        ("I don't like heels or boots, sneakers are fine", "sneakers", "boots, heels"),
        ("I can't walk in heels", "", "heels"),
        ("치마는 별로 안 좋아해요", "", "skirt"),
        ("힐은 불편해요", "", "heels"),
        ("굽 높아도 불편하지 않은 신발", "heeled shoes, shoes", ""),
        ("a jacket too", "jacket", ""),
        ("it's too cold", "cold", ""),
        ("a blak sweter and trousres for a weding", "black sweater, sweater, trousers, wedding", ""),
        ("a plan for the weather while I am back", "", ""),
        ("결혼식에 입을 검은색 원피스", "black dress, dress, wedding", ""),
        ("치마 말고 청바지로요", "jeans", "skirt"),
        ("치마나 원피스는 싫어요", "", "dress, skirt"),
        ("짧은 치마는 싫어요", "", "short skirt"),
        ("너무 짧지 않은 치마", "skirt", "short skirt"),
        ("춥지 않게 코트 안에 입을 티", "coat, cold, t-shirt", ""),
        ("상의는 얇고 외투는 두꺼운 걸로", "outerwear, thick outerwear, thin top, top", ""),
        ("운동복처럼 편한 옷", "comfortable", ""),
        ("비 오는 날 비싼 옷 보면", "rain", ""),
    ],
)
def test_wishes_and_refusals(text, wishes, refusals):
    brief = parse(text)
    assert (names(brief.wishes), names(brief.refusals)) == (wishes, refusals)


@pytest.mark.parametrize(
    ("turns", "wishes", "refusals"),
    [
        (["a red dress for summer", "make it blue trousers, for winter"], "blue trousers, trousers, winter", ""),
        (["a red dress", "a green dress"], "dress, green dress", ""),
        (["a red skirt", "no skirts"], "", "skirt"),
        (["no skirts", "something casual"], "casual", "skirt"),
        (["no skirts", "actually a skirt is fine"], "", ""),
        (["casual", "more formal"], "formal", ""),
        (["[How about a blazer?]", "yes"], "blazer", ""),
        (["[How about a blazer?]", "No, a cardigan"], "cardigan", "blazer"),
        (["no heels", "[Shall I add heels?]"], "", "heels"),
        (["[A skirt or trousers?]", "trousers"], "trousers", ""),
        (["[Which shoes?]", "dark ones"], "dark shoes", ""),
        (
            ["[치마와 바지 중 어떤 옷이 좋으세요?]", "바지요", "[밝은 상의는 어떠세요?]", "네"],
            "light top, top, trousers",
            "",
        ),
    ],
)
def test_conversations(turns, wishes, refusals):
    brief = parse(*turns)
    assert (names(brief.wishes), names(brief.refusals)) == (wishes, refusals)


def test_a_brief_can_be_carried_on():
    earlier = parse("no heels, under $200")
    assert parse_request("a dress", load_lexicon(), earlier=earlier) == parse("no heels, under $200", "a dress")


@pytest.mark.parametrize(
    ("text", "budget"),
    [
        ("under $1,200", 1200),
        ("my budget is 99.50", 99.5),
        ("no more than 300 euros", 300),
        ("15만원 이하로", 150_000),
        ("3만 5천원", 35_000),
        ("under 10 degrees", None),
        ("over $100", None),
        ("for 2 weddings", None),
    ],
)
def test_budgets(text, budget):
    brief = parse(text)
    assert brief.budget == budget
    assert not brief.refusals


def test_sizes_audience_and_language():
    brief = parse("For my husband. I'm a medium, shoes size EU 43 or EU 44", "jeans in size 32")
    assert dict(brief.sizes) == {
        "outer": "MEDIUM",
        "top": "MEDIUM",
        "one-piece": "MEDIUM",
        "bottom": "32",
        "shoes": "EU 44",
    }
    assert ("shoes", "EU 43") in brief.sizes
    assert (brief.audience, brief.language) == ("men", "en")
    brief = parse("신발은 240 사이즈요", "ok")
    assert (brief.sizes, brief.language) == ((("shoes", "240"),), "ko")


@pytest.mark.parametrize("text", ["dinner with my girlfriend", "my daughter's graduation", "a day out with the kids"])
def test_company_is_no_audience(text):
    assert parse(text).audience is None


def test_other_words_are_kept():
    assert names(parse("I would like a utility jacket please").words) == "utility jacket"


@pytest.mark.skipif(not find_spec("kiwipiepy"), reason="needs the korean extra")
def test_kiwi_finds_stems():
    assert names(parse("주머니가 많은 옷을 추천해주세요").words) == "주머니"


def test_korean_is_understood_without_kiwi(monkeypatch):
    monkeypatch.setattr(korean, "_kiwi", lambda: None)
    brief = parse("주머니가 있는 바지, 치마는 싫어요")
    assert "주머니가 trousers" in names(brief.words)
    assert "skirt" in names(brief.refusals)


@pytest.mark.parametrize("request_", ["x" * (MAX_REQUEST_LENGTH + 1), [("robot", "hi")], [("shopper", 1)], ["hi"], 7])
def test_bad_requests_are_refused(request_):
    with pytest.raises(BadValueError, match="request"):
        parse_request(request_, load_lexicon())


PIECES = st.sampled_from(list(load_lexicon().phrases)) | st.sampled_from(["no", "말고", ",", "size 8", "$5", "\ud800"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES | st.text(max_size=5), max_size=8).map(" ".join), max_size=3))
def test_nothing_is_both_wished_and_refused(texts):
    brief = parse(*texts)
    assert not set(brief.wishes) & set(brief.refusals)
