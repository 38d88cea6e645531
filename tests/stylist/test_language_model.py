"""Against a server that speaks OpenAI's Chat Completions protocol, and does as each test says."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from modiste import ModisteError

MESSAGE = "we are tying the knot"  # nothing in it is in the lexicon
WEDDING = {"want": [{"name": "wedding"}, {"name": "red", "garment": "dress"}], "avoid": [{"name": "heels"}]}


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content if isinstance(content, str | None) else json.dumps(content)}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return json.dumps(
        {"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}
    ).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        answer = self.server.wording if "draft" in json.loads(body["messages"][1]["content"]) else self.server.reading
        self.send_response(self.server.status if body["response_format"]["type"] in self.server.formats else 400)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with suppress(OSError):
            while self.server.dripping and not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.dripping, server.closing = [], 200, False, threading.Event()
        server.formats = ["json_object", "json_schema"]
        server.reading, server.wording = completion(WEDDING), completion({})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setattr("modiste.stylist.completions._failed_at", {})
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def helped(own_shop, model):
    own_shop.configure(llm_url=model.url, llm_model="small")
    return own_shop


def labels(reply):
    return [label for _, label in reply.brief.chips]


def test_it_turns_a_message_into_the_brief_and_words_the_reply(helped, model, monkeypatch):
    monkeypatch.setenv("MODISTE_LLM_KEY", "secret")
    model.wording = completion({"reply": "Congratulations! A red dress will be lovely at the wedding."})
    reply = helped.chat(user="ann").say(MESSAGE)
    assert labels(reply) == ["wedding", "red dress", "no heels"]
    assert reply.text.startswith("Congratulations! A red dress will be lovely at the wedding. Which season")
    for path, authorization, body in model.requests:
        assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer secret", "small")
        assert [message["role"] for message in body["messages"]] == ["system", "user"]
        assert body["response_format"] == {"type": "json_object"}
        assert "JSON" in body["messages"][0]["content"]  # the protocol refuses that format without the word
        assert not any(pick.item.title in json.dumps(body) for pick in reply.outfits[0].items)


def test_a_server_that_takes_only_a_schema_is_given_one(helped, model):
    model.formats = ["json_schema"]
    assert labels(helped.chat().say(MESSAGE)) == ["wedding", "red dress", "no heels"]
    assert model.requests[-1][2]["response_format"]["json_schema"].keys() == {"name", "schema"}


def test_nothing_is_sent_unless_the_shop_sets_an_address(helped, model):
    helped.configure(llm_url=None)
    assert "didn't understand" in helped.chat().say(MESSAGE).text
    assert model.requests == []
    with pytest.raises(ModisteError, match="llm_url"):
        helped.configure(llm_url="localhost/v1")


def test_nonsense_is_ignored(helped, model):
    for answer in (
        b"<html>",
        b"[" * 100_000,
        b'{"choices": []}',
        completion(None),
        completion("Sure! Here you go"),
        completion(WEDDING, "length"),
        completion({"want": "wedding"}),
        completion({"want": [{"name": "wedding"}, {"name": "under 5 euros"}]}),
        completion({"want": [{"name": "red", "garment": "item 17"}]}),
    ):
        model.reading = answer
        assert labels(helped.chat().say("black jeans")) == ["black jeans"]
    assert len(model.requests) == 18


def test_it_cannot_lift_a_refusal(helped, model):
    chat = helped.chat()
    model.reading = completion({"want": [{"name": "heels"}]})
    for message in ("no heels", "something tall"):
        assert labels(chat.say(message)) == ["no heels"]


def test_a_wording_that_invents_anything_is_dropped(helped, model):
    for text in (
        "A red dress for only 20.",
        "A red dress for twenty dollars.",
        "A red dress, and it is on sale.",
        "A red dress with a leather jacket.",
        "A red dress with heels.",
        "Try the red Aurora dress.",
        "A red dress from shop.example today.",
        "<b>A red dress</b>",
        "A red dress. Do you like it?",
        "레드 원피스예요.",
        "Bananas are tasty.",
        "A red dress. " * 40,
    ):
        model.wording = completion({"reply": text})
        assert helped.chat().say(MESSAGE).text.startswith("Noted: wedding, red dress, no heels."), text


@pytest.mark.parametrize("trouble", ["error", "redirect", "dripping", "endless", "down"])
def test_the_built_in_path_answers_when_it_fails_and_then_lets_it_rest(helped, model, caplog, trouble):
    helped.configure(llm_timeout=0.5)
    model.status, model.dripping = {"error": 500, "redirect": 307}.get(trouble, 200), trouble == "dripping"
    if trouble == "endless":
        model.reading = b" " * 300_000 + model.reading
    if trouble == "down":
        model.shutdown()
        model.server_close()
    chat = helped.chat()
    assert labels(chat.say("black jeans")) == ["black jeans"]
    assert chat.say("and boots").outfits
    assert len(model.requests) <= 1
    assert caplog.text.count("The language model failed") == 1
    assert "jeans" not in caplog.text
