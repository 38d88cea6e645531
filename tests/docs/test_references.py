"""What the manual names exists: pages, headings, commands, options and code."""

import ast
import re

import pytest

from tests.docs.pages import PAGES, ROOT, spans_of, tokens_of
from tests.docs.running import command_named

PACKAGE = ROOT / "src/modiste"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def code_in(page):
    return [span.content for span in spans_of(page) if span.type == "code_inline"]


def links_in(page):
    targets = (span.attrs.get("href") or span.attrs.get("src") for span in spans_of(page))
    for target in targets:
        if target and "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    tokens = tokens_of(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def names_in(node, prefix=""):
    for child in node.body:
        match child:
            case ast.ClassDef(name=name):
                yield prefix + name
                yield from names_in(child, f"{name}.")
            case ast.FunctionDef(name=name) | ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
                yield prefix + name


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in links_in(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links_in(PAGES[0])} == set()


@every_page
def test_commands_in_the_text_exist(page):
    for code in code_in(page):
        if code.startswith("modiste "):
            command, rest = command_named(re.sub(r"\|[\w|-]+", "", code).split()[1:])
            options = {"--help"}.union(*(option.opts + option.secondary_opts for option in command.params))
            assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= options, code


@pytest.mark.parametrize("name", ["methods.md", "contributing.md"])
def test_code_that_the_page_names_exists(name):
    """As `folder/file.py` or `folder/file.py:Class.method`, in the package or the repository."""
    named = [code.partition(":") for code in code_in(ROOT / "docs" / name) if re.fullmatch(r"[a-z_/]+\.py\S*", code)]
    assert len(named) > 10
    for file, _, symbol in named:
        path = PACKAGE / file if (PACKAGE / file).exists() else ROOT / file
        assert path.exists()
        assert not symbol or symbol in names_in(ast.parse(path.read_text(encoding="utf-8"))), f"{file}:{symbol}"
