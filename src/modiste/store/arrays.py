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

Record = TypeVar("Record")

MANIFEST = "model.json"
# A mapped array is shared between processes and costs no time to load, but it changes if its file does.
MAPPED_FROM_BYTES = 8_000_000
SPARE_SHARE = 0.05  # of a large matrix's rows: see `records.padded`


def save_record(record: object, folder: Path) -> None:
    (folder / MANIFEST).write_text(
        json.dumps(_saved(record, folder / "model", {}), ensure_ascii=False), encoding="utf-8"
    )


def load_record(kind: type[Record], folder: Path) -> Record:
    """It trusts the files: the caller checks that they are as they were saved."""
    return _loaded(json.loads((folder / MANIFEST).read_text(encoding="utf-8")), kind, folder / "model", {})


def _field_names(value: object) -> list[str] | None:
    if is_dataclass(value):
        return [field.name for field in fields(value) if field.init]
    return list(value._fields) if hasattr(value, "_fields") else None


def _saved(value: Any, stem: Path, names: dict[int, str]) -> object:
    """`names` has the records saved so far, so that one which two others hold is stored once."""
    if isinstance(value, np.ndarray):
        _save_array(value, stem)
        return {"array": value.shape}
    if isinstance(value, csr_array):
        for part in ("data", "indices", "indptr"):
            _save_array(getattr(value, part), Path(f"{stem}.{part}"))
        return {"sparse": [int(side) for side in value.shape]}
    if (field_names := _field_names(value)) is not None:
        if names.setdefault(id(value), stem.name) != stem.name:
            return {"same": names[id(value)]}
        parts = {name: _saved(getattr(value, name), Path(f"{stem}.{name}"), names) for name in field_names}
        return {"record": type(value).__name__, "fields": parts}
    if isinstance(value, tuple):
        return {"tuple": [_saved(part, Path(f"{stem}.{place}"), names) for place, part in enumerate(value)]}
    return {"value": value.item() if isinstance(value, np.generic) else value}


def _save_array(array: np.ndarray, stem: Path) -> None:
    if array.ndim == 2 and array.nbytes >= MAPPED_FROM_BYTES:
        array = np.concatenate([array, np.zeros((int(SPARE_SHARE * len(array)), array.shape[1]), array.dtype)])
    np.save(f"{stem}.npy", array, allow_pickle=False)


def _loaded(saved: dict[str, Any], annotation: Any, stem: Path, records: dict[str, Any]) -> Any:
    if "array" in saved:
        return _array(stem)[tuple(map(slice, saved["array"]))]
    if "sparse" in saved:
        parts = tuple(_array(Path(f"{stem}.{part}")) for part in ("data", "indices", "indptr"))
        return csr_array(parts, shape=tuple(saved["sparse"]))
    if "same" in saved:
        return records[saved["same"]]
    if "record" in saved:
        kind = _classes_in(annotation)[saved["record"]]
        hints, stored = get_type_hints(kind), saved["fields"].items()
        records[stem.name] = kind(
            **{name: _loaded(part, hints[name], Path(f"{stem}.{name}"), records) for name, part in stored}
        )
        return records[stem.name]
    if "tuple" in saved:
        return tuple(
            _loaded(part, annotation, Path(f"{stem}.{place}"), records) for place, part in enumerate(saved["tuple"])
        )
    return saved["value"]


def _array(stem: Path) -> np.ndarray:
    path = Path(f"{stem}.npy")
    is_large = path.stat().st_size >= MAPPED_FROM_BYTES
    # Copy-on-write, since numba would compile every kernel again for read-only arrays.
    return np.asarray(np.load(path, mmap_mode="c" if is_large else None, allow_pickle=False))


def _classes_in(annotation: Any) -> dict[str, type]:
    if isinstance(annotation, type) and not get_args(annotation):
        return {annotation.__name__: annotation}
    return {name: kind for part in get_args(annotation) for name, kind in _classes_in(part).items()}
