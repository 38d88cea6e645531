from dataclasses import fields

import numpy as np
import pytest
from scipy.sparse import csr_array

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Content
from modiste.language import UNKNOWN, USES, fill_from_neighbours, load_lexicon, read_traits
from tests.language.shelves import catalog


def traits_of(*rows):
    return read_traits(catalog(*rows), load_lexicon())


@pytest.mark.parametrize(
    ("title", "slot", "garment", "use"),
    [
        ("Dress shirt", "top", "dress shirt", "everyday"),
        ("Shirt dress", "one-piece", "dress", "everyday"),
        ("Bootcut jeans", "bottom", "jeans", "everyday"),
        ("Jeans boot cut", "bottom", "jeans", "everyday"),
        ("Swim top", "top", "swim top", "swim"),
        ("Pyjama shirt", "top", "shirt", "sleep"),
        ("Candle", "none", "candle", "everyday"),
        ("Lace bra top", "none", "bra", "underwear"),
        ("Short-sleeved DRESS with belt", "one-piece", "dress", "everyday"),
        ("Belt bag", "bag", "belt bag", "everyday"),
        ("High-top", "shoes", "sneakers", "everyday"),
        ("Tie-dye tee in Jean Blue", "top", "t-shirt", "everyday"),
        ("Cargo Short", "bottom", "shorts", "everyday"),
        ("Béret", "accessory", "beret", "everyday"),
        ("여성 셔츠원피스", "one-piece", "dress", "everyday"),
        ("부츠컷 청바지", "bottom", "jeans", "everyday"),
        ("오버핏 반팔 티", "top", "t-shirt", "everyday"),
    ],
)
def test_a_title_names_its_garment(title, slot, garment, use):
    traits = traits_of(title)
    assert (SLOTS[traits.slot[0]], traits.garment[0], USES[traits.use[0]]) == (slot, garment, use)


def test_the_category_sets_the_slot_and_the_title_narrows_it():
    traits = traits_of(
        {"category": "Clothing > Women > Shoes", "title": "Chelsea boot"},
        {"category": "Accessories", "title": "Canvas tote"},
        {"category": "Tops", "title": "Boxy cardigan"},
        {"category": "Skirts", "title": "Wool coat"},
    )
    assert [SLOTS[slot] for slot in traits.slot] == ["shoes", "bag", "top", "bottom"]
    assert traits.garment.tolist() == ["ankle boots", "tote", "cardigan", "skirt"]
    assert traits.doubtful.tolist() == [False, False, False, True]


def test_a_department_is_not_the_item():
    traits = traits_of(
        {"tags": "Clothing, Shoes & Jewelry|Women|Dresses"},
        {"tags": "Clothing, Shoes & Jewelry|Women"},
        {"category": "Coats & Jackets", "title": "Linen blazer"},
    )
    assert traits.garment.tolist() == ["dress", "", "blazer"]
    assert traits.seasons[2] == 0b0011


def test_the_shops_corrections_win():
    traits = traits_of({"title": "Women's dress", "slot": "Top", "audience": "Men"})
    assert (SLOTS[traits.slot[0]], AUDIENCES[traits.audience[0]], traits.doubtful[0]) == ("top", "men", False)


def test_audiences():
    traits = traits_of(
        {"title": "Shirt", "category": "Women's tops"},
        {"title": "Boyfriend jeans in baby blue", "gender": "male"},
        {"title": "Scarf", "tags": "Man|Woman"},
        {"title": "Dress", "section": "Baby Girl", "gender": "female"},
        "남성용 코트",
        "Skirt",
    )
    assert [AUDIENCES[a] for a in traits.audience] == ["women", "men", "anyone", "children", "men", "women"]
    assert traits.baby.tolist() == [False, False, False, True, False, False]


def test_other_products_lend_no_colour():
    traits = traits_of(
        {"title": "Shirt", "description": "Also available in black."},
        {"title": "Shirt", "description": "Pair it with black jeans. A crisp white shirt."},
        {"title": "Dark red coat"},
        {"title": "Black Friday coat", "colour": "Navy Blue"},
    )
    assert traits.colour.tolist() == ["", "white", "red", "navy"]


def test_sandals_share_no_season_with_a_parka_and_hats_are_one_family():
    traits = traits_of("Sandals", "Parka", "Linen shirt", "Jeans", "Beanie", "Baseball cap", "Tuxedo")
    sandals, parka, linen, jeans = traits.seasons[:4]
    assert not sandals & parka and not linen & parka
    assert sandals & linen and jeans & parka
    assert traits.family[4] == traits.family[5] == "hat"
    assert traits.formality[6] > traits.formality[3]


@pytest.mark.parametrize("rows", [[], [{}]])
def test_a_catalog_with_no_words(rows):
    traits = traits_of(*rows)
    assert all(getattr(traits, field.name).shape == (len(rows),) for field in fields(traits))
    assert (traits.slot == UNKNOWN).all()


def content_of(photos):
    count = len(photos)
    return Content(csr_array((count, 0), dtype=np.float32), np.float32(photos), np.zeros((count, 0), np.float32))


def test_neighbours_fill_what_words_leave_open():
    traits = traits_of("Men's boots", "Women's dress", "The Walker", "The Juliet", "The Mystery")
    filled = fill_from_neighbours(traits, content_of([[1, 0], [0, 1], [0.9, 0.1], [0.1, 0.9], [0, 0]]))
    assert [SLOTS[slot] for slot in filled.slot] == ["shoes", "one-piece", "shoes", "one-piece", "none"]
    assert [AUDIENCES[a] for a in filled.audience] == ["men", "women", "men", "women", "anyone"]
    assert filled.doubtful.tolist() == [False, False, True, True, True]
    assert filled.seasons[2] == filled.seasons[0]
    assert traits.slot[2] == UNKNOWN


def test_dresses_alone_do_not_make_a_whole_shop_womens():
    filled = fill_from_neighbours(traits_of("Dress", "Shirt"), content_of([[1, 0], [1, 0]]))
    assert AUDIENCES[filled.audience[1]] == "anyone"
