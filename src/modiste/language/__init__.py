"""Words to plain facts, in English and Korean."""

from modiste.language.lexicon import ALL_SEASONS, SEASONS, USES, Concept, Lexicon, load_lexicon
from modiste.language.neighbours import fill_from_neighbours
from modiste.language.traits import UNKNOWN, Traits, read_traits

__all__ = [
    "ALL_SEASONS",
    "SEASONS",
    "UNKNOWN",
    "USES",
    "Concept",
    "Lexicon",
    "Traits",
    "fill_from_neighbours",
    "load_lexicon",
    "read_traits",
]
