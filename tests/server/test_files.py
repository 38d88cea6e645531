"""No route serves a file but the studio's own and the shop's photos."""

import http.client
import io
import os
from contextlib import closing
from urllib.parse import quote

import pytest
from PIL import Image

from modiste.server.studio import STATIC
from modiste.store.photos import photo_hash, photo_path
from tests.server.serving import problem

ORIGIN = "https://shop.example"


@pytest.fixture(scope="module")
def private(served):
    """A photo in the shop's folder, and not among its photos."""
    Image.new("RGB", (8, 8), "red").save(path := served.folder / "private.jpg")
    return path


def test_no_address_climbs_to_another_file(api, served, private):
    key = served.keys.create("publishable", origins=[ORIGIN]).key
    headers = {"Authorization": api.headers["Authorization"], "Origin": ORIGIN}
    photo = served.recommend()[0].photo

    def status(path):
        """httpx would tidy the dots away."""
        with closing(http.client.HTTPConnection(api.base_url.host, api.base_url.port)) as connection:
            connection.request("GET", f"{path}?key={key}", headers=headers)
            return connection.getresponse().status

    names = [str(private), "../private.jpg", "../../private.jpg", f"{photo.name}/../../../private.jpg"]
    names += [os.path.relpath(private, STATIC), "../app.py", "..\\app.py", "api.js\0"]
    spellings = {spell for name in names for spell in (quote(name), quote(name, safe="").replace(".", "%2e"))}
    for route, own in (
        ("/static/{}", "api.js"),
        ("/{}", "widgets.js"),
        *((f"/v1{page}/photos/{{}}{kind}", photo.name) for page in ("", "/storefront") for kind in ("", "/cut-out")),
    ):
        assert status(route.format(own)) == 200
        assert {status(route.format(name)) for name in spellings} <= {404, 405, 422}, route


def test_a_path_in_a_body_is_never_opened(api, private):
    for path in ("similar", "outfits", f"conversations/{api.ask('conversations')['id']}/messages"):
        assert problem(api.post(f"/v1/{path}", json={"photo": str(private)}))[::2] == (422, "photo")
    api.ask("items", item_id="by-record", image=str(private))
    api.post("/v1/imports", files={"files": ("items.csv", f"item_id,image\nby-file,{private}\n")}).raise_for_status()
    assert api.read("items/by-record")["photo"] is api.read("items/by-file")["photo"] is None


def test_a_photo_gives_only_its_pixels(api, served):
    Image.new("RGB", (8, 8)).save(stored := io.BytesIO(), "JPEG", comment=b"private")
    for content, status in ((stored.getvalue() + b"private", 200), (b"private", 404)):
        (path := photo_path(served.folder, photo_hash(content))).parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        for kind in ("", "/cut-out"):
            response = api.get(f"/v1/photos/{photo_hash(content)}{kind}")
            assert response.status_code == status and b"private" not in response.content
