"""What outfit search asks of a compatibility model. Items are numbers, and a higher score is a better match."""

from dataclasses import dataclass
from typing import Literal, Protocol

from modiste.content import Floats, Numbers
from modiste.nearest import Focus

EvidenceKind = Literal["together", "company", "style", "look", "words", "colours", "season"]


@dataclass(frozen=True)
class Evidence:
    """One cause of a good score.

    together: styled or bought together `count` times.   company: each is worn with things like the other.
    style: near in the style space.                      look: a like print, cloth or finish in the photos.
    words: both have the term in column `term`.          colours: `colours` are the item's and the other's.
    season: made for the same seasons.
    """

    kind: EvidenceKind
    other: int  # the given item that it concerns
    strength: float  # what it adds to the pair's score
    count: int = 0
    term: int | None = None
    colours: tuple[str, ...] = ()


class Matcher(Protocol):
    """Scores are means over the given items, so that they compare between outfits of any size."""

    def scores(self, given: Numbers, focus: Focus | None = None) -> Floats:
        """Every item's mean pair score with the given ones. Zeros if none is given.

        In a large catalog, what is out of `focus` may get a lower score than it deserves.
        """

    def pair_scores(self, items: Numbers, others: Numbers | None = None) -> Floats:
        """A row for each of `items`, and a column for each of `others`, which default to the same. Symmetric."""

    def full_scores(self, given: Numbers, candidates: Numbers) -> Floats:
        """A finer score for a short list, on the same scale. Each is independent of the other candidates."""

    def outfit_score(self, items: Numbers) -> float:
        """The mean of each item's full score with the rest. Zero for fewer than two items."""

    def style_vectors(self, items: Numbers) -> Floats:
        """Unit vectors that are near for items of one style, whatever their slots."""

    def evidence(self, item: int, given: Numbers) -> list[Evidence]:
        """Why the item goes with the given ones, the strongest first and each kind once. It may be empty."""
