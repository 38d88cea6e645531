import numpy as np
import polars as pl
import pytest

from modiste.catalog import CATALOG
from modiste.encoders import ContentEncoder
from modiste.encoders.colour import COLOUR_BINS
from modiste.errors import BadValueError


def catalog(*rows):
    return pl.DataFrame([{"item_id": str(n), **row} for n, row in enumerate(rows)], schema=CATALOG)


def no_photos(items):
    return np.zeros((len(items), 0), np.float32), np.zeros(len(items), bool)


def terms_of(items):
    encoder = ContentEncoder.fit(items, *no_photos(items))
    words = encoder.encode(items, *no_photos(items)).words.toarray()
    return [{encoder.terms[column] for column in np.flatnonzero(row)} for row in words]


def test_terms_are_readable_values_and_words():
    row = {
        "title": "The Linen Shirt",
        "description": '<p class="lead">Airy</p>',
        "brand": "Acme ",
        "attributes": [{"name": "Tags", "value": "Summer| beach"}],
    }
    expected = {"linen", "shirt", "airy", "brand=acme", "acme", "tags=summer", "summer", "tags=beach", "beach"}
    assert terms_of(catalog(row, {})) == [expected, set()]


def test_korean_words_lose_their_particles():
    first, second = terms_of(catalog({"title": "단정한 셔츠를"}, {"title": "단정함 셔츠"}))
    assert first == second == {"단정", "셔츠"}


def test_prices_fall_in_bands():
    bands = terms_of(catalog(*({"price": float(price)} for price in range(1, 11))))
    assert (bands[0], bands[4], bands[9]) == ({"price=lowest"}, {"price=middle"}, {"price=highest"})


@pytest.mark.parametrize("count", [0, 3])
def test_bare_ids_give_no_columns(count):
    items = catalog(*[{}] * count)
    content = ContentEncoder.fit(items, *no_photos(items)).encode(items, *no_photos(items))
    assert content.words.shape == content.photos.shape == content.colours.shape == (count, 0)


def test_a_later_item_is_encoded_as_it_would_have_been_at_training():
    rng = np.random.default_rng(0)
    items = catalog(*({"title": f"{rng.choice(['red', 'blue'])} coat", "price": 5.0 + n} for n in range(30)))
    colours = np.sqrt(rng.dirichlet(np.ones(COLOUR_BINS), 30))
    vectors, has_photo = np.hstack([rng.normal(size=(30, 20)), colours], dtype=np.float32), np.arange(30) != 3
    encoder = ContentEncoder.fit(items, vectors, has_photo)
    whole, last = encoder.encode(items, vectors, has_photo), encoder.encode(items[29:], vectors[29:], has_photo[29:])
    assert np.allclose(whole.words.toarray()[29], last.words.toarray()[0])
    assert np.allclose(whole.photos[29], last.photos[0], atol=1e-5)
    assert np.allclose(whole.photos[29], encoder.encode_photo(vectors[29]).photos[0], atol=1e-5)
    assert np.allclose(whole.colours[has_photo], colours[has_photo], atol=1e-5)
    assert np.allclose(np.linalg.norm(whole.photos, axis=1), has_photo, atol=1e-5)
    assert np.allclose(np.linalg.norm(whole.words.toarray(), axis=1), 1)


def test_wide_vectors_from_elsewhere_keep_their_groups_and_have_no_colours():
    rng = np.random.default_rng(0)
    groups = np.arange(200) % 4
    vectors = np.maximum(rng.normal(size=(4, 4096))[groups] + rng.normal(size=(200, 4096)), 0).astype(np.float32)
    items, has_photo = catalog(*[{}] * 200), np.ones(200, bool)
    encoder = ContentEncoder.fit(items, vectors, has_photo)
    content = encoder.encode(items, vectors, has_photo)
    assert (content.photos.shape, content.colours.shape) == ((200, 128), (200, 0))
    assert (groups[(content.photos @ content.photos.T).argsort(axis=1)[:, -2]] == groups).all()
    assert content.photos[:, 0].var() > 5 * content.photos[:, -1].var()
    with pytest.raises(BadValueError, match="4096"):
        encoder.encode_photo(vectors[0, :100])


def test_photos_that_come_after_training_without_any_are_left_out():
    items = catalog({"title": "coat"})
    encoder = ContentEncoder.fit(items, *no_photos(items))
    assert encoder.encode(items, np.ones((1, 9), np.float32), np.ones(1, bool)).photos.shape == (1, 0)
