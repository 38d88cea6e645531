"""The example storefront, on an origin of its own."""

import re
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from tests.server.serving import eventually
from tests.shopify import MockShopify
from tests.storefront.shopping import FOR_YOU, LOOK, STYLIST, WIDGETS, a_top, choose_sizes, pieces, reach, say
from tests.studio.browsing import check_access
from tests.studio.driving import DESKTOP, MARKUP, PHONE

ROOT = Path(__file__).parents[2]
STORED = "Object.keys(localStorage).concat(Object.keys(sessionStorage))"
BOXES = "[...document.querySelectorAll('main > *')].map((box) => [box.offsetTop, box.offsetHeight])"


@pytest.fixture
def product(sites, site):
    return f"{site}/products/{quote(a_top(sites.shop))}"


def users(shop):
    return {shopper.user for shopper in shop.shoppers(k=10_000)}


def done(shop, user):
    return [(event["kind"], event["item_id"]) for event in shop.export(user=user)["events"]]


def test_a_shopper_sees_a_look_talks_to_the_stylist_and_a_sold_out_piece_vanishes(page, sites, product):
    shop, top, known = sites.shop, a_top(sites.shop), users(sites.shop)
    page.goto(product)
    page.get_by_role("button", name="Yes").click()
    (visitor,) = eventually(lambda: users(shop) - known)
    assert done(shop, visitor) == [("view", top)]

    look = reach(page, LOOK).locator("modiste-look").first
    outfit = pieces(look)
    assert top in outfit and len(outfit) > 2
    look.get_by_role("button", name="Add the look").click()
    expect(look.locator("select:invalid").first).to_be_focused()
    sizes = choose_sizes(look)
    look.get_by_role("button", name="Add the look").click()
    expect(look.get_by_role("status")).to_have_text("Added to your cart.")
    cart = page.evaluate("cart")
    assert [line["item_id"] for line in cart] == outfit and [line["size"] for line in cart] == sizes
    eventually(lambda: {item for kind, item in done(shop, visitor) if kind == "cart"} == set(outfit))

    offered = pieces(say(page, "Something for work, no heels"))
    expect(page.get_by_role("button", name="Remove no heels")).to_be_visible()

    page.reload()
    sold = {next(item for item in shown if item != top) for shown in (pieces(reach(page, LOOK)), offered)}
    assert pieces(reach(page, STYLIST)) == offered
    shopify = MockShopify(sites.server)
    for item in sold:
        shopify.sell_out(shop, item)
    page.reload()
    after = {name: pieces(reach(page, name)) for name in WIDGETS}
    assert after[LOOK] and after[FOR_YOU] and not any(sold.intersection(shown) for shown in after.values())
    expect(page.locator(".turn.shopper")).to_contain_text("Something for work")


def test_a_click_leads_to_the_shops_page_and_counts_for_its_answer(page, sites, site):
    def clicks():
        return next(outcome.clicks for outcome in sites.shop.answers.outcomes() if outcome.kind == "recommend")

    before = clicks()
    page.goto(site)
    page.get_by_role("button", name="Yes").click()
    item = pieces(reach(page, FOR_YOU))[1]
    page.locator(".card a").nth(1).click()
    expect(page).to_have_url(f"{site}/products/{quote(item)}")
    eventually(lambda: clicks() == before + 1)
    assert item not in pieces(reach(page, FOR_YOU))


def test_nothing_is_kept_before_consent_or_once_it_is_withdrawn(page, sites, product):
    known, events = users(sites.shop), sites.shop.status().events
    with sites.example(shopper="zoe@example.com") as site:
        page.goto(f"{site}/products/{product.rpartition('/')[2]}")
        assert pieces(reach(page, LOOK)) and pieces(say(page, "A summer party"))
        reach(page, FOR_YOU).locator("a").first.click()
        assert pieces(reach(page, FOR_YOU))
        assert page.evaluate(STORED) == [] and page.context.cookies() == []
        assert (users(sites.shop), sites.shop.status().events) == (known, events)

        say(page, "A day at work")
        page.get_by_role("button", name="Yes").click()
        eventually(lambda: users(sites.shop) - known and done(sites.shop, "zoe@example.com"))
        assert sorted(page.evaluate(STORED)) == ["modiste-conversation", "modiste-visitor"]
        expect(page.locator(".turn.shopper")).to_contain_text("A day at work")
        page.evaluate("document.documentElement.dataset.modisteConsent = 'no'")
        expect(page.locator(".turn.shopper")).to_have_count(0)
        assert page.evaluate(STORED) == []


