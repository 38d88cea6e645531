"""The questions that a shop answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self, TypedDict

from pydantic import BeforeValidator, Field, StrictBytes, model_validator

from modiste.catalog import Audience, Slot
from modiste.checked import Checked

MAX_TEXT_LENGTH = 2_000
MAX_SEEN = 1_000
MAX_GIVEN_ITEMS = 20
MAX_OUTFITS = 50


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


OneOrMore = BeforeValidator(_listed)
Names = Annotated[list[str], OneOrMore]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Price = Annotated[float, Field(ge=0)]
Photo = StrictBytes | Path
Sizes = dict[Slot, Names] | Names  # for each slot, or for all of them


class Filters(Checked):
    """What every answer can be narrowed by. A list means any of its values."""

    category: Names = []
    slot: Annotated[list[Slot], OneOrMore] = []
    audience: Audience | None = None
    sizes: Sizes = []
    min_price: Price | None = None
    max_price: Price | None = None
    exclude: Names = []


class FilterOptions(TypedDict, total=False):
    """`Filters`, as keyword arguments."""

    category: str | Sequence[str] | None
    slot: Slot | Sequence[Slot] | None
    audience: Audience | None
    sizes: str | Sequence[str] | Mapping[Slot, str | Sequence[str]] | None
    min_price: float | None
    max_price: float | None
    exclude: Sequence[str] | None


class ListOptions(FilterOptions, total=False):
    among: Sequence[str] | None
    diversity: float | None


class ListRequest(Filters):
    k: int = Field(10, ge=1)
    among: Names | None = None
    diversity: float | None = Field(None, ge=0, le=1)


class RecommendRequest(ListRequest):
    user: str | None = None
    seen: Names = Field([], max_length=MAX_SEEN)


class SimilarRequest(ListRequest):
    item: str | None = None
    photo: Photo | None = None
    text: Text | None = None

    @model_validator(mode="after")
    def _has_a_query(self) -> Self:
        if self.item is None and self.photo is None and not self.text:
            raise ValueError("give an item, a photo or a text to look for")
        return self


class MatchRequest(ListRequest):
    items: Names = Field(min_length=1, max_length=MAX_GIVEN_ITEMS)
