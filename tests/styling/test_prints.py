import numpy as np

from modiste.encoders.colour import many_coloured, named_histogram


def test_a_photo_of_many_distant_shades_is_a_print():
    def mixed(*names):
        return np.sqrt(np.mean([named_histogram(name) ** 2 for name in names], axis=0))

    cloths = [mixed("black", "white", "green", "orange"), mixed("white", "cream", "beige"), mixed("orange")]
    assert many_coloured(np.array(cloths)).tolist() == [True, False, False]


def test_a_print_is_worn_with_something_plain(shop):
    titles = ["Striped cotton shirt", "Striped cotton skirt", "Cotton skirt"]
    shop.update_items({"item_id": title, "title": title} for title in titles)
    shop.train()
    assert set(shop.outfits(items=titles[:1], k=1)[0].item_ids) == {titles[0], titles[2]}


def test_a_print_that_is_asked_for_is_one_piece_however_many_the_shop_has(shop):
    titles = [f"Striped {garment}" for garment in ("shirt", "skirt") for _ in range(80)] + ["Shirt", "Skirt"] * 40
    shop.update_items({"item_id": str(number), "title": title} for number, title in enumerate(titles))
    shop.train()
    for outfit in shop.outfits(text="something striped"):
        assert sum("Striped" in pick.item.title for pick in outfit.items) == 1
