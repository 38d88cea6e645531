"""Plain files in a shop's folder."""

import os
from pathlib import Path

WORDS_FILE = "words.toml"  # the shop's additions to the lexicon
SIZES_FILE = "sizes.toml"  # its own size chart


def flush(path: Path) -> None:
    """Wait until a file's bytes, or a folder's names, are on the disk."""
    if os.name == "nt":
        return  # Windows cannot flush what is open for reading, and cannot open folders
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
