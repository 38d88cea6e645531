"""The one spelling in which catalogs, requests and the lexicon meet."""

import re
from collections.abc import Iterator

import polars as pl

HANGUL = re.compile("[가-힣]")
GAP = "  "  # between words, so that each of two neighbours has a space of its own on both sides

# A word of one syllable counts only alone or before a particle, whose form depends on how the syllable ends.
_PARTICLES = ("에", "에는", "엔", "에도", "의", "보다", "처럼")
_AFTER_VOWEL = ("", "는", "가", "를", "로", "와", "나", "랑", "도", "요", *_PARTICLES)
_AFTER_CONSONANT = ("", "은", "이", "을", "으로", "로", "과", "이나", "이랑", "이요", "이면", "이고", *_PARTICLES)


def spelled(text: pl.Expr) -> pl.Expr:
    """Lower case with no accents. Punctuation becomes the words `.` (a full stop), `;` (a list) and `>` (a path)."""
    words = (
        text.str.normalize("NFKD")
        .str.replace_all(r"[\p{M}'’`]", "")
        .str.normalize("NFC")
        .str.to_lowercase()
        .str.replace_all(r"[.!?:|\n\v。]+", " . ")
        .str.replace_all(r"[,;/()]+|\s[-–—]\s", " ; ")
        .str.replace_all(r"[&+]", " and ")
        .str.replace_all(r"([가-힣]+|>)", " $1 ")
        .str.replace_all(r"[^\p{L}\p{N}.;>]+", GAP)
        .str.strip_chars()
    )
    return " " + words + " "


def spell(texts: list[str]) -> list[str]:
    encodable = [text.encode(errors="replace").decode() for text in texts]  # JSON can carry half a surrogate pair
    return pl.select(spelled(pl.lit(pl.Series(encodable, dtype=pl.String)))).to_series().to_list()


def inflections(phrase: str) -> Iterator[str]:
    """The other forms in which a spelled phrase is found: plurals in English, particles and spacing in Korean."""
    bare = phrase.strip()
    if not HANGUL.match(bare[-1]):
        if bare[-1].isalpha() and len(bare) > 1:
            yield f" {bare}es " if bare.endswith(("s", "ch", "sh", "x")) else f" {bare}s "
            if bare.endswith("y"):
                yield f" {bare[:-1]}ies "
    elif len(bare) == 1:
        ends_in_vowel = (ord(bare) - ord("가")) % 28 == 0
        yield from (f" {bare}{particle} " for particle in (_AFTER_VOWEL if ends_in_vowel else _AFTER_CONSONANT))
    else:
        # Korean joins words freely, so a longer word counts inside another too.
        joined = bare.replace(GAP, "") if HANGUL.match(bare) else bare
        yield from (f" {bare}", f" {joined}")
        if HANGUL.match(bare):
            yield from (joined, bare) if " " not in bare[:2] else (joined,)


def terms_of(word: str) -> list[str]:
    """What a spelled word is looked up by: its singular, or in Korean, where words run together, its syllable pairs."""
    if HANGUL.match(word):
        return [word[at : at + 2] for at in range(len(word) - 1)]
    return [word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word]
