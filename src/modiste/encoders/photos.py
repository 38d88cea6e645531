"""Choosing a photo encoder, and running it over files."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from PIL import Image

from modiste.content import Floats
from modiste.encoders.builtin import BuiltinEncoder
from modiste.errors import BadFileError, MissingExtraError
from modiste.images import Photo, open_photo

DEFAULT_NETWORK = "facebook/dinov2-small"

_BATCH = 32


class PhotoEncoder(Protocol):
    name: str  # the key for cached vectors, and enough to load the same encoder again
    side: int  # larger photos are of no use

    def encode(self, images: Sequence[Image.Image]) -> Floats:
        """A row for each RGB image, which ends with its colour histogram."""


def has_vision_extra() -> bool:
    return all(find_spec(module) for module in ("torch", "transformers"))


def photo_encoder_name(name: str | None = None) -> str:
    """The `name` of the encoder that `load_photo_encoder` would give, without the seconds that loading takes."""
    if name is None:
        return DEFAULT_NETWORK if has_vision_extra() else BuiltinEncoder.name
    folder = Path(name).expanduser()
    return str(folder.resolve()) if name != BuiltinEncoder.name and (folder / "config.json").is_file() else name


def load_photo_encoder(name: str | None = None, device: str | None = None) -> PhotoEncoder:
    """`name` is a hub name, a folder or "builtin". With no `device`, a GPU is used if there is one."""
    name = photo_encoder_name(name)
    if name == BuiltinEncoder.name:
        return BuiltinEncoder()
    if not has_vision_extra():
        raise MissingExtraError("vision", f"The photo encoder {name}")
    from modiste.encoders.network import NetworkEncoder

    return NetworkEncoder(name, device)


def encode_photos(encoder: PhotoEncoder, photos: Sequence[Photo]) -> list[Floats | None]:
    """A vector for each photo, or None where it cannot be read."""

    def opened(start: int) -> list[Image.Image | None]:
        return [_opened(photo, encoder.side) for photo in photos[start : start + _BATCH]]

    found: list[Floats | None] = []
    with ThreadPoolExecutor(1) as reader:  # decodes the next batch while this one is encoded
        coming = reader.submit(opened, 0)
        for start in range(0, len(photos), _BATCH):
            batch, coming = coming.result(), reader.submit(opened, start + _BATCH)
            images = [image for image in batch if image is not None]
            vectors = iter(encoder.encode(images) if images else ())
            found += [None if image is None else next(vectors) for image in batch]
    return found


def _opened(photo: Photo, side: int) -> Image.Image | None:
    try:
        return open_photo(photo, side=side)
    except BadFileError:
        return None
