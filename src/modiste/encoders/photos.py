"""Choosing a photo encoder, and running it over files."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, TypeVar

from PIL import Image

from modiste.content import Floats
from modiste.encoders.builtin import BuiltinEncoder
from modiste.errors import BadFileError, MissingExtraError
from modiste.images import Photo, open_photo
from modiste.progress import Progress, silent

DEFAULT_NETWORK = "facebook/dinov2-small"

_BATCH = 32

AnyPhoto = TypeVar("AnyPhoto", bound=Photo)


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


def encode_photos(
    encoder: PhotoEncoder, paths: Sequence[AnyPhoto], progress: Progress = silent
) -> Iterator[tuple[AnyPhoto, Floats | BadFileError]]:
    """Each path in order, with its vector or the reason why it has none."""

    def opened(start: int) -> list[Image.Image | BadFileError]:
        return [_opened(path, encoder.side) for path in paths[start : start + _BATCH]]

    with ThreadPoolExecutor(1) as reader:  # decodes the next batch while this one is encoded
        coming = reader.submit(opened, 0)
        for start in range(0, len(paths), _BATCH):
            batch, coming = coming.result(), reader.submit(opened, start + _BATCH)
            images = [image for image in batch if isinstance(image, Image.Image)]
            vectors = iter(encoder.encode(images) if images else ())
            for path, image in zip(paths[start : start + _BATCH], batch, strict=True):
                yield path, image if isinstance(image, BadFileError) else next(vectors)
            progress("Encoding photos", start + len(batch), len(paths))


def _opened(path: Photo, side: int) -> Image.Image | BadFileError:
    try:
        return open_photo(path, side=side)
    except BadFileError as error:
        return error
