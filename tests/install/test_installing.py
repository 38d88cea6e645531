"""modiste as a stranger installs it: built, in a new environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.docs.pages import ROOT, commands_of, examples_of
from tests.docs.running import check_arguments

pytestmark = pytest.mark.skipif(not os.environ.get("CHECK_INSTALL"), reason="It downloads. Run make test-install")

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"].keys() - {"dev"}
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
UV = (sys.executable, "-m", "uv", "--quiet")
QUESTIONS = "; 0\nUS\t출근할 때 입을 옷\nR1\tS012-rust\nR2\tS012-white\nR3\tS012-black\n; end\n"
NEEDING = {
    "vision": "train myshop --set photo_encoder=facebook/dinov2-small",
    "korean": "paper table6 questions.dev myshop",
    "kkma": "paper table6 questions.dev myshop --analyser kkma",
    "ray": "train myshop --ray nowhere",
    "postgres": "status elsewhere",
}


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def files_in(package):
    return {
        path.relative_to(package) for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a commit, so that changes are checked before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for command in ("init", "add .", "commit --no-gpg-sign --message=Copy"):
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *command.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    run(*UV, "build", repository)  # by way of the source distribution, which checks that too
    return next(repository.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def core(wheel, tmp_path_factory):
    """The wheel with no extra. Nothing is built, and what runs in it finds no compiler or other program."""
    home = tmp_path_factory.mktemp("core")
    programs = home / "env/bin"
    run(*UV, "venv", "--python", sys.executable, home / "env")
    only_wheels = ("--only-binary", ":all:", "--constraints", ROOT / "requirements.lock")
    run(*UV, "pip", "install", "--python", programs / "python", *only_wheels, wheel)

    def call(program, *words, status=0, **variables):
        bare = {"PATH": str(programs), "HOME": str(home), "PYTHONUTF8": "1"}
        return run(programs / program, *words, status=status, cwd=home, env=bare | variables)

    return SimpleNamespace(home=home, call=call)


@pytest.fixture(scope="module")
def demo(core):
    return core.call("modiste", "demo", "myshop", "--no-serve")


def test_the_wheel_holds_every_file_of_the_package(core, repository):
    (installed,) = core.home.glob("env/lib/*/site-packages/modiste")
    assert files_in(installed) == files_in(repository / "src/modiste")


def test_pip_installs_from_a_git_url(core, repository, tmp_path):
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path, f"git+{repository.as_uri()}")
    assert files_in(tmp_path / "modiste") == files_in(repository / "src/modiste")
    program = "import modiste.shop, modiste.server; print(modiste.__file__)"
    assert Path(core.call("python", "-c", program, PYTHONPATH=str(tmp_path)).strip()).is_relative_to(tmp_path)


def test_the_quick_start_runs(core, demo):
    assert "Outfit 3" in demo
    assert (core.home / "myshop/outfits.png").exists()
    example = next(example for example in examples_of(ROOT / "README.md") if example.language == "python")
    assert core.call("python", "-c", example.code).count("\n") > 5


def test_the_commands_that_the_demo_suggests_exist(demo):
    suggested = [words for _, words in commands_of(demo.partition("Try next:")[2]) if words[0] == "modiste"]
    assert len(suggested) > 3
    for words in suggested:
        check_arguments(words[1:])


def test_the_studio_is_served_and_korean_is_understood(core, demo):
    program = """if True:
        import re, subprocess, httpx
        command, link = ["modiste", "serve", "myshop", "--port", "0"], re.compile(r"(\\S+)/#token=(\\S+)")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address, token = next(filter(None, map(link.search, server.stdout))).groups()
                with httpx.Client(base_url=address, headers={"Origin": address}, timeout=120) as client:
                    client.post("/v1/session", json={"token": token})
                    print(client.get("/").text, client.post("/v1/outfits", json={"text": "검정 치마"}).text)
            finally:
                server.terminate()
    """
    printed = core.call("python", "-c", program)
    assert "<title>" in printed
    assert "as you asked: black skirt" in printed


@pytest.mark.parametrize("extra", sorted(EXTRAS))
def test_a_missing_extra_is_named_with_its_cure(core, demo, extra):
    (core.home / "questions.dev").write_text(QUESTIONS, encoding="cp949")
    variables = {"MODISTE_DATABASE_URL": f"postgresql:///shop?host={core.home}"} if extra == "postgres" else {}
    message = core.call("modiste", *NEEDING[extra].split(), status=1, **variables)
    assert message.startswith("Error: ")
    assert f"[{extra}]" in message


@pytest.mark.parametrize("extra", sorted(EXTRAS))
def test_an_extra_can_be_added_to_the_core(core, wheel, extra):
    """It is only resolved, since the other tests run with every extra installed."""
    run(*UV, "pip", "install", "--dry-run", "--python", core.home / "env/bin/python", f"{wheel}[{extra}]")


@pytest.mark.parametrize("python", PYTHONS)
def test_each_python_has_wheels_for_the_core(repository, python):
    project = repository / "pyproject.toml"
    run(
        *UV, "pip", "compile", project, "--python", sys.executable, "--python-version", python, "--only-binary", ":all:"
    )
