import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from modiste.encoders import encode_photos, load_photo_encoder, photos
from modiste.encoders.colour import COLOUR_BINS, COLOUR_NAMES, ends_with_histogram
from modiste.errors import BadValueError, MissingExtraError
from tests.encoders.networks import needs_vision, save_network

SHIRT = [(10, 30), (90, 30), (90, 55), (75, 55), (75, 100), (25, 100), (25, 55), (10, 55)]
TROUSERS = [(30, 10), (70, 10), (75, 130), (55, 130), (50, 50), (45, 130), (25, 130)]


def shot(outline=SHIRT, colour="#cc2028", backdrop="#f0f0f0", scale=2):
    image = Image.new("RGB", (200, 280), backdrop)
    ImageDraw.Draw(image).polygon([(x * scale, y * scale) for x, y in outline], colour)
    return image


@pytest.mark.parametrize(
    ("colour", "backdrop", "name"),
    [
        ("#cc2028", "white", "red"),
        ("#1c2133", "#e0d9c9", "navy"),
        ("white", "#e8e8e8", "white"),
        ("#111", "red", "black"),
    ],
)
def test_the_histogram_is_of_the_garment_and_not_the_backdrop(colour, backdrop, name):
    (vector,) = load_photo_encoder("builtin").encode([shot(SHIRT, colour, backdrop, scale=1)])
    assert (vector[-COLOUR_BINS:] ** 2)[np.array(COLOUR_NAMES) == name].sum() > 0.75


def test_the_builtin_encoder_knows_a_shape_at_another_size():
    shirt, smaller, trousers = load_photo_encoder("builtin").encode([shot(), shot(scale=1.5), shot(TROUSERS)])
    assert np.linalg.norm(shirt - smaller) < 0.7 * np.linalg.norm(shirt - trousers)


@pytest.mark.parametrize("size", [(1, 1), (1, 300), (300, 2), (50, 50)])
def test_blank_and_tiny_photos_get_a_vector(size):
    vectors = load_photo_encoder("builtin").encode([Image.new("RGB", size, "white")])
    assert np.isfinite(vectors).all() and ends_with_histogram(vectors)


def test_a_broken_photo_is_reported_and_the_others_keep_their_places(tmp_path):
    paths = [tmp_path / f"{n}.png" for n in range(35)]
    images = [shot(colour=(7 * n, 0, 0)) for n in range(35)]
    for path, image in zip(paths, images, strict=True):
        image.save(path)
    paths[1].write_text("not a photo")
    encoder = load_photo_encoder("builtin")
    found = encode_photos(encoder, paths)
    assert [place for place, vector in enumerate(found) if vector is None] == [1]
    assert np.allclose([found[2], found[34]], encoder.encode([images[2], images[34]]))


def test_without_the_extra_the_default_is_builtin_and_a_network_names_the_cure(monkeypatch):
    monkeypatch.setattr(photos, "has_vision_extra", lambda: False)
    assert load_photo_encoder().name == "builtin"
    with pytest.raises(MissingExtraError, match="vision"):
        load_photo_encoder("facebook/dinov2-small")


def test_the_builtin_encoder_leaves_torch_alone():
    program = "import sys, modiste.encoders as e; e.load_photo_encoder('builtin'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@needs_vision
@pytest.mark.parametrize(("family", "width"), [("efficientnet", 128), ("clip", 12), ("siglip", 16), ("dinov2", 32)])
def test_a_network_loads_from_a_folder_and_again_by_its_name(family, width, tmp_path, monkeypatch):
    save_network(family, tmp_path / "net")
    monkeypatch.chdir(tmp_path)
    encoder = load_photo_encoder("net", "cpu")
    vectors = encoder.encode([shot(), shot(TROUSERS, "navy")])
    assert vectors.shape == (2, width + COLOUR_BINS) and vectors.dtype == np.float32 and ends_with_histogram(vectors)
    monkeypatch.chdir(tmp_path.parent)
    (again,) = load_photo_encoder(encoder.name, "cpu").encode([shot()])
    apart = np.linalg.norm((vectors - again)[:, :width], axis=1)
    assert apart[0] < 0.2 * apart[1]


@needs_vision
def test_a_network_follows_its_own_preprocessing(tmp_path):
    import transformers

    save_network("siglip", tmp_path)
    before = load_photo_encoder(str(tmp_path), "cpu").encode([shot()])
    settings = {"size": {"height": 32, "width": 32}, "image_mean": [2, 0, 0]}
    transformers.SiglipImageProcessorPil(**settings).save_pretrained(tmp_path)
    assert np.linalg.norm(before - load_photo_encoder(str(tmp_path), "cpu").encode([shot()])) > 0.1


@needs_vision
def test_a_wrong_folder_or_device_names_the_cure(tmp_path):
    with pytest.raises(BadValueError, match="builtin"):
        load_photo_encoder(str(tmp_path), "cpu")
    save_network("dinov2", tmp_path)
    with pytest.raises(BadValueError, match="Use cpu"):
        load_photo_encoder(str(tmp_path), "abacus").encode([shot()])
