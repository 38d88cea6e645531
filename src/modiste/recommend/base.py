"""What every next-item model is given, and what it can do."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self

from modiste.content import Content, Floats, Mask, Numbers
from modiste.events import Trail, Trails
from modiste.progress import Progress, silent
from modiste.settings import Settings

STRANGER = -1


class Query(NamedTuple):
    trail: Trail
    shopper: int = STRANGER


class Recommender(Protocol):
    def scores(self, query: Query, eligible: Mask) -> Floats:
        """A finite score for every item. Work may be spared on those that are not `eligible`."""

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
