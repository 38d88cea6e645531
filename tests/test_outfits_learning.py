"""What outfits are learnt from, in shops of a few items."""

import json

import pytest
from PIL import Image, ImageDraw
from typer.testing import CliRunner

from modiste.cli import app

COLOURS = {"red": "#cc2028", "blue": "#2f7fd0", "black": "#101012"}
GARMENTS = ("shirt", "trousers", "loafers")


def stock_up(shop, **fields):
    titles = [f"{colour} {garment}" for colour in COLOURS for garment in GARMENTS]
    shop.update_items([{"item_id": title, "title": title, **fields} for title in titles])


def buy(shop, *items, shoppers=30):
    shop.record([{"user_id": f"u{n}", "item_id": item, "position": 1} for n in range(shoppers) for item in items])


def test_the_report_says_what_was_learnt_from(shop):
    stock_up(shop)
    assert shop.train().outfits_learnt_from == "coherence"
    buy(shop, "red shirt", "black trousers")
    assert shop.train(model="popular").outfits_learnt_from == "baskets"
    (pick,) = shop.match(["red shirt"], slot="bottom", k=1)
    assert (pick.item_id, pick.reason) == ("black trousers", "bought with the red shirt 30 times")
    shop.judge_outfit(["blue shirt", "black trousers"], good=True)
    assert shop.train(model="popular").outfits_learnt_from == "outfits and baskets"


def test_a_later_verdict_replaces_an_earlier_one(shop):
    stock_up(shop)
    pair, scores = ["red shirt", "red trousers"], []
    for good in (None, True, False):
        if good is not None:
            shop.judge_outfit(pair if good else pair[::-1], good=good)
        shop.train()
        scores += shop.score_outfits([pair])
    assert scores[2] < scores[0] < scores[1]


def test_the_papers_baseline_serves_new_items_too(shop):
    stock_up(shop)
    assert "needs events" in " ".join(shop.train(compatibility="style-distance").notes)
    buy(shop, "red shirt", "black trousers")
    assert "style space" in shop.train(model="popular", compatibility="style-distance").outfits_learnt_from
    shop.update_items({"item_id": "new", "title": "blue linen shirt"})
    assert len(shop.outfits(items=["new"])) == 3
    assert {pick.slot for pick in shop.match(["new"])} == {"bottom", "shoes"}


def test_a_shop_of_ids_says_what_outfits_need(shop):
    buy(shop, "a", "b")
    shop.train(model="popular")
    assert "Import a catalog" in shop.outfits().note
    assert [pick.item_id for pick in shop.match(["a"])] == ["b"]
    assert not shop.styles()
    assert not shop.capsule().items


def test_shoes_are_needed_only_if_they_are_sold_and_prices_only_under_a_budget(shop):
    stock_up(shop)
    shop.update_items([{"item_id": f"{colour} loafers", "hidden": True} for colour in COLOURS])
    shop.train()
    outfit = shop.outfits()[0]
    assert ([pick.slot for pick in outfit.items], outfit.price) == (["top", "bottom"], None)
    assert "no price" in shop.outfits(budget=100).note


def test_a_low_budget_does_not_turn_up_pyjamas_or_baby_clothes(shop):
    stock_up(shop, price=50)
    cheap = ("pyjama set", "slippers", "baby dress", "baby shoes")
    shop.update_items([{"item_id": title, "title": title, "price": 5} for title in cheap])
    shop.train()
    assert not shop.outfits(budget=20)
    assert shop.outfits(text="pyjamas", budget=20)[0].item_ids == ["pyjama set", "slippers"]
    assert shop.outfits(audience="children", budget=20)[0].item_ids == ["baby dress", "baby shoes"]


@pytest.fixture
def pictured(shop, tmp_path):
    """Only the photos tell the colours, and the blue shirt is called "Cherry"."""
    (photos := tmp_path / "photos").mkdir()
    for colour, paint in COLOURS.items():
        for garment, box in zip(GARMENTS, [(20, 30, 140, 150), (45, 15, 115, 185), (30, 80, 130, 130)], strict=True):
            image = Image.new("RGB", (160, 200), "white")
            ImageDraw.Draw(image).rectangle(box, paint)
            image.save(photos / f"{colour}-{garment}.png")
            title = "Cherry shirt" if (colour, garment) == ("blue", "shirt") else garment
            shop.update_items({"item_id": f"{colour}-{garment}", "title": title})
    shop.import_files(photos=photos)
    shop.train(photo_encoder="builtin")
    return shop


def test_colours_are_seen_where_they_are_not_said(pictured):
    assert "red-shirt" in pictured.outfits(text="a red shirt", k=1)[0].item_ids
    assert not any("black" in item for outfit in pictured.outfits(text="no black") for item in outfit.item_ids)


def test_a_dressed_person_is_matched_slot_by_slot(pictured, tmp_path):
    image = Image.new("RGB", (300, 800), "white")
    draw = ImageDraw.Draw(image)
    draw.ellipse((115, 25, 185, 128), "#c68863")
    draw.rectangle((70, 125, 230, 345), COLOURS["red"])
    draw.rectangle((90, 345, 210, 715), COLOURS["blue"])
    draw.rectangle((85, 715, 215, 775), COLOURS["black"])
    image.save(tmp_path / "person.png")
    outfit = pictured.outfits(photo=tmp_path / "person.png", k=1)[0]
    assert outfit.item_ids == ["red-shirt", "blue-trousers", "black-loafers"]


def test_the_commands_answer_and_draw(pictured, tmp_path):
    def run(command, *arguments):
        result = CliRunner().invoke(app, [command, str(pictured.folder), *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    (outfit,) = json.loads(
        run("outfits", "--item", "red-shirt", "-k", 1, "--picture", tmp_path / "a.png", "--format", "json")
    )
    ids = [piece["item_id"] for piece in outfit["items"]]
    assert ids[0] == "red-shirt"
    assert ids[2] not in run("swap", *ids, "--item", ids[2], "--format", "csv")
    assert "trousers" in run("match", "red-shirt", "--slot", "bottom")
    assert len(json.loads(run("score-outfits", ",".join(ids), "red-shirt", "--format", "json"))) == 2
    assert "Good outfits" in run("capsule", "--pieces", 5)
    run("styles", "-k", 2, "--map", tmp_path / "b.png", "--picture", tmp_path / "c.png")
    assert all(Image.open(tmp_path / f"{name}.png").width > 300 for name in "abc")
    run("judge-outfit", *ids, "--good")
    assert pictured.status().outfits == 1
    run("slots", "--slot", "red-shirt=outer")
    assert "red-shirt,shirt,,outer" in run("slots", "--all", "--format", "csv")
    assert "outer" in run("slots")


def test_prices_in_two_currencies_are_never_added_up(shop):
    stock_up(shop, price=100, currency="SEK")
    shop.update_items([{"item_id": "red shirt", "price": 20, "currency": "GBP"}])
    shop.train()
    assert not shop.outfits(budget=250)
    assert [outfit.price for outfit in shop.outfits(budget=300)] == [300] * 3
    assert shop.outfits(items=["red shirt"])[0].price is None
    assert "no price in SEK" in shop.outfits(items=["red shirt"], budget=900).note
