import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from modiste.encoders import encode_photos, load_photo_encoder, photos
from modiste.encoders.colour import COLOUR_BINS, COLOUR_NAMES, ends_with_histogram
from modiste.errors import BadFileError, BadValueError, MissingExtraError

needs_vision = pytest.mark.skipif(not photos.has_vision_extra(), reason="needs the vision extra")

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
    encoder, steps = load_photo_encoder("builtin"), []
    found = dict(encode_photos(encoder, paths, lambda *step: steps.append(step[1:])))
    assert list(found) == paths and steps[-1] == (35, 35)
    assert isinstance(found[paths[1]], BadFileError)
    assert np.allclose([found[paths[2]], found[paths[34]]], encoder.encode([images[2], images[34]]))


def test_without_the_extra_the_default_is_builtin_and_a_network_names_the_cure(monkeypatch):
    monkeypatch.setattr(photos, "has_vision_extra", lambda: False)
    assert load_photo_encoder().name == "builtin"
    with pytest.raises(MissingExtraError, match="vision"):
        load_photo_encoder("facebook/dinov2-small")


def test_the_builtin_encoder_leaves_torch_alone():
    program = "import sys, modiste.encoders as e; e.load_photo_encoder('builtin'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def save_network(family, folder):
    """A small network of the family with random weights, and its preprocessing settings."""
    import torch
    import transformers as t

    torch.manual_seed(0)
    small = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    vision = {**small, "image_size": 32, "patch_size": 8}
    towers = {"text_config": {**small, "vocab_size": 50}, "vision_config": vision}
    square = {"height": 32, "width": 32}
    if family == "efficientnet":
        config = t.EfficientNetConfig(
            width_coefficient=0.1, depth_coefficient=0.1, hidden_dim=128, initializer_range=0.5
        )
        processor = t.EfficientNetImageProcessorPil(size=square)
    elif family == "clip":
        config = t.CLIPConfig(**towers, projection_dim=12)
        processor = t.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=square)
    elif family == "siglip":
        config, processor = t.SiglipConfig(**towers), t.SiglipImageProcessorPil(size=square)
    else:
        config, processor = t.Dinov2Config(**vision), t.BitImageProcessorPil()
    model = t.AutoModel.from_config(config)
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):  # at random, these would shrink every photo to nothing
            layer.reset_parameters()
    model.save_pretrained(folder)
    processor.save_pretrained(folder)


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
    with pytest.raises(BadValueError, match="Use cpu"):
        load_photo_encoder(str(tmp_path), "abacus")
