"""Records of arrays as a folder of `.npy` files and one JSON file. Nothing is pickled.

A record is a dataclass or a named tuple. Loading follows the type annotations of the class that the caller asks for, so
a file can never name a class of its own choosing.
"""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from modiste.store.files import flush

Record = TypeVar("Record")

MANIFEST = "model.json"


def save_record(record: object, folder: Path) -> None:
    (folder / MANIFEST).write_text(json.dumps(_saved(record, folder / "model"), ensure_ascii=False), encoding="utf-8")
    for path in (*folder.iterdir(), folder):
        flush(path)


def load_record(kind: type[Record], folder: Path) -> Record:
    """The arrays are mapped, not read, so processes share them."""
    return _loaded(json.loads((folder / MANIFEST).read_text(encoding="utf-8")), kind, folder / "model")


def _field_names(value: object) -> list[str] | None:
    if is_dataclass(value):
        return [field.name for field in fields(value) if field.init]
    return list(value._fields) if hasattr(value, "_fields") else None


def _saved(value: Any, stem: Path) -> object:
    if isinstance(value, np.ndarray):
        np.save(f"{stem}.npy", value, allow_pickle=False)
        return {"array": value.shape}
    if isinstance(value, csr_array):
        for part in ("data", "indices", "indptr"):
            _saved(getattr(value, part), Path(f"{stem}.{part}"))
        return {"sparse": [int(side) for side in value.shape]}
    if (names := _field_names(value)) is not None:
        parts = {name: _saved(getattr(value, name), Path(f"{stem}.{name}")) for name in names}
        return {"record": type(value).__name__, "fields": parts}
    if isinstance(value, tuple):
        return {"tuple": [_saved(part, Path(f"{stem}.{place}")) for place, part in enumerate(value)]}
    return {"value": value.item() if isinstance(value, np.generic) else value}


def _loaded(saved: dict[str, Any], annotation: Any, stem: Path) -> Any:
    if "array" in saved:
        array = _mapped(stem)
        if list(array.shape) != saved["array"]:
            raise ValueError(f"{stem.name} has another shape than it was saved with")
        return array
    if "sparse" in saved:
        parts = tuple(_mapped(Path(f"{stem}.{part}")) for part in ("data", "indices", "indptr"))
        matrix = csr_array(parts, shape=tuple(saved["sparse"]))
        matrix.check_format()  # kernels follow its indices unchecked
        return matrix
    if "record" in saved:
        kind = _classes_in(annotation)[saved["record"]]
        hints = get_type_hints(kind)
        return kind(
            **{name: _loaded(part, hints[name], Path(f"{stem}.{name}")) for name, part in saved["fields"].items()}
        )
    if "tuple" in saved:
        return tuple(_loaded(part, annotation, Path(f"{stem}.{place}")) for place, part in enumerate(saved["tuple"]))
    return saved["value"]


def _mapped(stem: Path) -> np.ndarray:
    # Copy-on-write, since numba would compile every kernel again for read-only arrays.
    return np.asarray(np.load(f"{stem}.npy", mmap_mode="c", allow_pickle=False))


def _classes_in(annotation: Any) -> dict[str, type]:
    if isinstance(annotation, type) and not get_args(annotation):
        return {annotation.__name__: annotation}
    return {name: kind for part in get_args(annotation) for name, kind in _classes_in(part).items()}
