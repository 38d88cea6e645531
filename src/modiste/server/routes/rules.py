"""The merchandiser's pins, boosts and blocks."""

from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from modiste.server import bodies
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.store.rules import Rule

route = Routes("Back office", "admin", "office")


class NewRule(bodies.Body, Rule):
    model_config = bodies.examples({"kind": "pin", "item_id": "shirt--white", "amount": 1})
    amount: float | None = Field(None, gt=0, le=1e6, description="A pin's place or a boost's factor.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.kind == "block-pair") != (self.other_id is not None):
            raise ValueError("give an other_id for a block-pair, and for no other rule")
        return self


@dataclass
class Rules:
    rules: list[Rule]


@route("GET /rules")
def rules(shop: Shop) -> Rules:
    """The merchandiser's pins, boosts and blocks."""
    return Rules(shop.rules.all())


@route("POST /rules")
def add_rule(shop: Shop, body: NewRule) -> Rules:
    """Pin, boost or block an item, or never show two as going together."""
    match body.kind:
        case "pin":
            shop.rules.pin(body.item_id, place=int(body.amount or 1))
        case "boost":
            shop.rules.boost(body.item_id, factor=body.amount or 2)
        case "block":
            shop.rules.block(body.item_id)
        case "block-pair":
            shop.rules.block_pair(body.item_id, body.other_id or "")
    return Rules(shop.rules.all())


@route("DELETE /rules/{item:path}")
def clear_rules(shop: Shop, item: str) -> Rules:
    """Remove every rule about an item."""
    shop.rules.clear(item)
    return Rules(shop.rules.all())
