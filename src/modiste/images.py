"""Photo bytes to upright RGB pixels."""

import io
from pathlib import Path

from PIL import Image, ImageOps

from modiste.errors import BadFileError

MAX_PHOTO_BYTES = 30_000_000
MAX_PHOTO_PIXELS = 64_000_000
PHOTO_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")

Photo = str | Path | bytes


def photo_suffix(path: Path) -> str:
    """What a stored photo's name would end in. Its format is told by its bytes, so a broken one may have any."""
    try:
        with Image.open(path, formats=PHOTO_FORMATS) as image:
            return ".jpg" if image.format in ("JPEG", "MPO") else f".{str(image.format).lower()}"
    except (OSError, Image.DecompressionBombError):
        return ".jpg"


def open_photo(photo: Photo, *, side: int = 1024) -> Image.Image:
    """The photo upright, on white where it is transparent, and no larger than `side` either way."""
    name = "photo" if isinstance(photo, bytes) else photo
    try:
        if (len(photo) if isinstance(photo, bytes) else Path(photo).stat().st_size) > MAX_PHOTO_BYTES:
            raise BadFileError(name, f"is over the limit of {MAX_PHOTO_BYTES:,} bytes. Save a smaller copy.")
        with Image.open(io.BytesIO(photo) if isinstance(photo, bytes) else photo, formats=PHOTO_FORMATS) as image:
            if image.width * image.height > MAX_PHOTO_PIXELS:
                raise BadFileError(name, f"is over the limit of {MAX_PHOTO_PIXELS:,} pixels. Save a smaller copy.")
            small = _in_eight_bits(image) if image.mode.startswith("I") else image
            small.thumbnail((side, side))
            upright = ImageOps.exif_transpose(small)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadFileError(name, f"cannot be read as a photo ({error}). Use JPEG, PNG, WebP or AVIF.") from error
    if not upright.has_transparency_data:
        return upright.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")).convert("RGB")


def _in_eight_bits(grey: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16-bit grey, so that nearly all of it turns white."""
    return grey.convert("I").point(lambda value: value / 257).convert("L")
