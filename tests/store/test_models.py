from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pytest
from scipy.sparse import csr_array

from modiste.errors import NotReadyError, StoreError
from modiste.store.arrays import MAPPED_FROM_BYTES
from modiste.store.database import Database
from modiste.store.models import MODELS_KEPT, Models


class Layer(NamedTuple):
    weights: np.ndarray
    scale: float


@dataclass
class Model:
    layers: tuple[Layer, ...]
    graph: csr_array
    words: list[str]
    spare: Layer | None = None


MODEL = Model(
    (Layer(np.arange(6, dtype=np.float32).reshape(2, 3), np.float32(0.5)), Layer(np.zeros((0, 3), np.int8), 2.0)),
    csr_array(np.eye(3)),
    ["007", "셔츠"],
)


@pytest.fixture
def models(tmp_path, database_url):
    with closing(Database(tmp_path, database_url)) as database:
        with database.writing():
            pass
        models = Models(database)
        models.publish(MODEL, {})
        yield models


def test_a_model_comes_back_as_it_was(models):
    loaded = models.load(Model, 1)
    for got, given in zip(loaded.layers, MODEL.layers, strict=True):
        np.testing.assert_array_equal(got.weights, given.weights, strict=True)
        assert got.scale == given.scale
    assert (loaded.graph.toarray().tolist(), loaded.words, loaded.spare) == (np.eye(3).tolist(), MODEL.words, None)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("model.layers.0.weights.npy", lambda path: path.write_bytes(path.read_bytes()[:-4])),
        ("model.layers.0.weights.npy", lambda path: path.write_bytes(b"")),
        ("model.layers.0.weights.npy", lambda path: path.unlink()),
        ("model.layers.0.weights.npy", lambda path: np.save(path, np.zeros((5, 5), np.float32))),
        ("model.layers.0.weights.npy", lambda path: np.save(path, np.array([print]), allow_pickle=True)),
        ("model.layers.0.weights.npy", lambda path: path.write_bytes(path.read_bytes().replace(b"(2, 3)", b"(((((("))),
        ("model.layers.0.weights.npy", lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\x7f")),
        ("checksums.json", lambda path: path.write_text("[]")),
        ("checksums.json", lambda path: path.write_text("{}")),
        ("model.graph.indices.npy", lambda path: np.save(path, np.array([0, 1, 99], np.int32))),
        ("model.json", lambda path: path.write_text(path.read_text().replace('"Layer"', '"Popen"'))),
        ("model.json", lambda path: path.write_text("{")),
    ],
)
@pytest.mark.parametrize("database_url", [None])
def test_a_damaged_model_is_explained(models, tmp_path, name, damage):
    damage(tmp_path / "models" / "1" / name)
    with pytest.raises(StoreError, match=r"(?s)damaged.*Train again"):
        models.load(Model, 1)


@pytest.mark.parametrize("database_url", [None])
def test_only_large_arrays_are_mapped(models):
    def is_mapped(array):
        return isinstance(array, np.memmap) or (array.base is not None and is_mapped(array.base))

    large = Layer(np.ones(MAPPED_FROM_BYTES, np.int8), 1.0)
    loaded = models.load(Model, models.publish(replace(MODEL, spare=large), {}))
    assert is_mapped(loaded.spare.weights)
    assert not is_mapped(loaded.layers[0].weights)


def test_the_last_few_are_kept_to_roll_back_to(models, tmp_path):
    for _ in range(4):
        with models.training():
            models.publish(MODEL, {})
    assert len(list((tmp_path / "models").iterdir())) == MODELS_KEPT
    assert models.roll_back(None, lambda version: models.load(Model, version)) == 4
    assert [model.version for model in models.stored() if model.serving] == [4]


def test_one_training_at_a_time(models):
    with models.training(), pytest.raises(NotReadyError, match="already"), models.training():
        pass
