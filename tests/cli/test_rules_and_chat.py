import json
import shlex
import shutil

from typer.testing import CliRunner

from modiste.cli import app


def modiste(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_a_rule_is_confirmed_and_an_empty_list_says_so(own_shop):
    empty = modiste("rules", "list", own_shop.folder, "--format", "json")
    assert (json.loads(empty.stdout), "no rules" in empty.stderr) == ([], True)
    item = own_shop.recommend(k=1)[0].item_id
    assert modiste("rules", "pin", own_shop.folder, item, "--place", 2).stdout == f"Pinned {item} at place 2.\n"
    listed = modiste("rules", "list", own_shop.folder)
    assert (item in listed.stdout, listed.stderr) == (True, "")


def test_chat_draws_in_any_format_and_its_hint_can_be_pasted(own_shop, tmp_path):
    own_shop.close()
    folder, picture = shutil.move(own_shop.folder, tmp_path / "my shop"), tmp_path / "look.png"
    first = modiste("chat", folder, "a black skirt", "--format", "json", "--picture", picture)
    assert picture.exists()
    hint = shlex.split(first.stderr.partition("To resume: modiste")[2])
    assert "black skirt" in modiste(*hint, "show me more").stdout
