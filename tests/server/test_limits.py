"""Input at each limit is taken, and just past it is refused."""

import base64
import socket

import pytest

from modiste import requests
from modiste.server import limits
from modiste.stylist.chat import MAX_MESSAGES
from tests.server.serving import in_a_thread, problem

JSON = {"Content-Type": "application/json"}
ITEM = "001"


@pytest.fixture(scope="module")
def api(served):
    served.update_items({"item_id": ITEM, "title": "Cotton shirt"})
    with in_a_thread(served, max_upload_mb=1) as api:
        yield api


def listing(name, entry=ITEM):
    return lambda count: {name: [entry] * count}


@pytest.mark.parametrize(
    ("path", "field", "most", "body"),
    [
        ("recommend", "k", limits.MAX_K, lambda count: {"k": count}),
        ("browse", "k", limits.MAX_K, lambda count: {"k": count}),
        ("outfits", "k", requests.MAX_OUTFITS, lambda count: {"k": count}),
        ("styles", "k", requests.MAX_STYLES, lambda count: {"k": count}),
        ("recommend", "user", limits.MAX_ID_LENGTH, lambda count: {"user": "a" * count}),
        ("identify", "visitor", limits.MAX_ID_LENGTH, lambda count: {"user": "a", "visitor": "v" * count}),
        ("similar", "text", requests.MAX_TEXT_LENGTH, lambda count: {"text": "a" * count}),
        ("recommend", "seen", requests.MAX_SEEN, listing("seen")),
        ("capsule", "owned", requests.MAX_SEEN, listing("owned")),
        ("recommend", "among", limits.MAX_NAMES, listing("among")),
        ("recommend", "exclude", limits.MAX_NAMES, listing("exclude")),
        ("recommend", "category", limits.MAX_CHOICES, listing("category")),
        ("recommend", "sizes", limits.MAX_CHOICES, listing("sizes", "M")),
        ("recommend", "sizes", limits.MAX_CHOICES, lambda count: {"sizes": {"top": ["M"] * count}}),
        ("match", "items", requests.MAX_GIVEN_ITEMS, listing("items")),
        ("score-outfits", "outfits", requests.MAX_SCORED_OUTFITS, listing("outfits", [ITEM])),
        ("events", "body", limits.MAX_BATCH, lambda count: [{"user_id": "a", "item_id": ITEM}] * count),
        ("items", "body", limits.MAX_BATCH, lambda count: [{"item_id": ITEM}] * count),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_field(api, path, field, most, body):
    api.ask(path, body(most))
    assert problem(api.post(f"/v1/{path}", json=body(most + 1))) == (422, "bad-value", field)


@pytest.mark.parametrize(
    ("path", "body", "most"),
    [
        ("recommend", b"{}", limits.MAX_BODY_BYTES),
        ("events", b"[]", limits.MAX_BATCH_BODY_BYTES),
        ("similar", b'{"text": "shirt"}', limits.MAX_PHOTO_BODY_BYTES),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_whether_or_not_it_says_its_length(api, path, body, most):
    assert api.post(f"/v1/{path}", content=body.ljust(most), headers=JSON).is_success
    for content in (body.ljust(most + 1), iter([body.ljust(most), b" "])):
        assert problem(api.post(f"/v1/{path}", content=content, headers=JSON)) == (413, "too-large", "body")


def test_a_photo(api, served):
    def padded(size):
        return {"photo": base64.b64encode(photo.ljust(size, b"\0")).decode()}

    photo = next(pick.photo for pick in served.recommend() if pick.photo).read_bytes()
    assert api.ids("similar", **padded(limits.MAX_PHOTO_BYTES))
    assert problem(api.post("/v1/similar", json=padded(limits.MAX_PHOTO_BYTES + 1))) == (422, "bad-value", "photo")


def test_an_upload(api):
    def upload(count, size=0):
        files = [("files", (f"items{n}.csv", f"item_id,title\n{ITEM},Shirt\n".ljust(size, "\n"))) for n in range(count)]
        return api.post("/v1/imports", files=files, data={"dry_run": "true"})

    assert upload(limits.MAX_FILES).is_success and upload(1, 999_000).is_success
    assert problem(upload(limits.MAX_FILES + 1)) == (422, "bad-value", "files")
    assert problem(upload(1, 1_000_000))[:2] == (413, "too-large")


def test_a_conversation(api):
    messages = f"conversations/{api.ask('conversations')['id']}/messages"
    for _ in range(MAX_MESSAGES):
        api.ask(messages, text="hello")
    assert problem(api.post(f"/v1/{messages}", json={"text": "hello"})) == (422, "bad-value", "id")


def test_a_pause_within_a_body(api, monkeypatch):
    monkeypatch.setattr("modiste.server.routing.SECONDS_FOR_A_BODY", 0.01)
    head = f"POST /v1/recommend HTTP/1.1\r\nHost: localhost\r\nAuthorization: {api.headers['Authorization']}\r\n"
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=60) as connection:
        connection.sendall(f"{head}Content-Length: 2\r\n\r\n{{".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 408")
