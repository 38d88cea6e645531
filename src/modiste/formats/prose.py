"""Shops' copy as plain words."""

import html
import re

import polars as pl

from modiste.formats.cells import per_value

_MARKUP = r"</?[a-zA-Z][a-zA-Z0-9]*(\s[^<>]*)?/?>|<!--|&#?\w+;"
_BLOCK_END = "\ue000"  # stands where a paragraph or a line ended, until the text is plain
_OTHER_COLOURS = (
    r"(?i)\b((it|this \w+) is |it's )?(also (available|comes|offered) in|also in(?: stock in)? (?-i:[A-Z]))"
    rf"[^.!?\n{_BLOCK_END}]{{0,150}}[.!?]?"
)


def plain_text(cells: pl.Series) -> pl.Series:
    """HTML as the words that a reader sees. Text with no markup stays as it is."""
    return _tidied(cells, _without_markup(cells))


def description(cells: pl.Series) -> pl.Series:
    """Plain text without "also available in black", which is about another item."""
    return _tidied(cells, _without_markup(cells).str.replace_all(_OTHER_COLOURS, " "))


def bar_separated(cells: pl.Series) -> pl.Series:
    """Values between commas as an attribute with several values. WooCommerce writes a comma in one as `\\,`."""
    values = cells.str.replace_all(r"\,", "\0", literal=True).str.replace_all(r"\s*,[\s,]*", "|")
    return values.str.replace_all("\0", ",", literal=True).str.strip_chars("|").replace("", None)


def _without_markup(cells: pl.Series) -> pl.Series:
    for _ in range(3):  # feeds often escape their HTML once or twice more than they should
        marked = cells.str.contains(_MARKUP).fill_null(False)
        if not marked.any():
            break
        text = (
            cells.set(~marked, None)
            .str.replace_all(r"(?is)<!--.*?(-->|$)|<script\b.*?(</script>|$)|<style\b.*?(</style>|$)", " ")
            .str.replace_all(r"(?i)</?(a|b|i|u|em|strong|span|font|sup|sub)(\s[^<>]*)?>", "")
            .str.replace_all(r"</?[a-zA-Z!?][^<>]*>|\\n", _BLOCK_END)
            .str.replace_all(r"\s+", " ")
        )
        cells = per_value(text, unescaped, pl.String).zip_with(marked, cells)
    return cells


def unescaped(text: str) -> str:
    return html.unescape(re.sub(r"&#\d{9,};?", " ", text))


def _tidied(before: pl.Series, after: pl.Series) -> pl.Series:
    changed = after.ne_missing(before)
    if not changed.any():
        return before
    return (
        after.str.replace_all(rf"[\s{_BLOCK_END}]+", " ").str.strip_chars().replace("", None).zip_with(changed, before)
    )
