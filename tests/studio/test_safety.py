"""Signing in, and what a page or another site cannot do."""

import io
import os
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import httpx
import pytest
from PIL import Image
from playwright.sync_api import Error, expect

from tests.studio.driving import MARKUP, running


@pytest.fixture
def other_site(tmp_path):
    """Another port of the same host, to which the browser does send the studio's cookie."""
    (tmp_path / "index.html").write_text("<!doctype html><title>Another site</title>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_printed_link_signs_in_once_and_a_key_any_time(visit, served):
    first, second = visit(served), visit(served)
    first.page.goto(served.printed_link)
    expect(first.page.get_by_role("heading", name="For you")).to_be_visible()
    assert "token" not in first.page.url
    assert first.page.evaluate("document.cookie") == ""

    second.page.goto(served.printed_link)
    expect(second.page.get_by_role("alert")).to_contain_text("used or has expired")
    second.check_access()
    second.page.get_by_label("Key").fill(served.shop.keys.create("admin").key)
    second.page.keyboard.press("Enter")
    second.press("Browsing as")
    second.press("Sign out")
    expect(second.page.get_by_role("heading", name="Sign in")).to_be_visible()
    second.page.reload()
    expect(second.page.get_by_role("heading", name="Sign in")).to_be_visible()
    second.allow("status of 401")


def test_markup_in_titles_and_messages_stays_text(studio):
    item = quote("a/b?c#d", safe="")
    for path, place in (
        (f"shop/item?id={item}", "h1"),
        (f"shop?text={quote(MARKUP)}", ".trail"),
        (f"outfits?lock={item}", "modiste-look >> nth=0"),
    ):
        studio.open(path)
        expect(studio.page.locator(place)).to_contain_text(MARKUP)
        expect(studio.page.locator("b, img[src=x], a[href^=javascript]")).to_have_count(0)
    studio.open("stylist")
    studio.page.get_by_label("Message").fill(MARKUP)
    studio.press("Send")
    expect(studio.page.locator(".turn.shopper p")).to_have_text(MARKUP)
    expect(studio.page.locator("b, img[src=x]")).to_have_count(0)

    with pytest.raises(Error, match="TrustedHTML"):
        studio.page.evaluate("(markup) => { document.body.innerHTML = markup; }", MARKUP)
    studio.allow("TrustedHTML")


def test_another_site_cannot_act_through_the_signed_in_browser(studio, other_site):
    studio.settle()
    api, statuses = f"{studio.served.address}/v1", set()
    page = studio.page.context.new_page()
    page.goto(other_site)
    plant = """async (api) => {
        const body = new FormData();
        body.append("files", new File(["item_id,title\\nplanted,Planted\\n"], "items.csv"));
        const request = { method: "POST", body, credentials: "include", mode: "no-cors" };
        await fetch(`${api}/imports`, request).catch(() => {});
    }"""
    network = page.context.new_cdp_session(page)
    network.on("Network.responseReceivedExtraInfo", lambda seen: statuses.add(seen["statusCode"]))
    network.send("Network.enable")
    items = studio.shop.status().items
    page.evaluate(plant, api)
    with pytest.raises(Error, match="Failed to fetch"):
        page.evaluate("(api) => fetch(`${api}/status`, { credentials: 'include' })", api)
    assert studio.shop.status().items == items
    assert 403 in statuses  # and not 401: the cookie came, and was refused

    frame = "(src) => document.body.append(Object.assign(document.createElement('iframe'), { src }))"
    with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        page.evaluate(frame, studio.served.address)

    studio.page.evaluate(plant, api)  # the very same request works from the studio's own page
    assert studio.shop.status().items == items + 1


def test_the_files_are_public_under_a_strict_policy_and_photos_are_not(served):
    photo = served.shop.recommend(slot="shoes")[0].photo
    with httpx.Client(base_url=served.address, trust_env=False) as client:
        for path in ("/", "/static/main.js", "/static/index.html"):
            policy = client.get(path).raise_for_status().headers["content-security-policy"]
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy
        assert client.get(f"/v1/photos/{photo.name}/cut-out").status_code == 401
        client.headers["Authorization"] = f"Bearer {served.shop.keys.create('ask').key}"
        assert client.get(f"/v1/photos/{'0' * 32}/cut-out").status_code == 404
        cut_out = Image.open(io.BytesIO(client.get(f"/v1/photos/{photo.name}/cut-out").content))
    with Image.open(photo) as whole:
        assert whole.width < whole.height
    assert cut_out.width > cut_out.height
    assert cut_out.getchannel("A").getextrema() == (0, 255)


def test_the_demo_ends_by_opening_the_studio(visit, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    os.mkfifo(opened)
    browser.write_text(f"import sys, pathlib; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")
    environment = os.environ | {"BROWSER": f"{sys.executable} {browser} %s"}
    with running("demo", folder=tmp_path / "demo", env=environment) as served:
        studio = visit(served)
        studio.page.goto(opened.read_text())
        expect(studio.page.locator(".card")).to_have_count(30)
        studio.page.close()
