"""Photo vectors from a pretrained network. The only module that imports torch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel
from transformers.utils import logging

from modiste.content import Floats
from modiste.encoders.backdrop import framed, sketch
from modiste.encoders.colour import colour_histogram
from modiste.encoders.vectors import unit_rows
from modiste.errors import BadValueError

# DINOv2 takes any size, and a garment that fills a small upright frame needs a third of the usual patches.
_DINOV2_PATCHES = (8, 10)


class NetworkEncoder:
    """Any image model that transformers can load, by hub name or folder.

    It takes its device at the first photo, so that until then it can be sent to a machine with other hardware.
    """

    def __init__(self, name: str, device: str | None) -> None:
        self.name, self._device_name = name, device
        try:
            with _quiet():
                self._processor = AutoImageProcessor.from_pretrained(name, backend="pil", trust_remote_code=False)
                model = AutoModel.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as error:
            cure = "Give the hub name or folder of an image model, or 'builtin', which needs no download."
            raise BadValueError("photo encoder", f"cannot load {name!r} ({error}). {cure}") from error
        self._kind, self._config, self._weights = type(model), model.config, model.state_dict()
        self._any_size = model.config.model_type == "dinov2"
        if self._any_size:
            self._frame = _DINOV2_PATCHES[0] * model.config.patch_size, _DINOV2_PATCHES[1] * model.config.patch_size
        else:
            size = self._processor.size
            self._frame = (size.get("width") or size["shortest_edge"], size.get("height") or size["shortest_edge"])
        self.side = max(384, *self._frame)

    def encode(self, images: Sequence[Image.Image]) -> Floats:
        sketches = [sketch(image) for image in images]
        frames = [framed(image, seen, self._frame) for image, seen in zip(images, sketches, strict=True)]
        as_framed = {"do_resize": False, "do_center_crop": False} if self._any_size else {}
        pixels = self._processor(frames, return_tensors="pt", **as_framed)["pixel_values"]
        pixels = pixels.to(self._model.device, self._model.dtype)
        with torch.inference_mode():
            parts = self._features(pixels)
        features = unit_rows(np.hstack([unit_rows(part.flatten(1).float().cpu().numpy()) for part in parts]))
        return np.hstack([features, [colour_histogram(seen) for seen in sketches]], dtype=np.float32)

    @cached_property
    def _model(self) -> torch.nn.Module:
        device = _device(self._device_name)
        dtype = torch.bfloat16 if _has_bfloat16(device) else torch.float32
        with _quiet():  # unlike a plain cast, this leaves in float32 what the model needs so
            model = self._kind.from_pretrained(None, config=self._config, state_dict=self._weights, dtype=dtype)
        return model.to(device).eval()

    def _features(self, pixels: torch.Tensor) -> list[torch.Tensor]:
        if hasattr(self._model, "get_image_features"):  # the CLIP family, whose other tower reads text
            return [self._model.get_image_features(pixel_values=pixels).pooler_output]
        hidden = self._model(pixel_values=pixels).last_hidden_state
        if hidden.ndim == 4:  # a convolutional network: channels, rows, columns
            return [hidden.float().mean(dim=(2, 3))]
        # The first token says what the thing is, and the patches say more of its cloth.
        return [hidden[:, 0], hidden[:, 1:].float().mean(dim=1)]


def _device(name: str | None) -> torch.device:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise BadValueError("device", f"cannot use {name!r} ({cause}). Use cpu, or a GPU such as cuda:0.") from error


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is several times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    abilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


@contextmanager
def _quiet() -> Iterator[None]:
    """Keeps transformers' bar for loading weights, and its report of unused heads, out of the user's terminal."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
