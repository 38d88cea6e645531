"""Networks that need no download."""

import pytest

from modiste.encoders.photos import has_vision_extra

needs_vision = pytest.mark.skipif(not has_vision_extra(), reason="needs the vision extra")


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
