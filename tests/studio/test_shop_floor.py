"""The pages that show clothes."""

import re

import pytest
from playwright.sync_api import expect

from tests.studio.driving import DESKTOP, PHONE

CARDS = "modiste-picks .card > a"
PAGES = ["shop", "outfits", "stylist", "styles", "styles/capsule"]
OFFICE = ["office", "office/import", "office/slots", "office/training", "office/results"]


def ids(picks):
    return [pick.item_id for pick in picks]


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_every_page_is_accessible_and_fits(visit, served, viewport):
    studio = visit(served, viewport).sign_in()
    for path in [*PAGES, f"shop/item?id={served.shop.recommend(slot='top')[0].item_id}", *OFFICE]:
        studio.open(path)
        studio.check()
    studio.press("Browsing as")
    studio.check()


def test_for_you_follows_a_visitors_clicks_and_stores_none(studio):
    events = studio.shop.status().events
    first = studio.ids(CARDS)
    assert first == ids(studio.shop.recommend(k=30))

    studio.press("More like")
    second = studio.ids(CARDS)
    assert second == ids(studio.shop.recommend(seen=first[:1], k=30)) != first

    studio.page.locator(CARDS).first.click()
    expect(studio.page.get_by_role("heading", level=1)).to_have_text(studio.shop.item(second[0]).title)
    assert studio.ids("section:has-text('Look-alikes') .card > a") == ids(studio.shop.similar(item=second[0], k=6))
    assert all(second[0] in studio.look(place) for place in range(3))

    studio.page.go_back()
    expect(studio.page.locator(".trail a")).to_have_count(2)
    assert studio.ids(CARDS) == ids(studio.shop.recommend(seen=[first[0], second[0]], k=30))
    assert studio.shop.status().events == events


def test_a_chosen_shopper_gets_their_own_list_page_by_page(studio):
    studio.press("Browsing as")
    studio.page.get_by_label("A shopper's id").fill("0007")
    studio.press("shopper-0007")
    expect(studio.page.locator(".trail a").first).to_be_visible()
    assert studio.ids(CARDS) == ids(studio.shop.recommend(user="shopper-0007", k=30))
    studio.button("Show more").click()
    expect(studio.page.locator(CARDS)).to_have_count(60)
    assert len(set(studio.ids(CARDS))) == 60


def test_search_by_words_and_by_a_dropped_photo(studio):
    search = studio.page.get_by_role("searchbox")
    search.fill("boots")
    search.press("Enter")
    assert studio.ids(CARDS) == ids(studio.shop.similar(text="boots", k=30))
    search.fill("zzzz")
    search.press("Enter")
    expect(studio.page.get_by_text("Nothing to show")).to_be_visible()
    studio.press("Remove zzzz")

    wanted = studio.shop.recommend(slot="bag")[0]
    carry = """(bytes) => {
        const dropped = new DataTransfer();
        dropped.items.add(new File([new Uint8Array(bytes)], "bag.jpg"));
        return dropped;
    }"""
    dropped = studio.page.evaluate_handle(carry, list(wanted.photo.read_bytes()))
    studio.page.locator(".page").dispatch_event("drop", {"dataTransfer": dropped})
    assert studio.ids(CARDS) == ids(studio.shop.similar(photo=wanted.photo, k=30))


def test_an_outfit_is_laid_out_as_it_is_worn(studio):
    studio.open(f"outfits?lock={studio.shop.recommend(slot='top')[0].item_id}")
    look = studio.page.locator("modiste-look").first
    pieces = [look.locator(f"[data-slot={slot}] img") for slot in ("top", "bottom", "shoes")]
    for piece in pieces:
        expect(piece).not_to_have_js_property("naturalWidth", 0)
    top, bottom, shoes = (piece.bounding_box() for piece in pieces)
    assert top["y"] + top["height"] <= bottom["y"] <= shoes["y"] - bottom["height"]
    total = sum(studio.shop.item(item).price for item in studio.look(0))
    expect(look.locator(".total")).to_have_text(f"€{total:,.2f}")


