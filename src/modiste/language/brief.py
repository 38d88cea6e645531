"""What a shopper has asked for, as plain facts."""

from dataclasses import dataclass
from typing import Literal

from modiste.catalog import Audience


@dataclass(frozen=True)
class Wish:
    """One concept of the lexicon, or one other word, and the garment that it was said of."""

    name: str  # "black"
    kind: str  # a kind of concept, such as "colour", or "word"
    garment: str | None = None  # "jeans" in "black jeans"; none for a garment itself and for a wish of the whole outfit
    slot: str | None = None  # where that garment, or this one, is worn

    def __str__(self) -> str:
        return f"{self.name} {self.garment}" if self.garment else self.name


@dataclass(frozen=True)
class Brief:
    wishes: tuple[Wish, ...] = ()
    refusals: tuple[Wish, ...] = ()  # "no black shoes" refuses black in shoes; "no heels" refuses heels
    words: tuple[Wish, ...] = ()  # those that the lexicon does not know
    budget: float | None = None
    sizes: tuple[tuple[str, str], ...] = ()  # slot and size; a slot may have several
    audience: Audience | None = None
    language: Literal["en", "ko"] = "en"

    def of_kind(self, kind: str) -> tuple[Wish, ...]:
        return tuple(wish for wish in self.wishes if wish.kind == kind)

    @property
    def occasion(self) -> tuple[Wish, ...]:
        return self.of_kind("occasion")

    @property
    def season(self) -> tuple[Wish, ...]:
        return self.of_kind("season")

    @property
    def weather(self) -> tuple[Wish, ...]:
        return self.of_kind("weather")

    @property
    def mood(self) -> tuple[Wish, ...]:
        return self.of_kind("mood")

    @property
    def garments(self) -> tuple[Wish, ...]:
        return self.of_kind("garment")

    @property
    def colours(self) -> tuple[Wish, ...]:
        return self.of_kind("colour")

    @property
    def fabrics(self) -> tuple[Wish, ...]:
        return self.of_kind("fabric")

    @property
    def details(self) -> tuple[Wish, ...]:
        return self.of_kind("detail")
