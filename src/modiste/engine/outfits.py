"""What should I wear?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiste.answers import Answer, Outfit
from modiste.content import Numbers
from modiste.engine.appeal import WORDS_WEIGHT, WORDS_WEIGHT_IN_SEARCH, own_appeal, tact, wearer_doubt
from modiste.engine.filtering import Allowed, allowed_by
from modiste.engine.impasses import binding, clash_among
from modiste.engine.named import Wanted, garments_named
from modiste.engine.outfit_reasons import outfit_reason, pair_reason
from modiste.engine.totals import budget_prices, total_price
from modiste.engine.view import View
from modiste.engine.wearers import sells_shoes, settings_for
from modiste.engine.wishes import Seen, seen_in, with_brief, with_look_alikes
from modiste.errors import BadValueError
from modiste.language import Brief, Match, Wish, match_brief, parse_request
from modiste.recommend.base import Query
from modiste.requests import OutfitRequest, SwapRequest
from modiste.styling.orders import Order, Want
from modiste.styling.search import search_outfits
from modiste.styling.wardrobe import in_any_season

NO_ITEMS = np.zeros(0, np.int32)
UNCHANGED = "kept as it was"

_OWNED = 3.0  # what it costs to offer a piece that the shopper has already
_TO_THEIR_TASTE = 1.0
_OF_AN_OUTFIT = {"like the photo": "it follows the photo", "to your taste": "it is to your taste"}
_NO_SHOES = Wish("shoes", "garment", slot="shoes")


def outfits(view: View, query: Query, request: OutfitRequest, brief: Brief | None = None) -> Answer[Outfit]:
    """`brief` is what was said before, as in a conversation. The request's text adds to it."""
    commission = Commission.of(view, query, request, given_items(view, request.items), brief)
    return commission.fulfilled()


def swap(view: View, query: Query, request: SwapRequest, brief: Brief | None = None) -> Answer[Outfit]:
    """The same outfit with other pieces in one place."""
    items, (leaving,) = given_items(view, request.items), view.state.stock.numbers([request.item])
    if leaving not in items:
        raise BadValueError("item", f"{request.item!r} is not in the outfit. Name one of its items.")
    wardrobe, twins = view.model.wardrobe, view.state.catalog.twins
    commission = Commission.of(view, query, request, items[items != leaving], brief, like=int(leaving))
    slot = int(wardrobe.slot[leaving])
    wanted = [piece for piece in commission.wanted if piece.slot == slot][-1:]
    wanted = wanted or [Wanted("piece of the same type", slot, [wardrobe.place == wardrobe.place[leaving]])]
    allowed = commission.allowed.narrowed("being the piece to swap", twins != twins[leaving])
    order = replace(commission.order, allowed=allowed.items, only_wants=True, wants=[Want(slot, allowed.items)])
    return replace(commission, order=order, allowed=allowed, wanted=wanted, why_given=UNCHANGED).fulfilled()


def given_items(view: View, names: Sequence[str]) -> Numbers:
    return np.array(list(dict.fromkeys(view.state.stock.numbers(list(names)).tolist())), np.int32)


