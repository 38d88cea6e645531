"""All that the stylist knows of one conversation. It names items by id, so it outlives any model."""

from pydantic import BaseModel, ConfigDict

from modiste.language import Brief


class Glimpse(BaseModel):
    """What is kept of a shopper's photo: the items that look like it, and not the photo."""

    appeal: dict[str, float]
    product: str | None


class Memory(BaseModel):
    model_config = ConfigDict(defer_build=True)

    messages: int = 0
    brief: Brief = Brief()
    photo: Glimpse | None = None
    kept: list[str] = []  # in every outfit, until the shopper says otherwise
    refused: list[str] = []  # never shown again
    passed: list[str] = []  # seen when the shopper asked for others, so shown again only if need be

    shown: list[list[str]] = []
    chosen: bool = False  # what is shown is one outfit that the shopper picked, or its variations
    held: list[str] = []  # the pieces of that outfit that stay
    leaving: list[str] = []  # and those whose places are to be filled
    undercut: list[str] = []  # by something cheaper

    question: str | None = None  # the last one asked
    proposal: float | str | None = None  # the budget or the chip that it was about
    asked: list[str] = []
