import numpy as np
import polars as pl
import pytest
from PIL import Image, ImageColor

from modiste.catalog import SLOTS
from modiste.demo import write_demo_files
from modiste.demo.sketch import sketch
from modiste.demo.wardrobe import COLOURS, GARMENTS, NEUTRALS
from modiste.errors import ModisteError
from modiste.tables import SCHEMAS


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_demo_files(tmp_path_factory.mktemp("demo"), items=120, shoppers=200)


@pytest.fixture(scope="module")
def tables(files):
    return {path.stem: pl.read_csv(path, try_parse_dates=True) for path in files.tables}


def test_tables_use_the_standard_columns_and_name_only_known_items(tables):
    items = tables["items"]
    assert items["item_id"].n_unique() == len(items) == 120
    assert set(items.columns) - set(SCHEMAS["items"]) == {"fabric", "pattern", "style", "season"}
    for kind in ("stock", "events", "outfits"):
        assert set(tables[kind].columns) <= set(SCHEMAS[kind])
        assert set(tables[kind]["item_id"]) <= set(items["item_id"])


def test_a_small_shop_has_every_slot_and_styles_in_several_colours(tables):
    items = tables["items"]
    assert set(items["slot"]) == set(SLOTS) - {"none"}
    assert items["style_id"].is_duplicated().any()
    assert not items.select("style_id", "colour").is_duplicated().any()


def test_some_sizes_are_sold_out_and_some_items_are_new(tables):
    assert tables["stock"]["sku"].is_unique().all()
    assert 0.03 < (tables["stock"]["stock"] == 0).mean() < 0.25
    assert 3 <= len(set(tables["items"]["item_id"]) - set(tables["events"]["item_id"])) <= 12


def test_purchases_come_in_baskets_and_before_their_returns(tables):
    events = tables["events"]
    assert events["user_id"].n_unique() == 200
    assert set(events["kind"]) == {"view", "cart", "purchase", "return"}
    purchases, returns = events.filter(kind="purchase"), events.filter(kind="return")
    assert purchases["order_id"].is_duplicated().mean() > 0.5
    returned = returns.join(purchases, on=["user_id", "item_id", "order_id"], suffix="_bought")
    assert len(returned) == len(returns)
    assert (returned["timestamp"] > returned["timestamp_bought"]).all()


def test_sales_follow_the_seasons(tables):
    summer_wear = tables["events"].join(tables["items"].filter(season="summer"), on="item_id")
    assert summer_wear["timestamp"].dt.month().is_between(6, 8).mean() > 0.6


def test_shoppers_keep_to_their_tastes(tables):
    views = tables["events"].filter(kind="view").join(tables["items"], on="item_id")

    def favourite_share(rows, column):
        return rows.group_by("user_id").agg(pl.col(column).unique_counts().max() / pl.len())[column].mean()

    for column in ("audience", "style", "colour"):
        shuffled = views.with_columns(pl.col(column).shuffle(seed=0))
        assert favourite_share(views, column) > 1.1 * favourite_share(shuffled, column)


def test_outfits_are_whole_and_coherent(tables):
    worn = tables["outfits"].rename({"description": "brief"}).join(tables["items"], on="item_id")
    assert {"women", "men"} <= set(worn["audience"])
    assert worn["outfit_id"].n_unique() > 100
    for outfit in worn.partition_by("outfit_id"):
        assert outfit["slot"].is_unique().all()
        body = set(outfit["slot"]) - {"outer", "bag", "accessory"}
        assert body in ({"top", "bottom", "shoes"}, {"one-piece", "shoes"})
        assert len(set(outfit["audience"]) - {"unisex"}) == 1
        assert len(set(outfit["colour"]) - set(NEUTRALS)) <= 1
        _, style, season, *_ = outfit["brief"][0].split()
        assert outfit["style"].str.contains(style).all()
        assert outfit["season"].str.contains(season).all()


def test_photos_show_the_colour_that_the_title_names(files, tables):
    assert {path.name for path in files.photos.iterdir()} == set(tables["items"]["image"])
    assert len({path.read_bytes() for path in files.photos.iterdir()}) == 120
    for item in tables["items"].filter(slot="top", pattern="plain").to_dicts():
        with Image.open(files.photos / item["image"]) as photo:
            chest = np.median(np.asarray(photo)[280:360, 190:290], axis=(0, 1))
        assert item["title"].lower().startswith(item["colour"])
        assert np.abs(chest - ImageColor.getrgb(COLOURS[item["colour"]])).max() < 14


@pytest.mark.parametrize("garment", GARMENTS, ids=lambda garment: garment.name)
def test_every_garment_is_drawn_inside_its_frame(garment):
    cloth = sketch(garment.name, broad=True).cloth
    left, top, right, bottom = cloth.getbbox()
    assert min(left, top, cloth.width - right, cloth.height - bottom) > 20
    assert np.asarray(cloth).mean() > 255 * 0.03


def test_the_seed_decides_the_files(files, tmp_path):
    same = write_demo_files(tmp_path / "same", items=120, shoppers=200)
    other = write_demo_files(tmp_path / "other", items=120, shoppers=200, seed=1)
    for first, again, different in zip(files.tables, same.tables, other.tables, strict=True):
        assert first.read_bytes() == again.read_bytes() != different.read_bytes()


@pytest.mark.parametrize("option", [{"items": 5}, {"shoppers": 0}, {"seed": -1}])
def test_numbers_that_are_too_small_are_refused(tmp_path, option):
    with pytest.raises(ModisteError, match=next(iter(option))):
        write_demo_files(tmp_path, **option)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(ModisteError, match="taken: cannot be written"):
        write_demo_files(tmp_path / "taken", items=100, shoppers=1)
