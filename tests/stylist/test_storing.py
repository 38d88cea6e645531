import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from benchmarks.chat_learning import teach
from modiste import ModisteError, Shop
from modiste.cli import app


def test_another_process_resumes_a_conversation(talking_shop):
    chat = talking_shop.chat(user="ann")
    reply = chat.say("a dress, no heels")
    with Shop(talking_shop.folder) as other:
        resumed = other.chat(id=chat.id)
        assert (resumed.user, resumed.brief) == ("ann", reply.brief)
        shopper, stylist = resumed.turns()
        assert (shopper.speaker, shopper.text, shopper.outfits) == ("shopper", "a dress, no heels", [])
        assert (stylist.text, stylist.outfits) == (reply.text, [outfit.item_ids for outfit in reply.outfits])
        assert resumed.say("the last one").outfits[0].item_ids == reply.outfits[-1].item_ids


def test_only_its_own_id_and_shopper_open_a_conversation(talking_shop):
    name = talking_shop.chat(user="Ann <ann@example.com>").id
    assert talking_shop.chat(id=name, user="ann@example.com").id == name
    for options in ({"id": "0" * 32}, {"id": ""}, {"id": 7}, {"id": "\ud83d"}, {"id": name, "user": "bo"}):
        with pytest.raises(ModisteError, match="no such conversation"):
            talking_shop.chat(**options)


def test_messages_that_cross_are_all_kept(talking_shop):
    chat, wishes = talking_shop.chat(), ["no heels", "no skirts", "no hats", "no leather"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(chat.say, wishes))
    assert (len(chat.brief.refusals), len(chat.turns())) == (4, 8)


def test_limits_are_refused_and_lose_nothing(talking_shop, monkeypatch):
    monkeypatch.setattr("modiste.stylist.chat.MAX_MESSAGES", 2)
    chat = talking_shop.chat()
    chat.say("a dress")
    for options, cause in (({"text": "a" * 2001}, "2000"), ({"text": ["a"]}, "text"), ({"photo": b"no"}, "photo")):
        with pytest.raises(ModisteError, match=cause):
            chat.say(**options)
    chat.say("in red")
    with pytest.raises(ModisteError, match="Start a new one"):
        chat.say("more")
    assert len(chat.turns()) == 4


def test_an_untrained_shop_says_what_it_needs(shop):
    with pytest.raises(ModisteError, match="no shop"):
        shop.chat()
    assert not shop.folder.exists()


def test_erasing_a_shopper_erases_what_they_said_under_any_name(own_shop):
    chat = own_shop.chat(user="visitor-1")
    chat.say("a dress for xylophonia")
    own_shop.identify(visitor="visitor-1", user="ann")
    assert "xylophonia" in json.dumps(own_shop.export(user="ann"))
    own_shop.erase("ann")
    with pytest.raises(ModisteError, match="no such conversation"):
        chat.say("more")
    assert not any(b"xylophonia" in path.read_bytes() for path in own_shop.folder.glob("shop.sqlite*"))


def test_a_conversation_survives_an_export(own_shop, shop, tmp_path):
    chat = own_shop.chat(user="ann")
    chat.say("a dress")
    chosen = chat.say("the second one").outfits[0].item_ids
    own_shop.export(tmp_path / "export")
    shop.import_files(tmp_path / "export")
    shop.train(model="popular")
    assert shop.chat(id=chat.id).turns() == chat.turns()
    assert shop.chat(id=chat.id).say("I'll take it").outfits[0].item_ids == chosen


def test_an_unknown_word_comes_to_mean_what_was_taken(own_shop):
    pytest.importorskip("gensim")
    assert "didn't understand" in own_shop.chat().say("quillby").text
    for before, after in teach(own_shop, 14, model="popular").values():
        assert after > before + 0.2
    assert [label for _, label in own_shop.chat().say("quillby").brief.chips] == ["quillby"]

    # It reaches scoring, and an item that came after the training.
    colours = {"new-blue": "navy", "new-brown": "brown"}
    own_shop.update_items([{"item_id": name, "title": "Shirt", "colour": colour} for name, colour in colours.items()])
    blue, brown = own_shop.score_outfits([["new-blue"], ["new-brown"]], request="quillby")
    assert blue > brown
    blue, brown = own_shop.score_outfits([["new-blue"], ["new-brown"]], request="zorvish")
    assert blue < brown


def test_the_command_talks_and_resumes(talking_shop):
    run, folder = CliRunner().invoke, str(talking_shop.folder)
    reply = json.loads(run(app, ["chat", folder, "a red dress, no heels", "--format", "json"]).stdout)
    assert [chip["label"] for chip in reply["chips"]] == ["red dress", "no heels"]
    output = run(app, ["chat", folder, "--id", reply["id"]], input="/drop 1\n\nthe first one\n").stdout
    assert "[1] no heels" in output
    assert "Good choice" in output
