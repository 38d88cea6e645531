"""The chat."""

import pytest
from playwright.sync_api import expect

from tests.studio.driving import PHONE


@pytest.fixture
def chat(visit, served):
    studio = visit(served, PHONE).sign_in()
    studio.open("stylist")
    return studio


def say(chat, text):
    chat.page.get_by_label("Message").fill(text)
    chat.page.keyboard.press("Enter")
    chat.settle()


def test_outfits_suggestions_and_chips_that_outlast_a_reload(chat):
    say(chat, "something for work, under 400")
    expect(chat.page.get_by_role("log").locator("modiste-look")).to_have_count(3)
    chat.check()

    suggestion = chat.page.get_by_role("group", name="Suggested answers").get_by_role("button").first
    words = suggestion.inner_text()
    suggestion.click()
    expect(chat.page.locator(".turn.shopper p").last).to_have_text(words)
    chat.settle()

    chat.press("Remove up to €400")
    expect(chat.button("Remove up to")).to_have_count(0)
    shown = chat.ids(".pieces a")
    chat.page.reload()
    expect(chat.button("Remove work")).to_be_visible()
    expect(chat.button("Remove up to")).to_have_count(0)
    assert chat.ids(".pieces a") == shown

    chat.press("Start again")
    expect(chat.page.locator(".turn")).to_have_count(1)


def test_enter_ends_a_korean_syllable_before_it_sends(chat):
    box, input_method = chat.page.get_by_label("Message"), chat.page.context.new_cdp_session(chat.page)
    box.fill("출근할 때 입을 ")
    for syllable in ("ㅇ", "오", "옷"):
        input_method.send("Input.imeSetComposition", {"text": syllable, "selectionStart": 1, "selectionEnd": 1})
    input_method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    input_method.send("Input.insertText", {"text": "옷"})
    expect(box).to_have_value("출근할 때 입을 옷")
    expect(chat.page.locator(".turn.shopper")).to_have_count(0)

    box.press("Enter")
    expect(chat.page.locator(".turn.shopper p")).to_have_text(["출근할 때 입을 옷"])
    expect(box).to_have_value("")
    expect(chat.button("Remove 출근")).to_be_visible()
    expect(chat.page.locator(".turn.stylist > p").last).to_have_attribute("lang", "ko")


def test_a_photo_joins_the_brief_and_a_bad_one_loses_no_words(chat):
    chat.choose_files("Add a photo", {"name": "notes.png", "mimeType": "image/png", "buffer": b"not a picture"})
    expect(chat.button("Remove notes.png")).to_be_visible()
    say(chat, "like this")
    expect(chat.page.get_by_role("alert")).to_contain_text("photo")
    expect(chat.page.get_by_label("Message")).to_have_value("like this")
    chat.allow("status of 422")

    photo = chat.shop.recommend(slot="top")[0].photo.read_bytes()
    chat.choose_files("Add a photo", {"name": "top.jpg", "mimeType": "image/jpeg", "buffer": photo})
    expect(chat.button("Remove top.jpg")).to_be_visible()
    chat.press("Send")
    expect(chat.page.get_by_alt_text("Your photo")).not_to_have_js_property("naturalWidth", 0)
    expect(chat.page.get_by_role("group", name="Your brief")).to_contain_text("photo")
    expect(chat.page.locator("modiste-look")).to_have_count(3)
