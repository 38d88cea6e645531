"""Which terms a factor model has, and which columns of its vectors each term uses.

A score is the inner product of a query vector and the item's target vector. Column zero of a query is 1, which makes
column zero of a target the item's bias.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from modiste.content import Content
from modiste.settings import Settings

Span = tuple[int, int]
NOTHING: Span = (1, 1)


class Terms(NamedTuple):
    """A layout's query terms, flat, since parallel kernels cannot take nested tuples."""

    bias: float
    alpha: float
    personal_start: int
    history_start: int
    history_end: int
    transitions_start: int
    transitions_end: int


@dataclass(frozen=True)
class Layout:
    width: int
    # What a query is made of:
    bias: bool = True
    personal: Span = NOTHING  # the shopper's own vector
    history: Span = NOTHING  # the source vectors of all their items, scaled by their count to the power of -alpha
    transitions: Span = NOTHING  # the source vectors of their last `lags` baskets, each with its weight
    # What an item's vectors are made of:
    own: Span = NOTHING
    words: Span = NOTHING
    photos: Span = NOTHING

    lags: int = 0
    learns_lags: bool = False
    alpha: float = 0.0

    @property
    def terms(self) -> Terms:
        return Terms(float(self.bias), float(self.alpha), self.personal[0], *self.history, *self.transitions)

    @property
    def reads_trail(self) -> bool:
        return self.history != NOTHING or self.transitions != NOTHING


def layout_of(model: str, settings: Settings, content: Content) -> Layout:
    factors, without = settings.factors, settings.without
    first, second, both = (1, 1 + factors), (1 + factors, 1 + 2 * factors), (1, 1 + 2 * factors)
    sees = content.photos.shape[1] > 0 and "visual" not in without
    plain = Layout(first[1], bias="bias" not in without, own=first)
    match model:
        case "fpmc":
            return replace(plain, width=both[1], own=both, personal=first, transitions=second, lags=1)
        case "vbpr" if sees:
            return replace(plain, width=both[1], personal=both, photos=second)
        case "vbpr" | "bpr-mf":
            return replace(plain, personal=first)

    span = both if sees and model == "context" else first
    fossil = replace(plain, width=span[1], alpha=settings.alpha)
    if "history" not in without:
        fossil = replace(fossil, history=span)
    if "transitions" not in without:
        fossil = replace(fossil, transitions=span, lags=settings.lags, learns_lags=True)
    if model == "fossil":
        return fossil
    reads = content.words.shape[1] > 0 and "attributes" not in without
    visual = second if sees else NOTHING
    return replace(fossil, words=first if reads else NOTHING, personal=visual, photos=visual)