@dataclass(frozen=True)
class Commission:
    """A request, understood."""

    view: View
    request: OutfitRequest
    order: Order  # without what is `wanted`
    allowed: Allowed
    wanted: list[Wanted]
    words: Match | None
    seen: Seen | None
    personal: np.ndarray  # each item's appeal apart from the words
    has_taste: bool
    note: str | None
    why_given: str = "the piece that you chose"

    @classmethod
    def of(
        cls,
        view: View,
        query: Query,
        request: OutfitRequest,
        given: Numbers,
        brief: Brief | None,
        like: int | None = None,
    ) -> "Commission":
        """`like` is an item that tells who the outfit is for, and is not in it."""
        brief = parse_request(request.text, view.lexicon, earlier=brief) if request.text else brief or Brief()
        request, wardrobe = with_brief(request, brief, budget_as="budget"), view.model.wardrobe
        allowed, trail = allowed_by(view, request.filters()), query.trail
        if request.exclude and not allowed.conditions["exclude"][given].all():
            raise BadValueError("exclude", "names an item that is also to be kept. Leave it out of one of the two.")
        if len(refused := trail.items[trail.weights < 0]):
            allowed = allowed.narrowed("what the shopper refused", ~wardrobe.marked(refused))
        seen = None if request.photo is None else seen_in(view, request.photo)
        examples = [item for item in (like, seen.product if seen else None) if item is not None]
        hints = [wardrobe.shared(given), *(in_any_season(wardrobe.settings[item]) for item in examples)]
        settings = settings_for(view, request.audience, brief, trail, hints)
        words = (
            match_brief(view.model.index, brief, view.lexicon)
            if brief.wishes or brief.words or brief.refusals
            else None
        )
        allowed = allowed.narrowed("the wording", ~words.ruled_out) if words else allowed
        wearable = allowed.items & wardrobe.suiting(settings)
        personal = own_appeal(view, query, wearable)
        personal[trail.owned] -= _OWNED
        wanted, appeal = [], personal - wearer_doubt(view, settings)
        if words:
            appeal += WORDS_WEIGHT_IN_SEARCH * words.fit + tact(view, brief, words.evidence, settings, given)
            wanted = list(garments_named(view, brief, words))
        if seen:
            appeal, personal = appeal + seen.appeal, personal + seen.appeal
            wanted = with_look_alikes(view, wanted, seen, wearable)
        order = Order(
            wardrobe,
            given,
            allowed.items,
            settings,
            appeal,
            budget_prices(view, allowed.prices),
            request.budget,
            with_shoes=_NO_SHOES not in brief.refusals and sells_shoes(view, settings & wardrobe.shared(given)),
            blocked=view.state.rules.blocked_pairs,
            printed=view.model.cloths.printed,
        )
        understood = (words and (words.fit.any() or words.ruled_out.any())) or brief.budget or brief.sizes
        note = None
        if request.text and request.text.strip() and not (understood or brief.audience):
            note = "Nothing in the shop answers to these words, so they made no difference."
        elif request.user is not None and not len(trail.items):
            note = "This shopper has no history, so these are not to any one taste."
        return cls(view, request, order, allowed, wanted, words, seen, personal, len(trail.items) > 0, note)

    def fulfilled(self) -> Answer[Outfit]:
        view, k = self.view, self.request.k
        if clash := clash_among(view, self.order.given) or self._for_someone_else():
            return Answer([], f"No outfit fits: {clash}")
        order, missed = self._with_wanted()
        styles = view.state.catalog.styles
        found = search_outfits(order, view.model.matcher, k, styles=styles, likeness=view.likeness)
        if not found:
            return Answer([], f"No outfit fits: {binding(view, order, self.allowed.conditions)}")
        ranked = sorted(map(self.outfit, found), key=lambda outfit: -outfit.score)
        return Answer(ranked, " ".join(self._notes(missed, len(found))) or None)

    def outfit(self, items: list[int]) -> Outfit:
        view = self.view
        items = sorted(items, key=lambda item: view.model.traits.slot[item])
        score = view.model.outfit_score(items) + float(self.personal[items].mean())
        if self.words:
            score += WORDS_WEIGHT * float(self.words.score([items])[0])
        picks = view.picks(items, [score] * len(items), lambda item: self._why_piece(item, items), self.allowed.prices)
        return Outfit(tuple(picks), total_price(view, self.allowed.prices, items), score, lambda: self._why(items))

    def _with_wanted(self) -> tuple[Order, list[str]]:
        """The order with each wanted piece as exactly as can be met, and the names of those that were not."""

        def asking(wants: list[Want]) -> Order:
            return self.order.asking(wants) if wants else self.order

        order = asking([Want(piece.slot, piece.choices[0]) for piece in self.wanted])
        if order.is_possible:
            return order, []
        wants: list[Want] = []
        missed = []
        for piece in self.wanted:
            choices = (Want(piece.slot, choice) for choice in piece.choices)
            possible = ((nth, want) for nth, want in enumerate(choices) if asking([*wants, want]).is_possible)
            nth, want = next(possible, (piece.met, None))
            wants += [want] if want else []
            if nth >= piece.met:
                missed.append(piece.name)
        return asking(wants), missed

    def _for_someone_else(self) -> str | None:
        if self.order.open_settings:
            return None
        return f"the audience is {self.request.audience}, and the given items are for another."

    def _notes(self, missed: list[str], found: int) -> Iterator[str]:
        if self.note:
            yield self.note
        if missed:
            yield f"The shop has no {' and no '.join(missed)} to fit the rest, so these are the nearest."
        given, conditions = self.order.given, self.allowed.conditions
        for name, state in (("availability", "is not on sale"), ("sizes", "is not in stock in these sizes")):
            if name in conditions and len(lacking := given[~conditions[name][given]]):
                yield f"{self.view.name(int(lacking[0]))} {state}. It is kept because it was given."
                break
        if found < self.request.k:
            yield f"Only {found} of the {self.request.k} asked for could be found that differ."

    def _why_piece(self, item: int, items: list[int]) -> str:
        if item in self.order.given:
            return self.why_given
        others = np.array([other for other in items if other != item], np.int32)
        reasons = [*self._asked_for([item]), pair_reason(self.view, item, others)]
        return "; ".join(filter(None, reasons)) or "completes the outfit"

    def _why(self, items: list[int]) -> str:
        asked = [_OF_AN_OUTFIT.get(reason, reason) for reason in self._asked_for(items)]
        reasons = [*asked, *outfit_reason(self.view, items)]
        reasons = reasons or ["the pieces suit one wearer and one season"]
        return " ".join(f"{reason[0].upper()}{reason[1:]}." for reason in reasons)

    def _asked_for(self, items: list[int]) -> Iterator[str]:
        added = [item for item in items if item not in self.order.given]
        if self.words and (met := self.words.met(items)):
            whole = {wish.garment for wish in met}
            yield f"as you asked: {', '.join(str(wish) for wish in met if wish.name not in whole)}"
        if self.seen and any(self.view.model.traits.slot[item] in self.seen.likeness for item in added):
            yield "like the photo"
        elif self.has_taste and added and self.personal[added].mean() >= _TO_THEIR_TASTE:
            yield "to your taste"
