import numpy as np
import pytest
from PIL import Image, ImageDraw

from modiste.encoders import load_photo_encoder, split_person
from modiste.encoders.colour import COLOUR_BINS, COLOUR_NAMES

RED, NAVY, BLACK = "#cc2028", "#26305a", "#0c0c0d"


def person(top=RED, bottom=NAVY, *, skin="#d9a582", waist=290, hem=560, scenery=False, head=True):
    image = Image.new("RGB", (400, 640), "#f0f0f0")
    draw = ImageDraw.Draw(image)
    if scenery:
        for y, colour in ((0, "#98b4d6"), (200, "#3f9a5f"), (450, "#8a8a8b")):
            draw.rectangle((0, y, 400, 640), colour)
    if head:
        draw.rectangle((188, 90, 212, 125), skin)
        draw.ellipse((172, 40, 228, 115), skin)
    draw.rectangle((160, hem, 240, 560), skin)
    draw.rectangle((150, waist, 250, hem), bottom)
    draw.rectangle((130, 120, 270, waist), top)
    draw.rectangle((150, 560, 250, 600), BLACK)
    return image


def rows_of(image):
    return {region.slot: region.box[1::2] for region in split_person(image)}


@pytest.mark.parametrize("scenery", [False, True])
@pytest.mark.parametrize(("skin", "waist"), [("#f3d2bd", 250), ("#5a3825", 330)])
def test_a_person_is_cut_where_the_clothes_change(skin, waist, scenery):
    rows = rows_of(person(skin=skin, waist=waist, scenery=scenery))
    assert list(rows) == ["top", "bottom", "shoes"]
    assert np.allclose(list(rows.values()), [(120, waist), (waist, 560), (560, 600)], atol=16)


def test_each_region_has_its_own_garments_colour():
    vectors = load_photo_encoder("builtin").encode([region.image for region in split_person(person())])
    assert [COLOUR_NAMES[shade] for shade in vectors[:, -COLOUR_BINS:].argmax(axis=1)] == ["red", "navy", "black"]


def test_bare_legs_are_no_part_of_a_skirt():
    assert rows_of(person(hem=420))["bottom"] == pytest.approx((290, 420), abs=16)


def test_one_colour_from_neck_to_hem_may_be_a_one_piece():
    assert rows_of(person(bottom=RED))["one-piece"] == pytest.approx((120, 560), abs=16)


def test_a_photo_to_the_thigh_has_no_shoes():
    assert list(rows_of(person().crop((0, 0, 400, 410)))) == ["top", "bottom"]


def test_a_photo_from_the_neck_down_is_still_a_person():
    assert list(rows_of(person(head=False, bottom="#98b4d6"))) == ["top", "bottom", "shoes"]


def test_a_long_dress_with_straps_is_a_product_shot():
    image = Image.new("RGB", (400, 640), "#f0f0f0")
    draw = ImageDraw.Draw(image)
    draw.polygon([(155, 140), (245, 140), (275, 600), (125, 600)], "#bd9567")
    draw.line([(170, 140), (180, 40), (220, 40), (230, 140)], "#bd9567", 3)
    assert split_person(image) == []


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (500, 3), (90, 300), (300, 300)])
def test_any_picture_gives_regions_inside_it_or_none(size):
    rng = np.random.default_rng(0)
    for _ in range(15):
        patches = Image.fromarray(rng.integers(0, 256, (*rng.integers(1, 9, 2), 3), dtype=np.uint8))
        for region in split_person(patches.resize(size, Image.Resampling.NEAREST)):
            left, top, right, bottom = region.box
            assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1]
    assert split_person(Image.new("RGB", size, "white")) == []
