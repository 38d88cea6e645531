"""Keeping what the last training made from the same inputs, so that a retrain redoes only what changed."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from xxhash import xxh3_128

from modiste.model import Model

Part = TypeVar("Part")


class Earlier:
    """A kept part is what making it again would give, since its inputs and the code that made it are the same."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self.origins: dict[str, Any] = {}  # for the new model
        self.kept: list[str] = []

    def part(
        self, name: str, inputs: object, stored: Callable[[Model], Part], make: Callable[[], Part], *logs: list
    ) -> Part:
        """`logs` are the lists that `make` adds to. A kept part adds the same again."""
        digest = xxh3_128(_code())
        for piece in _pieces(inputs):
            digest.update(piece)
        origin = (self._model.origins or {}).get(name) if self._model else None
        if self._model and origin and origin["digest"] == digest.hexdigest():
            self.kept.append(name)
            part, added = stored(self._model), origin["logs"]
            for log, lines in zip(logs, added, strict=True):
                log += lines
        else:
            before, part = [len(log) for log in logs], make()
            added = [log[start:] for log, start in zip(logs, before, strict=True)]
        self.origins[name] = {"digest": digest.hexdigest(), "logs": added}
        return part


def _pieces(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        yield from (f"{value.dtype}{value.shape}".encode(), np.ascontiguousarray(value).ravel().view(np.uint8))
    elif isinstance(value, csr_array):
        yield from _pieces((value.shape, value.indptr, value.indices, value.data))
    elif isinstance(value, pl.DataFrame):
        yield from _pieces(value.hash_rows().to_numpy())
    elif is_dataclass(value):
        yield from _pieces([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, list | tuple):
        yield f"{len(value)} parts".encode()
        for part in value:
            yield from _pieces(part)
    else:
        yield repr(value).encode()


@cache
def _code() -> bytes:
    """The package's own code and word lists. Its version would not do: a clone changes between versions."""
    paths = sorted(path for path in Path(__file__).parents[1].rglob("*") if path.suffix in (".py", ".toml"))
    return xxh3_128(b"".join(path.read_bytes() for path in paths)).digest()
