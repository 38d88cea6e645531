"""Photos with no backdrop, for laying an outfit out as it is worn."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from fastapi import Path as InPath
from fastapi import Response
from PIL import Image

from modiste.pictures import BOARD, cut_out
from modiste.server.problems import Refusal
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.store.photos import photo_path

SIZE = (340, 560)
CUT_OUTS_KEPT = 500

route = Routes("Catalog", "ask", "photos")


@route("GET /photos/{photo}/cut-out", media_type="image/webp")
def photo_cut_out(shop: Shop, photo: Annotated[str, InPath(pattern="^[0-9a-f]{32}$")]) -> Response:
    """A photo trimmed to its garment, for a light page. One with no plain backdrop comes whole."""
    picture = _encoded(photo_path(shop.folder, photo))
    return Response(picture, media_type="image/webp", headers={"Cache-Control": "private, max-age=31536000, immutable"})


@lru_cache(CUT_OUTS_KEPT)
def _encoded(path: Path) -> bytes:
    image = cut_out(path, SIZE)
    if image is None:
        raise Refusal(404, "unknown-photo", "The shop has no such photo, or it is broken. Import it again.")
    image.putalpha(Image.fromarray((np.asarray(image) != BOARD).any(axis=2)))
    encoded = io.BytesIO()
    image.save(encoded, "WEBP", quality=85, method=1)
    return encoded.getvalue()
