"""Sentences to morphemes with their parts of speech, in the Sejong tags that Kiwi and KKMA share."""

import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from modiste.errors import MissingExtraError, NotReadyError
from modiste.language.korean import kiwi_morphemes
from modiste.language.lexicon import Lexicon
from modiste.language.text import HANGUL, terms_of

AnalyserName = Literal["kiwi", "kkma"]

CONTENT, NUMERAL, FUNCTION = "NNG", "SN", "J"
_ASTRAL = re.compile("[^\x20-\ud7ff\ue000-\uffff]")  # KKMA cuts an emoji in two, and then cannot return the halves


class Morpheme(NamedTuple):
    form: str
    tag: str


Analyser = Callable[[str], list[Morpheme]]


def analyser(name: AnalyserName, lexicon: Lexicon) -> Analyser:
    """For Korean. A sentence with no Hangul is read as English. Each distinct sentence is analysed once."""
    korean = {"kiwi": by_kiwi, "kkma": by_kkma}[name]
    grammar = (form.strip() for form, p in lexicon.phrases.items() if p.concept and p.concept.kind == "grammar")
    function_words = {*lexicon.plain["filler"], *grammar}
    return cache(lambda text: korean(text) if HANGUL.search(text) else _in_english(text, function_words))


def _in_english(text: str, function_words: set[str]) -> list[Morpheme]:
    """English has few endings to split off. Its open classes are the words that are on no list of closed ones."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower()))
    return [
        Morpheme(word, FUNCTION)
        if word in function_words
        else Morpheme(terms_of(word)[0], NUMERAL if word.isdigit() else CONTENT)
        for word in words
    ]


def by_kiwi(text: str) -> list[Morpheme]:
    if (found := kiwi_morphemes(text)) is None:
        raise MissingExtraError("korean", "Analysing Korean morphemes")
    return [Morpheme(token.form, token.tag.partition("-")[0]) for token in found]  # VA-I is an irregular VA


def by_kkma(text: str) -> list[Morpheme]:
    return [Morpheme(*pair) for pair in _kkma().pos(_ASTRAL.sub(" ", text))]


@cache
def _kkma() -> Any:
    if not find_spec("konlpy"):
        raise MissingExtraError("kkma", "The KKMA analyser")
    from konlpy.tag import Kkma

    try:
        return Kkma()
    except (OSError, ValueError) as error:
        raise NotReadyError(f"KKMA needs Java, which did not start ({error}). Install one, or use Kiwi.") from error
