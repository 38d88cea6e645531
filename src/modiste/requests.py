"""The questions that a shop answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self, TypedDict

from pydantic import BeforeValidator, Field, StrictBool, StrictBytes, model_validator

from modiste.catalog import Audience, Slot
from modiste.checked import Checked

MAX_TEXT_LENGTH = 2_000
MAX_SEEN = 1_000
MAX_GIVEN_ITEMS = 20
LARGEST_OUTFIT = 16  # that training learns from
MAX_OUTFITS = 50
MAX_SCORED_OUTFITS = 5_000
MAX_CAPSULE = 30
MAX_STYLES = 40


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


OneOrMore = BeforeValidator(_listed)
Names = Annotated[list[str], OneOrMore]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Price = Annotated[float, Field(ge=0)]
Photo = StrictBytes | Path
Sizes = dict[Slot, Names] | Names  # for each slot, or for all of them


class PieceFilters(Checked):
    """What every answer can be narrowed by. A list means any of its values."""

    audience: Audience | None = None
    sizes: Sizes = []
    min_price: Price | None = None
    max_price: Price | None = None
    exclude: Names = []


class Filters(PieceFilters):
    """With those that suit a list, and not a whole outfit."""

    category: Names = []
    slot: Annotated[list[Slot], OneOrMore] = []


class PieceOptions(TypedDict, total=False):
    """`PieceFilters`, as keyword arguments."""

    audience: Audience | None
    sizes: str | Sequence[str] | Mapping[Slot, str | Sequence[str]] | None
    min_price: float | None
    max_price: float | None
    exclude: Sequence[str] | None


class ListOptions(PieceOptions, total=False):
    category: str | Sequence[str] | None
    slot: Slot | Sequence[Slot] | None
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


class OutfitRequest(PieceFilters):
    items: Names = Field([], max_length=MAX_GIVEN_ITEMS)
    text: Text | None = None
    photo: Photo | None = None
    user: str | None = None
    budget: Price | None = None
    k: int = Field(3, ge=1, le=MAX_OUTFITS)

    def filters(self) -> Filters:
        """Sizes that name no slot are for clothes. Those with a number are for shoes as well."""
        sizes = self.sizes
        if sizes and isinstance(sizes, list):
            numbered = [size for size in sizes if any(map(str.isdigit, size))]
            sizes = {"outer": sizes, "top": sizes, "bottom": sizes, "one-piece": sizes, "shoes": numbered}
        return Filters.of(**self.model_dump(include=set(PieceFilters.model_fields)) | {"sizes": sizes})


class SwapRequest(OutfitRequest):
    item: str


class CapsuleRequest(PieceFilters):
    pieces: int = Field(8, ge=1, le=MAX_CAPSULE)
    user: str | None = None
    owned: Names = Field([], max_length=MAX_SEEN)
    text: Text | None = None

    def as_outfits(self) -> OutfitRequest:
        return OutfitRequest.of(**self.model_dump(exclude={"pieces", "owned"}))


class StylesRequest(PieceFilters):
    k: int = Field(8, ge=1, le=MAX_STYLES)

    def as_outfits(self) -> OutfitRequest:
        return OutfitRequest.of(**self.model_dump() | {"k": 1})


class ScoreRequest(Checked):
    outfits: list[Annotated[list[str], Field(min_length=1, max_length=MAX_GIVEN_ITEMS)]] = Field(
        max_length=MAX_SCORED_OUTFITS
    )


class Verdict(Checked):
    items: Names = Field(max_length=LARGEST_OUTFIT)
    good: StrictBool


class Corrections(Checked):
    slots: dict[str, Slot] = {}
    audiences: dict[str, Audience] = {}
