import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modiste import ModisteError

AUTUMN = "Something for work in autumn, for women, with a coat"


def by_slot(outfit):
    return {pick.slot: pick.item_id for pick in outfit.items}


def labels(reply):
    return [label for _, label in reply.brief.chips]


def skirts(names):
    return {name for name in names if "skirt" in name}


def test_outfits_come_at_once_with_a_brief_and_one_question(chat):
    reply = chat.say("A rainy date in June, black boots, no skirts, size M, under 900 euros")
    assert reply.outfits
    assert all(outfit.price <= 900 for outfit in reply.outfits)
    assert labels(reply) == ["rain", "date", "summer", "black boots", "no skirt", "up to €900", "size M"]
    assert reply.text.count("?") == 1
    assert reply.suggestions
    assert chat.brief == reply.brief


@pytest.mark.parametrize("opening", ["Something nice for women", "여성 옷 추천해 주세요"])
def test_every_suggestion_is_understood(talking_shop, opening):
    path, questions = [opening], set()
    for step in ("any", "any", "any", "any", "2", "no") if opening.isascii() else (*["아무거나"] * 4, "2번", "아니요"):
        chat = talking_shop.chat()
        reply = [chat.say(message) for message in path][-1]
        questions.add(tuple(reply.suggestions))
        for suggestion in reply.suggestions:
            chat = talking_shop.chat()
            answer = [chat.say(message) for message in (*path, suggestion)][-1]
            assert not answer.text.startswith(("Sorry", "죄송")), suggestion
            assert answer.language == reply.language
        path.append(step)
    assert len(questions) >= 5


@pytest.mark.parametrize(
    "words", ["the second one", "I like the secnd one", "2", "number 2 please", "두 번째가 좋아요"]
)
def test_an_outfit_is_picked_by_its_place(chat, words):
    shown = chat.say(AUTUMN).outfits
    assert [outfit.item_ids for outfit in chat.say(words).outfits] == [shown[1].item_ids]


def test_a_first_date_is_not_the_first_outfit(chat):
    chat.say("for women")
    reply = chat.say("it's for a first date")
    assert len(reply.outfits) == 3
    assert "date" in labels(reply)


@pytest.mark.parametrize(
    "words",
    ["keep the jacket, different shoes", "love the coat but not those shoes", "코트는 그대로 두고 신발만 바꿔주세요"],
)
def test_one_piece_stays_and_another_goes_for_good(chat, words):
    chat.say(AUTUMN)
    (chosen,) = chat.say("the first one").outfits
    old, swapped = by_slot(chosen), chat.say(words).outfits
    assert swapped
    for outfit in swapped:
        assert by_slot(outfit)["shoes"] != old["shoes"]
        assert set(outfit.item_ids) - {by_slot(outfit)["shoes"]} == set(chosen.item_ids) - {old["shoes"]}
    for later in ("show me more", "for a party", "more", "more"):
        for outfit in chat.say(later).outfits:
            assert by_slot(outfit)["outer"] == old["outer"]
            assert old["shoes"] not in outfit.item_ids


def test_pieces_can_come_from_two_outfits(chat):
    first, second, _ = map(by_slot, chat.say(AUTUMN).outfits)
    reply = chat.say("the coat from the first one and the shoes from the second one")
    assert {(by_slot(o)["outer"], by_slot(o)["shoes"]) for o in reply.outfits} == {(first["outer"], second["shoes"])}


def test_a_swap_names_what_goes_and_what_comes(chat, garments):
    chat.say("a skirt for women")
    reply = chat.say("swap the skirt for jeans")
    assert "jeans" in garments(reply.outfits[:1])
    assert not skirts(garments(reply.outfits))


@pytest.mark.parametrize("words", ["cheaper", "cheeper please", "that's too expensive", "더 저렴한 걸로 보여주세요"])
def test_cheaper_is_cheaper_than_all_that_was_shown(chat, words):
    least = min(outfit.price for outfit in chat.say(AUTUMN).outfits)
    assert max(outfit.price for outfit in chat.say(words).outfits) < least


def test_cheaper_ends_by_saying_so(chat):
    chat.say("for men")
    replies = [chat.say("cheaper") for _ in range(20)]
    assert "nothing cheaper" in replies[-1].text
    assert replies[-1].outfits