def test_a_stale_token_leaves_a_visitor(page, sites, monkeypatch):
    monkeypatch.setattr("examples.storefront.app.shopper_token", lambda shopper, _: f"{'0' * 64}.1.{shopper}")
    with sites.example(shopper="ann") as site:
        page.context.add_cookies([{"name": "consent", "value": "yes", "url": site}])
        with page.expect_console_message(lambda line: "token" in line.text):
            page.goto(site)
        assert pieces(reach(page, FOR_YOU))


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_widgets_take_the_pages_font_and_move_nothing(new_page, product, viewport):
    page, held = new_page(viewport), []
    page.route("**/widgets.js", lambda route: held.append(route))
    page.goto(product, wait_until="domcontentloaded")
    page.add_style_tag(content="html { font-size: 10px } body { font-family: monospace } h2 { display: none }")
    before = page.evaluate(BOXES)
    eventually(lambda: page.evaluate("1") and held)[0].continue_()
    for name in WIDGETS:
        widget = reach(page, name)
        expect(widget.locator("h2")).to_be_visible()
        expect(widget.locator("section")).to_have_css("font-family", "monospace")
        expect(widget.locator("section")).to_have_css("font-size", "15.2px")
    scrolled = page.evaluate("scrollY")
    say(page, "A summer party")
    assert (page.evaluate(BOXES), page.evaluate("scrollY")) == (before, scrolled)
    for name in WIDGETS:
        assert page.locator(f"{name} section").evaluate("(inner) => inner.scrollHeight <= inner.clientHeight")
    check_access(page)


@pytest.mark.parametrize(
    "trouble",
    [lambda route: route.abort(), lambda route: route.fulfill(status=502), lambda _: None],
    ids=["down", "failing", "slow"],
)
def test_widgets_show_nothing_if_the_server_is_down_failing_or_slow(new_page, product, trouble):
    page = new_page({"width": 1280, "height": 2800})
    page.route(re.compile(r"/v1/storefront/(?!photos)"), trouble)
    page.goto(product)
    before = page.evaluate(BOXES)
    for name in WIDGETS:
        expect(reach(page, name, "empty").locator("*")).to_have_count(0)
    assert page.evaluate(BOXES) == before


def test_an_empty_widget_below_the_window_closes(page, site):
    page.goto(site)
    page.evaluate("document.querySelector('main').innerHTML = '<p style=height:900px></p>'")
    page.locator("main").evaluate(f"(main) => main.insertAdjacentHTML('beforeend', '<{LOOK} item=none></{LOOK}>')")
    expect(page.locator(LOOK)).to_have_css("height", "0px")


def test_a_catalogs_markup_and_links_are_harmless(page, sites):
    sites.shop.update_items({"item_id": "a/b?c#d", "title": MARKUP, "slot": "top", "link": "javascript:alert(1)"})
    sites.shop.rules.pin("a/b?c#d")

    def bare(key):
        script = f'<script async src="{sites.server}/widgets.js" data-key="{key.key}"></script>'
        return HTMLResponse(f"{script}<{FOR_YOU}></{FOR_YOU}>")

    with sites.serving(bare) as site:
        page.goto(site)
        card = reach(page, FOR_YOU).locator("a").first
    sites.shop.rules.block("a/b?c#d")
    expect(card).to_contain_text(MARKUP)
    expect(card).to_have_attribute("href", "/products/a%2Fb%3Fc%23d")


def test_the_script_is_one_small_file(page, sites, product):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(product)
    reach(page, LOOK)
    assert [url for url in asked if url.startswith(sites.server) and "/v1/" not in url] == [
        f"{sites.server}/widgets.js"
    ]
    assert httpx.get(f"{sites.server}/widgets.js", trust_env=False).num_bytes_downloaded < 16_000


def test_the_guide_shows_the_snippet_that_is_tested():
    assert (ROOT / "examples/shopify/modiste.liquid").read_text() in (ROOT / "docs/storefront.md").read_text()
