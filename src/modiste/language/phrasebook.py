"""The phrases that steer a conversation, and the stylist's replies."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from modiste.errors import BadFileError
from modiste.language.text import HANGUL

Language = Literal["en", "ko"]
SECTIONS = ("cue", "reply")

_PIECE = "..."
_FIELD = re.compile(r"\{\d\}")


class Part(NamedTuple):
    """A stretch of a clause: one cue, or the words between cues."""

    text: str
    cue: str | None = None
    points: int = 0  # where the piece that it is said of stands: 1 after it, -1 before it


@dataclass
class Phrasebook:
    cues: dict[str, str] = field(default_factory=dict)  # each phrase's cue
    replies: dict[str, dict[str, str]] = field(default_factory=dict)

    def add(self, section: str, table: dict[str, Any], path: Path, *, built_in: bool) -> None:
        """A cue's phrases add up, and a reply replaces the one before."""
        names = dict.fromkeys(self.cues.values() if section == "cue" else self.replies)
        for name, given in table.items():
            if not built_in and name not in names:
                raise BadFileError(path, f"{name!r} is not a {section}. Use {', '.join(names)}.")
            if not isinstance(given, dict) or any(
                k not in ("en", "ko") or type(v) is not str for k, v in given.items()
            ):
                raise BadFileError(path, f'{name} must be a table of texts, such as {name} = {{ en = "…", ko = "…" }}.')
            if section == "reply":
                self.replies[name] = self.replies.get(name, {}) | given
            else:
                phrases = (plain(phrase) for listed in given.values() for phrase in listed.split(","))
                self.cues |= {phrase: name for phrase in phrases if re.search(r"\w", phrase)}

    def say(self, name: str, language: Language, *values: object) -> str:
        filling = {f"{{{place}}}": str(value) for place, value in enumerate(values)}
        return _FIELD.sub(lambda found: filling.get(found[0], ""), self.replies[name][language])

    def parts(self, clause: str) -> list[Part]:
        """`clause` is `plain`. Of two phrases that start at one place, the longer wins."""
        parts, done = [], 0
        for found in self._pattern.finditer(clause):
            phrase = self._longest_first[(found.lastindex or 1) - 1]
            points = phrase.endswith(_PIECE) - phrase.startswith(_PIECE)
            parts += [Part(clause[done : found.start()]), Part(found[0], self.cues[phrase], points)]
            done = found.end()
        return [part for part in (*parts, Part(clause[done:])) if part.text.strip()]

    @cached_property
    def english_words(self) -> frozenset[str]:
        return frozenset(word for phrase in self.cues for word in re.findall("[a-z]+", phrase))

    @cached_property
    def _longest_first(self) -> list[str]:
        return sorted(self.cues, key=lambda phrase: -len(phrase.strip(".^$ ")))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        # An empty group at the end names the phrase, and costs nothing in the branches that fail.
        return re.compile("|".join(f"{_expression(phrase)}()" for phrase in self._longest_first))


def plain(text: str) -> str:
    return " ".join(re.sub("['’`]", "", text.lower()).split())


def _expression(phrase: str) -> str:
    words = phrase.removeprefix(_PIECE).removesuffix(_PIECE).strip("^$ ")
    start, end = ("^" if phrase.startswith("^") else ""), ("$" if phrase.endswith("$") else "")
    if not HANGUL.search(words) or len(words) == 1:
        return rf"{start}(?<!\w){re.escape(words)}(?!\w){end}"
    # Korean is spaced freely, and a word's ending goes with it.
    ending = "" if phrase.endswith(_PIECE) else "[가-힣]*"
    number = r"(?<!\d)" if words[0].isdigit() else ""
    return f"{start}{number}{' ?'.join(map(re.escape, words.split()))}{ending}{end}"
