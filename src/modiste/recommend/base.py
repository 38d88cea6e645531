"""What every next-item model is given, and what it can do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self

import numpy as np

from modiste.content import Content, Floats, Mask, Numbers
from modiste.events import Trail, Trails
from modiste.nearest import Focus
from modiste.progress import Progress, silent
from modiste.settings import Settings

STRANGER = -1
TYPICAL_QUERIES = 2_000


class Query(NamedTuple):
    trail: Trail
    shopper: int = STRANGER


def typical_queries(trails: Trails) -> Iterator[Query]:
    shoppers = np.flatnonzero(trails.lengths)
    return (
        Query(trails.of(shopper), shopper) for shopper in shoppers[:: 1 + len(shoppers) // TYPICAL_QUERIES].tolist()
    )


class Recommender(Protocol):
    def scores(self, query: Query, eligible: Mask, focus: Focus | None = None) -> Floats:
        """A finite score for every item, not to be written to.

        Work may be spared on items that are not `eligible` and, in a large catalog, on those that are out of `focus`.
        """

    def with_items(self, content: Content, changed: Numbers) -> Self:
        """This model for a catalog in which the `changed` items are new or described anew."""


@dataclass(frozen=True)
class Job:
    """What to learn from and how. Training leaves what it has to say in `notes` and `curve`."""

    trails: Trails
    content: Content
    settings: Settings
    progress: Progress = silent
    notes: list[str] = field(default_factory=list)
    curve: list[float] = field(default_factory=list)  # validation AUC after each epoch

    @property
    def item_count(self) -> int:
        return len(self.content)
