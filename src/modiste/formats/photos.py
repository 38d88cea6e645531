"""Items' photos in a folder or a zip."""

import os
import unicodedata
import zipfile
from pathlib import Path, PurePosixPath
from typing import Self
from urllib.parse import unquote

from modiste.errors import BadFileError
from modiste.formats.source import UNREADABLE, files_in, open_zip
from modiste.images import MAX_PHOTO_BYTES

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff")
MAX_ZIP_EXPANSION = 100  # photos hardly pack at all
_FREE_BYTES = 100_000_000


class PhotoSource:
    """Only photos that lie inside the source are listed, and only listed names are read."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._zip: zipfile.ZipFile | None = None
        if self.path.is_dir():
            names = _files_under(self.path.resolve())
        elif self.path.is_file():
            self._zip = open_zip(self.path, path)
            names = files_in(self._zip)
            unpacked = sum(member.file_size for member in self._zip.infolist())
            if unpacked > max(_FREE_BYTES, MAX_ZIP_EXPANSION * self.path.stat().st_size):
                self._zip.close()
                raise BadFileError(path, f"unpacks to over {MAX_ZIP_EXPANSION} times its size. Unpack it yourself.")
        else:
            raise BadFileError(path, "does not exist. Give a folder or a zip of photos.")
        self.names = frozenset(name for name in names if _is_photo(name))
        self._by_ending: dict[str, list[str]] = {}
        self._by_stem: dict[str, list[str]] = {}
        for name in sorted(self.names):
            parts = _parts(name)
            for start in range(max(len(parts) - 8, 0), len(parts)):
                self._by_ending.setdefault("/".join(parts[start:]), []).append(name)
            self._by_stem.setdefault(parts[-1].rpartition(".")[0], []).append(name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._zip:
            self._zip.close()

    def find(self, item_id: str, image: str | None = None) -> str | None:
        """The photo whose path ends most like `image`, else the one that is named after the item."""
        if image in self.names:
            return image
        if image:
            path = unquote(image.partition("?")[0].partition("#")[0]) if "//" in image else image
            parts = _parts(path)[-8:]
            for start in range(len(parts)):
                # Several matches, as of a/front.jpg and b/front.jpg, are photos of other items.
                if len(names := self._by_ending.get("/".join(parts[start:]), [])) == 1:
                    return names[0]
            if parts and len(names := self._by_stem.get(parts[-1], [])) == 1:
                return names[0]
        names = self._by_stem.get(_folded(item_id), [])
        return next((name for name in names if PurePosixPath(name).stem == item_id), names[0] if names else None)

    def read(self, name: str) -> bytes:
        where = self.path / name
        if name not in self.names:
            raise BadFileError(self.path, f"has no photo named {name!r}. Check the name.")
        try:
            with self._zip.open(name) if self._zip else where.open("rb") as file:
                size = self._zip.getinfo(name).file_size if self._zip else where.stat().st_size
                if size > MAX_PHOTO_BYTES:
                    raise BadFileError(where, f"is over the limit of {MAX_PHOTO_BYTES:,} bytes. Save a smaller copy.")
                return file.read(size)
        except (*UNREADABLE, ValueError) as error:
            raise BadFileError(where, f"cannot be read ({error}). Copy or pack it again.") from error


def _files_under(root: Path) -> list[str]:
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    inside = (path for path in paths if not path.is_symlink() or Path(os.path.realpath(path)).is_relative_to(root))
    return [path.relative_to(root).as_posix() for path in inside if path.is_file()]


def _is_photo(name: str) -> bool:
    return name.lower().endswith(PHOTO_SUFFIXES) and not _parts(name)[-1].startswith("._")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _parts(path: str) -> list[str]:
    return [part for part in _folded(path).replace("\\", "/").split("/") if part]
