"""What requests hold: the library's own questions, with the service's limits, and photos in base64."""

import base64
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, field_validator, model_validator
from pydantic_core import to_json

from modiste import requests
from modiste.checked import Checked
from modiste.server import limits


def _photo(text: object) -> bytes:
    """Always bytes: the library would take text for a path on the server."""
    try:
        photo = base64.b64decode("".join(text.rpartition(",")[2].split()), validate=True)  # type: ignore[attr-defined]
    except (ValueError, AttributeError):
        raise ValueError("give the photo's bytes in base64, or as a data: URL") from None
    if len(photo) > limits.MAX_PHOTO_BYTES:
        raise ValueError(f"is over the limit of {limits.MAX_PHOTO_BYTES:,} bytes. Send a smaller copy")
    return photo


def _batch(value: object) -> object:
    if isinstance(value, list) and len(value) > limits.MAX_BATCH:
        raise ValueError(f"is over the limit of {limits.MAX_BATCH:,} entries. Send several batches")
    return [value] if isinstance(value, dict) else value


def examples(*examples: dict[str, Any]) -> ConfigDict:
    """A body's configuration. It is built at once, as FastAPI expects."""
    return ConfigDict(json_schema_extra={"examples": list(examples)}, defer_build=False)


Id = Annotated[str, Field(min_length=1, max_length=limits.MAX_ID_LENGTH)]
Photo = Annotated[
    bytes,
    BeforeValidator(_photo),
    WithJsonSchema({"type": "string", "contentEncoding": "base64", "description": "In base64, or a data: URL."}),
]


class Body(Checked):
    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, given: object) -> object:
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given

    @model_validator(mode="before")
    @classmethod
    def _is_text(cls, given: object) -> object:
        try:
            to_json(given)
        except ValueError:
            raise ValueError("holds half of a surrogate pair, or is nested too deeply. Send whole characters") from None
        return given

    @field_validator("among", "exclude", "category", "sizes", "slot", "user", check_fields=False)
    @classmethod
    def _within_limits(cls, value: Any, about: Any) -> Any:
        most = {"among": limits.MAX_NAMES, "exclude": limits.MAX_NAMES, "user": limits.MAX_ID_LENGTH}.get(
            about.field_name, limits.MAX_CHOICES
        )
        if (sum(map(len, value.values())) if isinstance(value, dict) else len(value)) > most:
            raise ValueError(f"is over the limit of {most:,} in length")
        return value

    def options(self, *without: str) -> dict[str, Any]:
        """As keyword arguments for `Shop`."""
        return {name: getattr(self, name) for name in self.model_fields_set.difference(without)}


class Paged(Body):
    k: int = Field(10, ge=1, le=limits.MAX_K, description="The length of a page.")
    cursor: str | None = Field(None, description="The `next` of the page before, with the same question.")
    reasons: bool = Field(False, description="Whether to work out each pick's reason.")


class Recommend(Paged, requests.RecommendRequest):
    model_config = examples({"user": "shopper-0001", "k": 10, "sizes": {"top": ["M"]}}, {"seen": ["shirt--white"]})


class RecommendAll(Body, requests.ListRequest):
    model_config = examples({"k": 20})
    k: int = Field(10, ge=1, le=limits.MAX_K)


class Similar(Paged, requests.SimilarRequest):
    model_config = examples({"text": "linen shirt", "max_price": 80}, {"item": "shirt--white"})
    photo: Photo | None = None


class Match(Paged, requests.MatchRequest):
    model_config = examples({"items": ["shirt--white"], "slot": ["shoes"]})


class Outfits(Body, requests.OutfitRequest):
    model_config = examples({"text": "autumn wedding", "user": "shopper-0001", "budget": 300})
    photo: Photo | None = None


class Swap(Body, requests.SwapRequest):
    model_config = examples({"items": ["shirt--white", "chinos--navy"], "item": "chinos--navy"})
    items: requests.Names = Field(min_length=1, max_length=requests.MAX_GIVEN_ITEMS)
    photo: None = None


class Capsule(Body, requests.CapsuleRequest):
    model_config = examples({"pieces": 8, "user": "shopper-0001"})


class Styles(Body, requests.StylesRequest):
    model_config = examples({"k": 6})


class Browse(Body, requests.Filters):
    model_config = examples({"slot": ["shoes"], "max_price": 120})
    k: int = Field(48, ge=1, le=limits.MAX_K)
    cursor: Id | None = None


Turns = Annotated[list[tuple[Literal["shopper", "stylist"], requests.Text]], Field(max_length=200)]


class Score(Body, requests.ScoreRequest):
    model_config = examples({"outfits": [["shirt--white", "chinos--navy"]], "request": "first day at work"})
    request: requests.Text | Turns | None = None


class Verdict(Body, requests.Verdict):
    model_config = examples({"items": ["shirt--white", "chinos--navy"], "good": True})


class Corrections(Body, requests.Corrections):
    model_config = examples({"slots": {"cardigan--grey": "outer"}})


class Opening(Body):
    model_config = examples({"user": "shopper-0001"})
    user: Id | None = None


class Message(Body):
    model_config = examples({"text": "Something for a rainy date"})
    text: requests.Text = Field("", description="With nothing at all, the stylist speaks first.")
    photo: Photo | None = None
    drop: requests.Names = Field([], description="The keys of chips to take off the brief.")
    user: Id | None = Field(None, description="If given, the conversation must be theirs.")


class Identity(Body):
    model_config = examples({"visitor": "v-81", "user": "shopper@example.com"})
    visitor: Id
    user: Id


class Event(Body):
    model_config = examples({"user_id": "v-81", "item_id": "shirt--white", "kind": "view", "event_id": "e-1"})
    user_id: Id | None = Field(None, description="Only a line of an order may lack it.")
    item_id: Id | None = Field(None, description="An id, a handle or a SKU.")
    sku: Id | None = None
    kind: Literal["view", "like", "cart", "purchase", "return", "dislike"] = "purchase"
    event_id: Id | None = Field(None, description="An event with an id counts once, however often it is sent.")
    answer_id: Id | None = Field(None, description="The answer that led to it.")
    order_id: Id | None = None
    timestamp: datetime | None = Field(None, description="Now by default. UTC if it has no zone.")
    position: int | None = Field(None, ge=0, lt=2**53, description="Orders events that have no time.")
    quantity: int | None = Field(None, ge=1, lt=2**31)
    cancelled: bool | None = Field(None, description="Withdraws the event that has this `event_id`.")


class ItemUpdate(Checked):
    """Any column of an items or a stock file. One that is left out stays as it was, and null clears it."""

    model_config = ConfigDict(extra="allow") | examples(
        {"sku": "SH-W-M", "stock": 0, "updated_at": "2026-03-01T09:30:00Z"},
        {"item_id": "shirt--blue", "title": "Blue linen shirt", "category": "Shirts", "price": 59},
    )
    item_id: Id | None = None
    sku: Id | None = None
    size: Id | None = None
    stock: int | None = None
    price: requests.Price | None = None
    updated_at: datetime | None = Field(None, description="An older update never overwrites a newer one.")
    title: str | None = None
    hidden: bool | None = None


Events = Annotated[list[Event], BeforeValidator(_batch, json_schema_input_type=Event | list[Event])]
ItemUpdates = Annotated[list[ItemUpdate], BeforeValidator(_batch, json_schema_input_type=ItemUpdate | list[ItemUpdate])]
