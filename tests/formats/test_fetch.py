"""Every request here goes to a server that the test starts."""

import io
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from modiste.errors import BadFileError
from modiste.formats import connection, download, fetch_photos

_buffer = io.BytesIO()
Image.new("RGB", (8, 8), "red").save(_buffer, "PNG")
PHOTO = _buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, time.monotonic()))
        replies = self.server.replies.get(self.path, [(200, {}, PHOTO)])
        status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            self.wfile.write(body)
            while self.path == "/drip":
                time.sleep(0.02)
                self.wfile.write(b"x")
        except OSError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "FIRST_BACKOFF", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies, server.url = [], {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(url, **options):
    return dict(fetch_photos([url], **{"allow_private": True} | options))[url]


def test_each_url_is_fetched_once(server):
    urls = [f"{server.url}/{n} é.png" for n in range(20)]
    assert dict(fetch_photos(urls + urls, workers=3, allow_private=True)) == dict.fromkeys(urls, PHOTO)
    assert len(server.asked) == 20


def test_stopping_early_leaves_the_rest_alone(server):
    photos = fetch_photos([f"{server.url}/{n}" for n in range(50)], workers=2, allow_private=True)
    next(photos)
    photos.close()
    assert len(server.asked) <= 4


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_refused_by_default(server, host):
    ((_, error),) = fetch_photos([f"http://{host}:{server.server_port}/a"])
    assert "private address" in str(error)
    assert not server.asked


def test_a_redirect_is_checked_too(server, monkeypatch):
    verdicts = iter([True])  # the first connection passes for a public one
    monkeypatch.setattr(connection, "is_public", lambda _: next(verdicts, False))
    server.replies["/a"] = [(302, {"Location": f"http://localhost:{server.server_port}/b"}, b"")]
    assert "private address" in str(fetch(f"{server.url}/a", allow_private=False))
    assert [path for path, _ in server.asked] == ["/a"]


def test_which_addresses_are_public():
    private = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 ff02::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(connection.is_public, f"{private} {wrapped}".split()))
    assert all(map(connection.is_public, ["93.184.216.34", "2606:2800:220:1::1"]))


def test_redirects_and_retries_lead_to_the_photo(server):
    server.replies["/a"] = [(500, {}, b""), (429, {"Retry-After": "1"}, b""), (301, {"Location": "b"}, b"")]
    assert fetch(f"{server.url}/a") == PHOTO
    assert server.asked[2][1] - server.asked[1][1] >= 1


def test_retry_after_may_be_a_date():
    assert download.seconds_to_wait(formatdate(time.time() + 1000, usegmt=True)) == pytest.approx(1000, abs=100)
    assert download.seconds_to_wait("soon") == 0


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        ((404, {}, b""), "HTTP 404", 1),
        ((503, {}, b""), "HTTP 503", 4),
        ((429, {"Retry-After": "86400"}, b""), "asks for a wait", 1),
        ((302, {"Location": "/a"}, b""), "redirects more than", 6),
        ((302, {"Location": "file:///photo.png"}, b""), "not a valid web address", 1),
        ((200, {}, b"<html>"), "cannot be read as a photo", 1),
        ((200, {}, bytes(2000)), "over the limit", 1),
        ((200, {"Content-Length": "2000"}, b""), "over the limit", 1),
        ((200, {"Content-Length": "500"}, PHOTO), "could not be fetched", 4),
    ],
)
def test_failures_are_returned(server, monkeypatch, reply, message, requests):
    monkeypatch.setattr(download, "MAX_PHOTO_BYTES", 1000)
    server.replies["/a"] = [reply]
    error = fetch(f"{server.url}/a")
    assert isinstance(error, BadFileError)
    assert message in str(error)
    assert len(server.asked) == requests


def test_a_server_that_never_finishes_times_out(server):
    assert "timed out" in str(fetch(f"{server.url}/drip", timeout=0.2, retries=0))
