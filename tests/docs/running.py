"""Checks an example, and runs what can be run."""

import json
import os
import re
import shutil
import socket
import subprocess
import tomllib
from itertools import dropwhile

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from modiste import Shop
from modiste.cli import app
from tests.docs.pages import ROOT, commands_of
from tests.server.serving import in_a_thread

ADDRESS = "http://127.0.0.1:8000"
NEVER_EXIT = {"serve", "demo"}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
MODISTE = get_command(app)


def command_named(words):
    """The innermost command that the words name, and the words that are left."""
    command = MODISTE
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        assert words[0] in command.commands, f"There is no command {words[0]!r}"
        command, words = command.commands[words[0]], words[1:]
    return command, words


def check_arguments(words):
    command, rest = command_named(words)
    command.make_context(command.name, rest)


def options_of(script):
    """Its own, and those of the modules beside it that it imports."""
    source = script.read_text()
    source += "".join(path.read_text() for path in script.parent.glob("*.py") if f"{path.stem} import" in source)
    return set(re.findall(r'"(--[a-z-]+)"', source))


class Reader:
    """Follows one page's examples in the working folder, which holds `myshop`."""

    def __init__(self, closing, monkeypatch):
        self._closing, self._monkeypatch = closing, monkeypatch
        self._shop = closing.enter_context(Shop("myshop"))
        self._names, self._address = {"shop": self._shop}, None
        self._stay_offline()

    def follow(self, example):
        match example.language:
            case "json":
                json.loads(example.code)
            case "toml":
                tomllib.loads(example.code)
            case "python":
                compile(example.code, "example", "exec")
                if example.runs:
                    exec(self._addressed(example.code), self._names)
            case "sh":
                subprocess.run(["bash", "-n", "-c", example.code], check=True)
                for text, words in commands_of(example.code):
                    self._command(text, list(dropwhile(re.compile(r"\w+=").match, words)), example.runs)
            case "bash" | "shell" | "console" | "py":
                raise AssertionError("Fence it as sh or python, so that it is run")

    def _command(self, text, words, runs):
        match words:
            case ["modiste", *arguments] if runs and not NEVER_EXIT.intersection(arguments[:1]):
                result = CliRunner().invoke(app, list(map(os.path.expandvars, arguments)), catch_exceptions=False)
                assert result.exit_code == 0, result.output
            case ["modiste", *arguments]:
                check_arguments(arguments)
            case _ if runs and re.search(rf"\bcurl\b.*{re.escape(ADDRESS)}", text, re.DOTALL):
                self._curl(text)
            case ["python", script, *arguments] if script.startswith("benchmarks/"):
                unknown = {word for word in arguments if word.startswith("--")} - options_of(ROOT / script)
                assert not unknown, f"{script} has no option {unknown}"
            case ["make", target, *_]:
                assert f"\n{target}:" in (ROOT / "Makefile").read_text(), f"There is no target {target!r}"
        for extras in re.findall(r"(?:EXTRAS=|(?:\.|modiste|whl)\[)([a-z,]+)", text):
            assert set(extras.split(",")) <= PROJECT["optional-dependencies"].keys(), f"Not extras: {extras}"

    def _curl(self, text):
        if missing := [program for program in ("curl", "jq") if program in text and not shutil.which(program)]:
            pytest.skip(f"This page's examples need {missing[0]}")
        strict = 'curl() { command curl --silent --show-error --fail-with-body --noproxy "*" "$@"; }\n'
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", strict + self._addressed(text)], capture_output=True)
        assert done.returncode == 0, done.stderr + done.stdout

    def _addressed(self, code):
        """The code, aimed at a server that starts when the page first needs one."""
        if ADDRESS not in code:
            return code
        if not self._address:
            self._address = self._closing.enter_context(in_a_thread(self._shop)).address
            for variable, role in (("KEY", "ask"), ("ADMIN", "admin")):
                self._monkeypatch.setenv(variable, self._shop.keys.create(role).key)
        return code.replace(ADDRESS, self._address)

    def _stay_offline(self):
        look_up = socket.getaddrinfo

        def only_our_server(host, port, *more, **options):
            if f"http://{host}:{port}" != self._address:
                raise AssertionError(f"An example reaches for {host}. Put <!-- not run: REASON --> before it.")
            return look_up(host, port, *more, **options)

        self._monkeypatch.setattr(socket, "getaddrinfo", only_our_server)
