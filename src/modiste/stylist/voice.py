"""Words in the shopper's language."""

from collections.abc import Sequence
from dataclasses import dataclass

from modiste.engine.view import View
from modiste.language import Wish
from modiste.language.phrasebook import Language

_SIGNS = {"USD": "${}", "EUR": "€{}", "GBP": "£{}", "KRW": "₩{}"}


@dataclass(frozen=True)
class Voice:
    view: View
    language: Language

    def say(self, name: str, *values: object) -> str:
        return self.view.lexicon.phrasebook.say(name, self.language, *values)

    def word(self, name: str) -> str:
        concept = self.view.lexicon.concepts.get(name)
        return (concept and self.language == "ko" and concept.korean) or name

    def phrase(self, wishes: Sequence[Wish]) -> str:
        """For wishes that are about one garment, or for a single wish: "black loose jeans"."""
        garments = [wish.garment or wish.name for wish in wishes if wish.garment or wish.kind == "garment"]
        names = [wish.name for wish in wishes if wish.kind != "garment"] + garments[:1]
        return " ".join(map(self.word, dict.fromkeys(names)))

    def item(self, item_id: str) -> str:
        """Titles can be long, mere codes or in another language, so a piece goes by what it is."""
        number, traits = self.view.state.catalog.numbers.get(item_id), self.view.model.traits
        if number is None or not traits.garment[number]:
            return item_id if number is None else self.view.name(number)
        return " ".join(self.word(str(name)) for name in (traits.colour[number], traits.garment[number]) if name)

    def money(self, amount: float) -> str:
        figure = f"{amount:,.2f}".removesuffix(".00")
        currency = self.view.state.catalog.currency
        return _SIGNS.get(currency, "{} " + currency).replace("{}", figure) if currency else figure

    def service(self, topic: str) -> str:
        """The shop's own answer about delivery or returns, in the other language if it has only that."""
        answers = [getattr(self.view.settings, f"{topic}_answer{suffix}") for suffix in ("", "_ko")]
        return next(filter(None, answers[:: -1 if self.language == "ko" else 1]), None) or self.say(topic)
