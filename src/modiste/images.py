"""Photo bytes to upright RGB pixels."""

import io
import struct
from pathlib import Path

from PIL import ExifTags, Image

from modiste.errors import BadFileError

MAX_PHOTO_BYTES = 30_000_000
MAX_PHOTO_PIXELS = 64_000_000
MAX_PHOTO_SIDE = 65_535  # as in JPEG. Each row costs memory, however narrow it is
PHOTO_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")

# What Pillow's decoders raise for a damaged file.
_DAMAGED = (OSError, ValueError, SyntaxError, RuntimeError, TypeError, struct.error, Image.DecompressionBombError)
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Photo = str | Path | bytes


def photo_suffix(path: Path) -> str:
    """What a stored photo's name would end in. Its format is told by its bytes, so a broken one may have any."""
    try:
        with Image.open(path, formats=PHOTO_FORMATS) as image:
            return ".jpg" if image.format in ("JPEG", "MPO") else f".{str(image.format).lower()}"
    except _DAMAGED:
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
            if max(image.size) > MAX_PHOTO_SIDE:
                raise BadFileError(name, f"is over the limit of {MAX_PHOTO_SIDE:,} pixels a side. Save a smaller copy.")
            small = _in_eight_bits(image) if image.mode.startswith("I") else image
            small.thumbnail((side, side))
            upright = _upright(small)
    except _DAMAGED as error:
        raise BadFileError(name, f"cannot be read as a photo ({error}). Use JPEG, PNG, WebP or AVIF.") from error
    if not upright.has_transparency_data:
        return upright.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")).convert("RGB")


def _upright(image: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the other tags again, and fails on any that a camera got wrong."""
    image.load()  # which turns a TIFF itself
    turn = _TO_UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return image.copy() if turn is None else image.transpose(turn)


def _in_eight_bits(grey: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16-bit grey, so that nearly all of it turns white."""
    return grey.convert("I").point(lambda value: value / 257).convert("L")
