"""The stems of Korean words, by Kiwi."""

import re
import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

_CONTENT_TAGS = ("NNG", "NNP", "VA", "XR")  # nouns, adjectives and roots
_LOCK = threading.Lock()


def content_stems(text: str) -> list[tuple[int, str]]:
    """Where each word that carries meaning starts, and its stem. Without the `korean` extra, words stay whole."""
    if (tokens := kiwi_morphemes(text)) is not None:
        return [(token.start, token.form) for token in tokens if token.tag.startswith(_CONTENT_TAGS)]
    return [(match.start(), match.group()) for match in re.finditer(r"\S+", text)]


def kiwi_morphemes(text: str) -> list[Any] | None:
    """None without the `korean` extra."""
    with _LOCK:
        return kiwi.tokenize(text) if (kiwi := _kiwi()) else None


@cache
def _kiwi() -> Any:
    if not find_spec("kiwipiepy"):
        return None
    from kiwipiepy import Kiwi

    return Kiwi(load_multi_dict=False)
