"""The colours of a page, and saving it."""

from pathlib import Path

from PIL import Image

from modiste.errors import BadFileError

PAGE, BOARD, TILE, INK, FAINT_INK = "#ffffff", (241, 239, 234), "#e4e0d8", "#26241f", "#6b665e"
MARGIN = 44
FORMATS = (".png", ".jpg", ".jpeg", ".webp")


def save(page: Image.Image, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise BadFileError(path, f"is not a picture's name. End it with one of {', '.join(FORMATS)}.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        page.save(path, quality=92)
    except (OSError, ValueError) as error:
        raise BadFileError(path, f"cannot be written ({error}). Choose another place or format.") from error
