import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image
from scipy import ndimage

from modiste.errors import ModisteError
from modiste.pictures import Look, Piece, draw_map, draw_outfits, page, text

COLOURS = {
    "outer": (200, 0, 0),
    "top": (0, 150, 0),
    "bottom": (0, 0, 200),
    "one-piece": (150, 0, 150),
    "shoes": (0, 150, 150),
    "bag": (150, 150, 0),
}


@pytest.fixture
def photos(tmp_path):
    for slot, colour in COLOURS.items():
        photo = Image.new("RGB", (150, 200), "white")
        photo.paste(colour, (50, 20, 100, 180))
        photo.save(tmp_path / f"{slot}.png")
    return {slot: tmp_path / f"{slot}.png" for slot in COLOURS}


@pytest.fixture
def drawn(tmp_path):
    def draw(*pieces, heading="Look", caption="", copies=1):
        draw_outfits([Look(pieces, heading, caption)] * copies, tmp_path / "looks.png")
        return pixels(tmp_path / "looks.png")

    return draw


def pixels(path):
    with Image.open(path) as picture:
        return np.asarray(picture).astype(np.int16)


def patches(picture, slot):
    """The (rows, columns) of each patch of the slot's colour."""
    coloured = ndimage.minimum_filter((np.abs(picture - COLOURS[slot]) < 25).all(axis=2), 3)
    return ndimage.find_objects(ndimage.label(coloured)[0])


def test_pieces_lie_as_they_are_worn(drawn, photos):
    slots = ["bag", "shoes", "bottom", "top", "outer"]
    picture = drawn(*(Piece(slot, photos[slot], slot, "€5") for slot in slots))
    (bag,), (shoes,), (bottom,), (top,), (outer,) = (patches(picture, slot) for slot in slots)
    assert top[0].stop < bottom[0].start < bottom[0].stop < shoes[0].start
    assert outer[1].stop < top[1].start < top[1].stop < bag[1].start
    assert abs(outer[0].start - top[0].start) < 15

    picture = drawn(*(Piece(slot, photos[slot], slot, None) for slot in ("one-piece", "shoes")))
    ((dress, _),) = patches(picture, "one-piece")
    assert dress.stop - dress.start > 0.9 * (bottom[0].stop - top[0].start)


@pytest.mark.parametrize("copies", [1, 7, 20])
def test_every_look_gets_a_card(drawn, photos, copies):
    assert len(patches(drawn(Piece("top", photos["top"], "Top", None), copies=copies), "top")) == copies


def test_an_uneven_backdrop_leaves_no_rectangle(drawn, tmp_path):
    photo = Image.linear_gradient("L").point(lambda value: 255 - value // 4).convert("RGB")
    photo.paste(COLOURS["top"], (100, 60, 160, 200))
    photo.save(tmp_path / "studio.png")
    picture = drawn(Piece("top", tmp_path / "studio.png", "Top", None))
    ((rows, columns),) = patches(picture, "top")
    picture[rows.start - 16 : rows.stop + 16, columns.start - 16 : columns.stop + 16] = page.BOARD
    assert np.abs(picture[50:795, 50:635] - page.BOARD).max() <= 4


def test_a_missing_or_broken_photo_gets_a_labelled_tile(drawn, tmp_path):
    (tmp_path / "broken.jpg").write_text("not a photo")
    tile = drawn(Piece("top", None, "Linen shirt", None))
    assert np.array_equal(tile, drawn(Piece("top", tmp_path / "broken.jpg", "Linen shirt", None)))
    assert not np.array_equal(tile[:800], drawn(Piece("top", None, "Wool sweater", None))[:800])


@pytest.mark.parametrize("text", ["many words " * 5000, "W" * 5000, "line\n" * 500], ids=["words", "unbroken", "lines"])
def test_long_text_stays_on_its_card(drawn, text):
    picture = drawn(Piece("top", None, text, text), heading=text, caption=text)
    assert picture.shape[0] < 1100
    assert (picture[:, -page.MARGIN :] == 255).all()


def test_a_crowded_look_shows_every_piece(drawn, photos):
    assert len(patches(drawn(*[Piece("accessory", photos["bag"], "Ring", None)] * 12), "bag")) == 12


def test_letters_that_no_font_has_give_way_to_the_slot(drawn, monkeypatch):
    monkeypatch.setattr(text, "_system_fonts", list)
    korean = drawn(Piece("outer", None, "코트", None), heading="가을", caption="가을")
    assert np.array_equal(korean, drawn(Piece("outer", None, "Outer", None), heading="Outfit 1"))
    assert np.array_equal(drawn(Piece("top", None, "Tee 🧥", None)), drawn(Piece("top", None, "Tee", None)))


def test_a_system_font_that_has_the_letters_is_used(drawn, monkeypatch, tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 800), (1000, 800), (1000, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "block"])
    font.setupCharacterMap({ord("옷"): "block"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "block": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "block": (1000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.save(tmp_path / "blocks.ttf")
    (tmp_path / "broken.ttf").write_text("not a font")
    monkeypatch.setattr(text, "_system_fonts", lambda: [str(tmp_path / "broken.ttf"), str(tmp_path / "blocks.ttf")])
    inked = drawn(heading="옷옷옷").max(axis=2) < 60
    assert ndimage.binary_erosion(inked, np.ones((15, 70))).any()


@pytest.mark.parametrize(
    ("count", "name", "cause"),
    [(0, "a.png", "not 0"), (101, "a.png", "not 101"), (1, "a.csv", ".png"), (1, "file/a.png", "cannot be written")],
)
def test_bad_requests_name_the_cause(tmp_path, count, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(ModisteError, match=cause):
        draw_outfits([Look([], "", "")] * count, tmp_path / name)


def test_the_map_keeps_groups_apart_and_hides_no_photo(photos, tmp_path):
    points = np.repeat([[-3.0, 1.0], [5.0, 1.0]], 15, axis=0)
    labels = ["top"] * 15 + ["bag"] * 15
    draw_map(points, [photos[label] for label in labels], labels, tmp_path / "map.png")
    tops, bags = (patches(pixels(tmp_path / "map.png"), slot) for slot in ("top", "bag"))
    assert len(tops) == len(bags) == 15
    assert max(columns.stop for _, columns in tops) < min(columns.start for _, columns in bags)


def test_a_large_map_is_sampled_and_keeps_its_smallest_group(photos, tmp_path):
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    draw_map(points, [None] * 19_999 + [photos["bag"]], ["plain"] * 19_999 + ["rare"], tmp_path / "map.png")
    picture = pixels(tmp_path / "map.png")
    assert max(picture.shape) < 4000
    assert len(patches(picture, "bag")) == 1


@pytest.mark.parametrize("points", [np.zeros((0, 2)), np.zeros((1, 3)), np.array([[np.nan, 0]])])
def test_a_map_refuses_bad_points(tmp_path, points):
    with pytest.raises(ModisteError, match="map"):
        draw_map(points, [None] * len(points), ["a"] * len(points), tmp_path / "map.png")
