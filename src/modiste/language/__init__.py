"""Words to plain facts, in English and Korean."""

from modiste.language.brief import Brief, Wish
from modiste.language.index import RequestIndex
from modiste.language.lexicon import ALL_SEASONS, SEASONS, USES, Concept, Lexicon, load_lexicon
from modiste.language.neighbours import fill_from_neighbours
from modiste.language.request import MAX_REQUEST_LENGTH, Request, parse_request
from modiste.language.scoring import Match, match_brief, score_outfits
from modiste.language.sizes import SIZE_CHART, SizeChart, load_size_chart
from modiste.language.traits import UNKNOWN, Traits, read_traits

__all__ = [
    "ALL_SEASONS",
    "MAX_REQUEST_LENGTH",
    "SEASONS",
    "SIZE_CHART",
    "UNKNOWN",
    "USES",
    "Brief",
    "Concept",
    "Lexicon",
    "Match",
    "Request",
    "RequestIndex",
    "SizeChart",
    "Traits",
    "Wish",
    "fill_from_neighbours",
    "load_lexicon",
    "load_size_chart",
    "match_brief",
    "parse_request",
    "read_traits",
    "score_outfits",
]
