"""The commands, as a shell runs them."""

import csv
import io
import json
import subprocess
import sys

from PIL import Image


def modiste(*words, cwd=None):
    command = [sys.executable, "-m", "modiste", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)


def test_files_in_and_lists_out_in_each_format(tmp_path):
    (tmp_path / "a.csv").write_text("item_id,title\n007,=1+1 [bold]shirt\x1b[2J\n7,Wool coat\nc,Boots\n")
    (tmp_path / "b.csv").write_text("user_id,item_id\nu,7\nv,7\nv,007\n")
    assert modiste("import", "shop", "b.csv", "a.csv", cwd=tmp_path).returncode == 0
    assert (
        json.loads(modiste("train", "shop", "--model", "popular", "--format", "json", cwd=tmp_path).stdout)["events"]
        == 3
    )

    table, as_json, as_csv = (
        modiste("recommend", "shop", "--user", "u", "--format", output, cwd=tmp_path)
        for output in ("table", "json", "csv")
    )
    assert "[bold]shirt" in table.stdout
    assert "\x1b" not in table.stdout
    assert "Only 2 of the 10" in table.stderr
    assert [row["item_id"] for row in json.loads(as_json.stdout)] == ["007", "c"]
    assert next(csv.DictReader(io.StringIO(as_csv.stdout)))["title"].startswith("'=1+1")


def test_an_error_is_one_line_and_no_traceback(tmp_path):
    result = modiste("recommend", tmp_path / "nowhere")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "There is no shop" in result.stderr


def test_help_loads_no_numerical_library():
    program = "import sys, modiste.cli; print(*{'numpy', 'polars', 'sqlalchemy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_the_demo_recommends_and_draws_outfits(tmp_path):
    result = modiste("demo", "--no-serve", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "shopper-0001" in result.stdout
    (picture,) = tmp_path.rglob("*.png")
    with Image.open(picture) as image:
        assert len(image.getcolors(10**6)) > 1000


def test_the_demo_clears_no_folder_but_its_own(tmp_path):
    (tmp_path / "mine.txt").write_text("kept")
    assert "already holds other files" in modiste("demo", tmp_path, "--no-serve").stderr
    assert (tmp_path / "mine.txt").read_text() == "kept"