def test_warmer_adds_a_layer_and_then_the_cold(chat):
    assert "outer" not in by_slot(chat.say("a hot day, for women").outfits[0])
    reply = chat.say("warmer")
    assert all("outer" in by_slot(outfit) for outfit in reply.outfits)
    assert "hot" not in labels(reply)
    assert "cold" in labels(chat.say("warmer"))


@pytest.mark.parametrize(
    ("refusal", "pardon"), [("no skirts", "actually a skirt is fine"), ("치마는 싫어요", "치마도 괜찮아요")]
)
def test_a_refusal_stands_until_it_is_lifted(chat, garments, refusal, pardon):
    assert skirts(garments(chat.say("a skirt for work").outfits))
    for words in (refusal, "more", "feminine", "more", "yes", "cheaper", "the first one", "different bottoms"):
        assert not skirts(garments(chat.say(words).outfits)), words
    assert not chat.say(pardon).brief.refusals


def test_an_impossible_budget_is_explained_and_yes_raises_it(chat):
    reply = chat.say("for women, under 5 euros")
    assert not reply.outfits
    assert "Nothing fits within €5" in reply.text
    raised = chat.say("yes")
    assert raised.outfits[0].price <= raised.brief.budget < raised.outfits[0].price + 1


def test_a_wish_that_cannot_be_met_is_named(chat):
    reply = chat.say("a fuchsia tracksuit")
    assert 'nothing that fits "fuchsia tracksuit"' in reply.text
    assert reply.outfits


def test_a_look_that_names_no_garment_is_still_worn(talking_shop):
    for colour in ("blue", "green", "red"):
        reply = talking_shop.chat().say(f"something {colour} for women")
        (upper,) = (pick for pick in reply.outfits[0].items if pick.slot in ("top", "one-piece"))
        assert upper.item_id in [pick.item_id for pick in talking_shop.similar(text=colour, k=60)]


def test_what_is_not_understood_changes_nothing(chat):
    before = chat.say(AUTUMN)
    after = chat.say("qwzx plmk")
    assert "didn't understand" in after.text
    assert (after.brief, after.outfits[0].item_ids) == (before.brief, before.outfits[0].item_ids)
    assert "with that number" in chat.say("the fourth one").text
    chat.say("the first one")
    assert not chat.say("I'll take the second one").outfits


def test_starting_over_forgets_all(chat):
    chat.say(f"{AUTUMN}, no heels")
    chat.say("keep the coat, different shoes")
    assert chat.say("start over").brief.chips == []


def test_chips_can_be_dropped(chat):
    keys = {label: key for key, label in chat.say("black jeans for work, no heels, under 500, size M").brief.chips}
    reply = chat.say(drop=[keys["black jeans"], keys["no heels"], keys["up to €500"], keys["size M"]])
    assert labels(reply) == ["work"]
    assert reply.outfits
    with pytest.raises(ModisteError, match="no chip"):
        chat.say(drop=[keys["no heels"]])


def test_a_photo_steers_later_messages_too(talking_shop, chat):
    pick = talking_shop.similar(text="dress", k=1)[0]
    assert pick.item_id in chat.say(photo=pick.photo.read_bytes()).outfits[0].item_ids
    later = talking_shop.chat(id=chat.id).say("no heels")
    assert pick.item_id in later.outfits[0].item_ids
    assert "like your photo" in labels(later)


def test_korean_is_answered_in_korean_from_an_english_catalog(chat, garments):
    reply = chat.say("겨울에 입을 청바지 추천해 주세요")
    assert (reply.language, labels(reply)) == ("ko", ["겨울", "청바지"])
    assert "jeans" in garments(reply.outfits[:1])
    assert not any(letter.isascii() and letter.isalpha() for letter in reply.text)
    assert [chat.say(words).language for words in ("2", "different shoes")] == ["ko", "en"]