def test_the_board_keeps_to_the_occasion_budget_and_sizes(studio):
    studio.open("outfits")
    studio.page.get_by_label("Budget").fill("300")
    studio.page.get_by_label("Top size").fill("XS")
    studio.press("Work")
    sizes = dict.fromkeys(("outer", "top", "one-piece"), "XS")
    expected = [outfit.item_ids for outfit in studio.shop.outfits(text="work", budget=300, sizes=sizes)]
    assert [studio.look(place) for place in range(3)] == expected
    studio.page.reload()
    expect(studio.page.locator("modiste-look")).to_have_count(3)
    assert studio.look(0) == expected[0]

    studio.page.get_by_label("Budget").fill("1")
    studio.press("Style it")
    expect(studio.page.locator(".state")).to_contain_text("budget")


def test_lock_swap_save_and_reject_by_keyboard(studio):
    keys, focused = studio.page.keyboard, studio.page.locator(":focus")

    def tab_to(name):
        for _ in range(80):
            keys.press("Tab")
            if studio.page.evaluate(
                "document.activeElement.ariaLabel ?? document.activeElement.textContent"
            ).startswith(name):
                return keys.press("Enter")
        pytest.fail(f"The keyboard never reached {name}")

    tab_to("Outfits")
    expect(focused).to_have_text("Outfit board")
    before = studio.look(0)
    tab_to("Swap")
    swapped = studio.look(0)
    assert set(before) - set(swapped) == {before[0]}
    expect(focused).to_have_accessible_name(re.compile("^Swap"))

    tab_to("Lock")
    assert studio.look(0) == swapped
    assert all(swapped[1] in studio.look(place) for place in (1, 2))
    expect(focused).to_have_attribute("aria-pressed", "true")

    outfits = studio.shop.status().outfits
    tab_to("Save")
    rejected = studio.look(0)
    assert rejected != swapped
    tab_to("Reject")
    expect(studio.page.get_by_text("1 saved, 1 rejected")).to_be_visible()
    assert studio.shop.status().outfits == outfits + 1
    # Saying the same again changes nothing only if both verdicts were stored as given.
    assert not studio.shop.judge_outfit(swapped, good=True).changed
    assert not studio.shop.judge_outfit(rejected, good=False).changed


def test_the_map_shows_each_style_with_no_photo_on_another(studio):
    studio.open("styles")
    styles = studio.shop.styles(k=8)
    places = studio.page.locator(".map > *").evaluate_all(
        "all => all.map((one) => `${one.offsetLeft} ${one.offsetTop}`)"
    )
    assert len(set(places)) == len(places) > 100
    studio.page.locator(".map button").nth(2).click()
    expect(studio.page.get_by_role("heading", level=2)).to_have_text(styles[2].name)
    assert studio.ids(".style .card > a") == ids(styles[2].items[:8])


def test_the_capsule_shows_its_pieces_and_their_outfits(studio):
    studio.open("styles/capsule")
    studio.page.get_by_label("Pieces").fill("6")
    studio.press("Choose")
    capsule = studio.shop.capsule(pieces=6)
    assert studio.ids(".card > a") == ids(capsule.items)
    assert studio.look(0) == capsule.outfits[0].item_ids
    expect(studio.page.get_by_role("heading", name=f"6 pieces, {capsule.outfit_count} outfits")).to_be_visible()


def test_a_page_waits_says_what_failed_and_recovers(studio):
    studio.settle()
    held = []
    studio.page.route("**/v1/outfits", lambda route: held.append(route), times=1)
    with studio.page.expect_request("**/v1/outfits"):
        studio.page.get_by_role("link", name="Outfits").click()
    expect(studio.page.locator(".skeleton")).to_have_count(3)
    held[0].abort()
    expect(studio.page.get_by_role("alert")).to_contain_text("The server does not answer")
    studio.press("Try again")
    expect(studio.page.locator("modiste-look")).to_have_count(3)

    studio.open("shop/item?id=nothing")
    expect(studio.page.get_by_role("alert")).to_contain_text("There is no such item")
    studio.check_access()
    studio.allow("Failed to load resource")


def test_a_page_that_was_left_while_it_loaded_changes_nothing(studio):
    studio.settle()
    held = []
    studio.page.route("**/pages/outfits.js", lambda route: held.append(route))
    with studio.page.expect_request("**/pages/outfits.js"):
        studio.page.get_by_role("link", name="Outfits").click()
    studio.open("office/import")
    with studio.page.expect_response("**/v1/outfits"):
        held[0].continue_()
    expect(studio.page).to_have_url(re.compile("#/office/import$"))
    expect(studio.page.get_by_role("heading", level=1)).to_have_text("Back office")
