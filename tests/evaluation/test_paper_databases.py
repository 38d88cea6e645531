import json

import pytest
from typer.testing import CliRunner

from modiste import ModisteError, Shop
from modiste.cli import app
from tests.store.databases import postgres_url  # noqa: F401

QUICK = ["--set", "epochs=1", "--format", "json"]


def paper(*words):
    return json.loads(CliRunner().invoke(app, ["paper", *map(str, words)], catch_exceptions=False).stdout)


def test_the_papers_experiments_are_the_same_on_postgresql(selling_shop, postgres_url, tmp_path, monkeypatch):  # noqa: F811
    pytest.importorskip("kiwipiepy")
    questions = tmp_path / "questions.dev"
    questions.write_text("; 0\nUS\ta thing\nR1\ti1 i2\nR2\ti3 i4\nR3\ti5 i6\n; end\n")

    def results(folder):
        table6 = paper("table6", questions, folder, "--cell", "0,0", "--set", "workers=1", *QUICK)
        return paper("tables", folder, "--factors", "4", *QUICK), paper("ablation", folder, *QUICK), table6

    expected = results(selling_shop.folder)
    with Shop(tmp_path / "moved" / "shop", database_url=postgres_url) as moved:
        moved.restore(selling_shop.folder)
    monkeypatch.setenv("MODISTE_DATABASE_URL", postgres_url)
    assert results(moved.folder) == expected


def test_one_database_is_not_read_as_two_shops(tmp_path, monkeypatch):
    monkeypatch.setenv("MODISTE_DATABASE_URL", "postgresql:///never-opened")
    with pytest.raises(ModisteError, match="once for each shop"):
        paper("tables", tmp_path / "women", tmp_path / "men")