def test_english_works_on_a_korean_catalog_with_no_prices(shop):
    titles = ["검정 원피스", "흰색 블라우스", "빨간 치마", "청바지", "갈색 부츠", "흰색 운동화"]
    shop.update_items([{"item_id": title, "title": title} for title in titles])
    shop.train(model="popular")
    chat = shop.chat()
    assert set(chat.say("a red skirt and sneakers").outfits[0].item_ids) == {
        "흰색 블라우스",
        "빨간 치마",
        "흰색 운동화",
    }
    reply = chat.say("under $50")
    assert "don't have prices" in reply.text
    assert reply.outfits


def test_cheaper_does_not_settle_for_a_mention_of_the_colour(shop):
    shop.update_items(
        [
            {"item_id": "red", "title": "Dress", "colour": "red", "price": 90},
            {"item_id": "yellow", "title": "Dress", "colour": "yellow", "price": 40, "description": "Cherry on top"},
        ]
    )
    shop.train(model="popular")
    chat = shop.chat()
    chat.say("a red dress")
    reply = chat.say("cheaper")
    assert "nothing cheaper" in reply.text
    assert reply.outfits[0].item_ids == ["red"]


def test_history_says_who_it_is_for(own_shop):
    table = own_shop.slots()
    theirs = table.filter(audience="men")["item_id"].to_list()
    own_shop.record([{"user_id": "bo", "item_id": item} for item in theirs[:5]])
    reply = own_shop.chat(user="bo").say("for a party")
    assert "Who is it for" not in reply.text
    assert not {item for o in reply.outfits for item in o.item_ids} & set(table.filter(audience="women")["item_id"])
    assert "Who is it for" in own_shop.chat().say("for a party").text


def test_the_shop_answers_for_delivery_and_extends_the_words(own_shop):
    own_shop.configure(delivery_answer="Two days.", returns_answer="Thirty days.", returns_answer_ko="30일 이내.")
    (own_shop.folder / "words.toml").write_text(
        '[cue]\nrestart = { en = "tabula rasa" }\n[reply]\nrestart = { en = "Clean slate." }\n', encoding="utf-8"
    )
    own_shop.train(model="popular")
    chat = own_shop.chat()
    assert chat.say("how long is shipping?").text.startswith("Two days.")
    assert chat.say("반품 되나요?").text.startswith("30일 이내.")
    reply = chat.say("Can I return the jacket? Also I want a hat")
    assert reply.text.startswith("Thirty days.")
    assert labels(reply) == ["hat"]
    assert chat.say("tabula rasa").text.startswith("Clean slate.")

    (own_shop.folder / "words.toml").write_text('[cue]\nrestrat = { en = "x" }\n', encoding="utf-8")
    with pytest.raises(ModisteError, match="'restrat' is not a cue"):
        own_shop.train(model="popular")


@pytest.mark.parametrize("next_words", ["I'll take it", "qwzx", "yes", "different shoes"])
def test_a_kept_piece_that_is_hidden_leaves(own_shop, next_words):
    chat = own_shop.chat()
    coat = by_slot(chat.say(AUTUMN).outfits[0])["outer"]
    chat.say("keep the coat")
    chat.say("the first one")
    own_shop.update_items([{"item_id": coat, "hidden": True}])
    reply = chat.say(next_words)
    assert "no longer available" in reply.text
    assert reply.outfits
    assert all(coat not in outfit.item_ids for outfit in reply.outfits)


FRAGMENTS = [
    *("keep the", "different", "not the", "the first one", "the last one", "cheaper", "warmer", "cooler", "no", "yes"),
    *("more", "none of these", "another colour", "forget", "start over", "I'll take it", "how much", "why", "coat"),
    *("shoes", "dress", "top", "bag", "hat", "red", "men", "summer", "under 80", "size XS", "그대로", "바꿔", "신발"),
    *("두 번째", "and", "?", "\ud83d", "\0", "{0}"),
]


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=4).map(" ".join), min_size=4, max_size=8))
def test_any_conversation_gets_answers_that_keep_to_the_brief(talking_shop, messages):
    chat = talking_shop.chat()
    for message in ("for women", *messages):
        reply = chat.say(message)
        assert reply.text
        assert reply.text.count("?") <= 1
        kept = {key.removeprefix("keep:") for key, _ in reply.brief.chips if key.startswith("keep:")}
        for outfit in reply.outfits:
            assert kept <= set(outfit.item_ids)
            assert reply.brief.budget is None or outfit.price <= reply.brief.budget + 1e-6
