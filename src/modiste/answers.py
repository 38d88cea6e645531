"""What a shop answers with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar, overload

from modiste.catalog import Item, Slot

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Details:
    """Looks up, by item number, what most callers never read."""

    item: Callable[[int], Item]
    slot: Callable[[int], Slot]
    reason: Callable[[int], str]
    name: Callable[[int], str]
    photo: Callable[[int], Path | None]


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

    @property
    def name(self) -> str:
        """Its title, or else what it is: "navy coat"."""
        return self._details.name(self._number)

    @property
    def photo(self) -> Path | None:
        """The shop's own copy."""
        return self._details.photo(self._number)


@dataclass(frozen=True)
class Outfit:
    items: tuple[Pick, ...]
    price: float | None  # None if a piece has no price
    score: float
    _explain: Callable[[], str] = field(repr=False, compare=False)

    @cached_property
    def reason(self) -> str:
        return self._explain()

    @property
    def item_ids(self) -> list[str]:
        return [pick.item_id for pick in self.items]


@dataclass(frozen=True)
class Capsule:
    items: tuple[Pick, ...]  # a pick's score is how many of the outfits hold it
    owned: tuple[Pick, ...]  # what the shopper has already, and the outfits use
    outfits: tuple[Outfit, ...]  # a varied few
    outfit_count: int  # of all the good outfits
    popular_outfit_count: int  # the same for the most popular pieces, as many of each slot
    price: float | None
    note: str | None = None


@dataclass(frozen=True)
class Style:
    name: str
    size: int  # how many items it has
    items: tuple[Pick, ...]  # the most typical
    points: tuple[tuple[float, float], ...]  # where each of those is on the style map
    outfit: Outfit | None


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
