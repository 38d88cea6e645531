"""Plain files in a shop's folder."""

import os
from pathlib import Path

WORDS_FILE = "words.toml"  # the shop's additions to the lexicon
SIZES_FILE = "sizes.toml"  # its own size chart


def replace_file(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one. Call it under the shop's write lock."""
    partial = path.with_suffix(".partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """Wait until a file's bytes, or a folder's names, are on the disk."""
    if os.name == "nt":
        return  # Windows cannot flush what is open for reading, and cannot open folders
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
