"""From an empty shop to a measured model."""

import re

from playwright.sync_api import expect

from tests.studio.driving import PATIENCE_MS


def row(studio, name):
    return studio.page.get_by_role("row").filter(has=studio.page.get_by_role("rowheader", name=name, exact=True))


def test_import_train_roll_back_and_evaluate(empty_studio, demo_files):
    studio, page, shop = empty_studio, empty_studio.page, empty_studio.shop
    studio.open("office")
    page.get_by_role("link", name="Import files").click()
    studio.choose_files(
        "Choose files", {"name": "bad.csv", "mimeType": "text/csv", "buffer": b"item_id,price\na,cheap\n"}
    )
    expect(page.get_by_role("alert")).to_contain_text("bad.csv, row 2")
    studio.press("Remove bad.csv")
    studio.choose_files("Choose files", list(demo_files.tables))
    expect(row(studio, "Items").get_by_role("cell").first).to_have_text("200")
    assert shop.status().items == 0
    studio.check()
    studio.press("Confirm the import")
    assert shop.status().items == 200

    studio.open("shop")
    page.get_by_role("link", name="Open the back office").click()
    expect(page.get_by_role("heading", name="No model yet")).to_be_visible()
    page.get_by_role("link", name="Training and models").click()
    for version, model in enumerate(("context", "popular"), 1):
        page.get_by_role("combobox").select_option(model)
        studio.button("Train").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(row(studio, str(version))).to_contain_text("Serving", timeout=PATIENCE_MS)
    studio.press("Switch to 1")
    expect(row(studio, "1")).to_contain_text("Serving")
    assert shop.status().model.version == 1
    curve = shop.status().model.report["validation_auc"]
    expect(page.get_by_role("img", name=f"context: from {curve[0]:.3f} to {curve[-1]:.3f}")).to_be_visible()
    studio.check()

    studio.open("office/results")
    page.get_by_label("Model").select_option("popular")
    studio.button("Evaluate").click()
    expect(page.get_by_role("region", name="Recommendations")).to_be_visible(timeout=PATIENCE_MS)
    figure = shop.jobs.latest("evaluation").result["models"][0]["figures"]["ndcg@10"]["value"]
    expect(page.get_by_role("region", name="Recommendations")).to_contain_text(f"{figure:.3f}")
    studio.check()
    page.close()
    studio.allow("status of 409")
    studio.allow("status of 422")


def test_a_slot_is_corrected(studio):
    studio.shop.update_items({"item_id": "wrap", "title": "Mystery wrap"})
    studio.open("office/slots")
    studio.page.get_by_label("Title or id").fill("mystery")
    studio.page.get_by_role("combobox", name="Show").select_option("")
    studio.page.get_by_label("Slot of Mystery wrap").select_option("outer")
    expect(studio.page.get_by_role("status")).to_contain_text("is now outer")
    assert studio.shop.slots().filter(item_id="wrap")["slot"].item() == "outer"
    studio.check()
    studio.shop.update_items({"item_id": "wrap", "hidden": True})


def test_clicks_and_purchases_are_shown_by_kind_of_answer(studio):
    event = {"user_id": "a-buyer", "item_id": "a/b?c#d", "answer_id": studio.shop.answers.new_id("match")}
    studio.shop.answers.save()
    studio.shop.record(
        [event | {"kind": kind, "event_id": str(n)} for n, kind in enumerate(("view", "view", "purchase"))]
    )
    studio.open("office/results")
    counts = [re.compile(pattern) for pattern in ("^1$", "^2", "^0$", "^0$", "^1")]
    expect(row(studio, "Goes with").get_by_role("cell")).to_have_text(counts)
