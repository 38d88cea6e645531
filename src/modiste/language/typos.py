"""Mends English words that are one slip away from a word of the lexicon, or of a cue: "cheeper"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from modiste.language.lexicon import Lexicon

_WORD = re.compile(r"\b[a-z]{4,20}\b")
_SHORTEST_CUE = 6
_VOWELS = "aeiouy"
_ANY_LETTER_FROM = 7  # in a shorter word, another consonant mostly makes another word: "while" and "white"


def mended(text: str, lexicon: Lexicon) -> str:
    known, targets = _vocabulary(lexicon)

    def mend(match: re.Match[str]) -> str:
        word = match.group()
        return word if word in known else next((near for near in _slips(word) if near in targets), word)

    return _WORD.sub(mend, text)


def _slips(word: str) -> Iterator[str]:
    """The likeliest first. The first letter is seldom wrong, and a last one added or lost makes another word."""
    cuts = [(word[:n], word[n:]) for n in range(1, len(word))]
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-1])
    yield from (head + tail[0] + tail for head, tail in cuts)
    yield from (head + tail[1:] for head, tail in cuts if tail[0] == head[-1] or (len(word) > 5 and len(tail) > 1))
    yield from (head + letter + tail for head, tail in cuts for letter in ascii_lowercase)
    for head, tail in cuts[:-1] if len(word) > 4 else ():
        letters = ascii_lowercase if len(word) >= _ANY_LETTER_FROM else _VOWELS if tail[0] in _VOWELS else ""
        yield from (head + letter + tail[1:] for letter in letters)


@lru_cache(maxsize=4)
def _vocabulary(lexicon: Lexicon) -> tuple[set[str], set[str]]:
    known = {word for form in lexicon.phrases for word in form.split()}.union(*lexicon.plain.values())
    targets = {
        form.strip()
        for form, phrase in lexicon.phrases.items()
        if phrase.concept and phrase.concept.kind not in ("grammar", "audience") and len(form.strip()) > 4
        # Every word is given a plural, but only a garment's is sure to be a real word.
        if phrase.concept.kind == "garment" or not form.endswith("s ")
    }
    steering = {word for word in lexicon.phrasebook.english_words if len(word) >= _SHORTEST_CUE}
    return known | lexicon.phrasebook.english_words, (targets - lexicon.foreign) | steering
