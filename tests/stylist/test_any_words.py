"""Seeded nonsense, made of the words and signs that the readers look for."""

import math
import random

import pytest

from modiste import ModisteError
from modiste.language import MAX_REQUEST_LENGTH, load_lexicon, parse_request
from modiste.language.request import MAX_TURNS
from modiste.requests import MAX_TEXT_LENGTH
from modiste.stylist.chat import MAX_DROPS

LEXICON = load_lexicon()
PHRASES = sorted(form.strip() for form in LEXICON.phrases)
CUES = """yes|no|not|but|and|or|the first one|the second|number 3|the last|keep the|change the|I don't like the|cheaper
more|warmer|cooler|another colour|I'll take it|start over|forget|why|how much|shoes|top|dress|bag|coat|none of these
네|아니요|두 번째|바꿔 주세요|더 싼|말고|under|budget|size|size M|EU 38|W32|사이즈|예산|만|천|원|k|$|€"""
SIGNS = "0 0.00 7 -5 1,5 1,000 99999999999999 1e309 nan ٣٤ ½ ² {} {0} %s | < > \\ ' ( [ ? . , … 👗 İ ß ㅋㅋ ｒｅｄ"
STEERING = CUES.replace("\n", "|").split("|")
ODD = [*SIGNS.split(), *"\0\n\t\u200b\u202e\u0301\ud83d\ufdfa", "sizemark", "<stop>"]


def nonsense(rng):
    words = [rng.choice(rng.choice([PHRASES, STEERING, STEERING, ODD])) for _ in range(rng.choice([1, 1, 2, 3, 6, 20]))]
    return "".join(word + rng.choice([" ", " ", " ", " ", ", ", ""]) for word in words)


@pytest.mark.parametrize("seed", range(3))
def test_any_turns_give_a_sound_brief(seed):
    rng = random.Random(seed)
    for _ in range(100):
        turns = [(rng.choice(["shopper", "stylist"]), nonsense(rng)) for _ in range(rng.randint(1, 4))]
        brief = parse_request(turns, LEXICON)
        assert brief.budget is None or 0 <= brief.budget < math.inf, turns
        assert all(wish.name in LEXICON.concepts for wish in brief.wishes), turns
        assert not set(brief.wishes) & set(brief.refusals), turns


def test_a_stylist_who_offers_and_rules_out_one_thing_asks_for_none():
    brief = parse_request([("stylist", "A coat? Well, no coat.")], LEXICON)
    assert (brief.wishes, [wish.name for wish in brief.refusals]) == ((), ["coat"])


@pytest.mark.parametrize("seed", range(4))
def test_any_message_gets_a_reply_that_keeps_to_the_brief(talking_shop, seed):
    rng, chat = random.Random(seed), talking_shop.chat()
    said = []
    for _ in range(15):
        said.append(nonsense(rng))
        reply = chat.say(said[-1], drop=[chip.key for chip in chat.brief.chips if rng.random() < 0.3])
        assert reply.text.strip(), said
        assert chat.brief == reply.brief, said
        budget = math.inf if reply.brief.budget is None else reply.brief.budget
        assert all(outfit.price <= budget + 1e-6 and outfit.reason for outfit in reply.outfits), said


@pytest.mark.parametrize("seed", range(2))
def test_any_words_can_be_searched_for(talking_shop, seed):
    rng = random.Random(seed)
    for text in (nonsense(rng).encode(errors="replace").decode() + "a" for _ in range(10)):
        for answer in (talking_shop.outfits(text=text), talking_shop.similar(text=text)):
            assert answer or answer.note, text
            assert all(math.isfinite(found.score) for found in answer), text


def test_each_limit_can_be_reached_and_not_passed(talking_shop, chat):
    limits = {
        MAX_REQUEST_LENGTH: lambda count: parse_request(("no red " * count)[:count], LEXICON),
        MAX_TURNS: lambda count: parse_request([("shopper", "red")] * count, LEXICON),
        MAX_DROPS: lambda count: chat.say("red", drop=[chip.key for chip in chat.say("red").brief.chips] * count),
        MAX_TEXT_LENGTH: lambda count: chat.say("\ufdfa" * count),  # one character that is written out as eighteen
    }
    for limit, ask in limits.items():
        ask(limit)
        with pytest.raises(ModisteError, match=f"{limit}|{limit:,}"):
            ask(limit + 1)
