import polars as pl
import pytest

from modiste.formats import ReadNotes, ReadOptions, read_files
from modiste.tables import SCHEMAS


@pytest.fixture
def notes():
    return ReadNotes()


@pytest.fixture
def save(tmp_path):
    def save(content, name="file.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save, notes):
    """Reads a path, or a file with the given content, into one frame for each kind."""

    def read(content, **options):
        path = save(content) if isinstance(content, str | bytes) else content
        frames = {}
        for part in read_files([path], ReadOptions(**options), notes):
            for name, dtype in part.rows.drop("counted", strict=False).schema.items():
                assert dtype == SCHEMAS[part.kind].get(name, pl.String if part.kind == "items" else None), name
            frames.setdefault(part.kind, []).append(part.rows)
        return {kind: pl.concat(parts, how="diagonal") for kind, parts in frames.items()}

    return read
