"""The manual's pages, and the examples in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = re.compile(r"<!-- not run: \S.* -->\s*")


class Example(NamedTuple):
    line: int
    language: str
    code: str
    runs: bool


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans_of(page):
    """Code in backticks, links and images."""
    return [span for token in tokens_of(page) for span in token.children or ()]


def examples_of(page):
    tokens = tokens_of(page)
    return [
        Example(token.map[0] + 2, token.info, token.content, not (before and NOT_RUN.fullmatch(before.content)))
        for before, token in zip([None, *tokens], tokens, strict=False)
        if token.type == "fence"
    ]


def commands_of(script):
    """Each whole command's text, and its words up to the first pipe or redirection."""
    text = ""
    for line in script.replace("\\\n", " ").splitlines(keepends=True):
        text += line
        try:
            words = shlex.split(text, comments=True)
        except ValueError:  # a quotation goes on in the next line
            continue
        end = next((at for at, word in enumerate(words) if re.match(r"[|&<>;]|2>", word)), None)
        if words:
            yield text, words[:end]
        text = ""
