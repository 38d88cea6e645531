"""The shop's photos. Each is made anew from its pixels, so nothing else that a file holds is ever served."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from fastapi import Path as InPath
from fastapi import Query, Response
from PIL import Image

from modiste.errors import BadFileError
from modiste.images import open_photo
from modiste.pictures import BOARD, cut_out
from modiste.server.problems import Refusal
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.store.photos import photo_path

SIDES = (160, 320, 480, 640, 960, 1280)
CUT_OUT_SIZE = (340, 560)
PICTURES_KEPT = 500  # of each kind
FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}

Hash = Annotated[str, InPath(pattern="^[0-9a-f]{32}$")]
Side = Annotated[int, Query(ge=1, le=SIDES[-1], description=f"Rounded up to one of {SIDES}.")]

route = Routes("Catalog", "ask", "photos")


@route("GET /photos/{photo}", media_type="image/jpeg")
def photo(shop: Shop, photo: Hash, size: Side = 480) -> Response:
    """A photo that fits a square of `size` pixels. Its address is a hash of its content, so it can be kept for good."""
    side = next(side for side in SIDES if side >= size)
    return Response(_thumbnail(photo_path(shop.folder, photo), side), 200, FOR_GOOD, "image/jpeg")


@route("GET /photos/{photo}/cut-out", media_type="image/webp")
def photo_cut_out(shop: Shop, photo: Hash) -> Response:
    """A photo trimmed to its garment, for a light page. One with no plain backdrop comes whole."""
    return Response(_cut_out(photo_path(shop.folder, photo)), 200, FOR_GOOD, "image/webp")


@lru_cache(PICTURES_KEPT)
def _thumbnail(path: Path, side: int) -> bytes:
    try:
        return _encoded(open_photo(path, side=side), "JPEG")
    except BadFileError:
        raise _unknown() from None


@lru_cache(PICTURES_KEPT)
def _cut_out(path: Path) -> bytes:
    image = cut_out(path, CUT_OUT_SIZE)
    if image is None:
        raise _unknown()
    image.putalpha(Image.fromarray((np.asarray(image) != BOARD).any(axis=2)))
    return _encoded(image, "WEBP", method=1)


def _encoded(image: Image.Image, kind: str, **options: int) -> bytes:
    encoded = io.BytesIO()
    image.info.clear()  # Pillow would pass a JPEG's comment on
    image.save(encoded, kind, quality=85, **options)
    return encoded.getvalue()


def _unknown() -> Refusal:
    return Refusal(404, "unknown-photo", "The shop has no such photo, or it is broken. Import it again.")
