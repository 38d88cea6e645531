"""What a shop answers with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, overload

from modiste.catalog import Item, Slot

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Details:
    """Looks up, by item number, what most callers never read."""

    item: Callable[[int], Item]
    slot: Callable[[int], Slot]
    reason: Callable[[int], str]


@dataclass(slots=True)
class Pick:
    """One item of an answer. Scores compare only within that answer."""

    item_id: str
    score: float
    _number: int = field(repr=False, compare=False)
    _details: Details = field(repr=False, compare=False)

    @property
    def item(self) -> Item:
        return self._details.item(self._number)

    @property
    def slot(self) -> Slot:
        return self._details.slot(self._number)

    @property
    def reason(self) -> str:
        return self._details.reason(self._number)


@dataclass(frozen=True)
class Outfit:
    items: tuple[Pick, ...]
    price: float | None  # None if a piece has no price
    score: float
    reason: str


@dataclass(frozen=True)
class Answer(Sequence[Entry]):
    """Best first. `note` says why it is empty, short or a fallback."""

    entries: list[Entry]
    note: str | None = None

    @overload
    def __getitem__(self, place: int) -> Entry: ...
    @overload
    def __getitem__(self, place: slice) -> list[Entry]: ...
    def __getitem__(self, place: int | slice) -> Entry | list[Entry]:
        return self.entries[place]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)
