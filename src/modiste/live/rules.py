"""What the merchandiser has said, by item number."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from modiste.store.rules import RuleKind


@dataclass(frozen=True)
class Rules:
    pins: dict[int, int] = field(default_factory=dict)  # to a place in "for you" lists, counted from 1
    boosts: dict[int, float] = field(default_factory=dict)  # to a factor on the item's odds
    blocks: list[int] = field(default_factory=list)
    blocked_pairs: dict[int, list[int]] = field(default_factory=dict)  # both ways round

    @classmethod
    def of(cls, rows: Iterable[tuple[RuleKind, int, int, float]]) -> "Rules":
        rules = cls()
        for kind, item, other, amount in rows:
            match kind:
                case "pin":
                    rules.pins[item] = int(amount)
                case "boost":
                    rules.boosts[item] = amount
                case "block":
                    rules.blocks.append(item)
                case "block-pair":
                    rules.blocked_pairs.setdefault(item, []).append(other)
                    rules.blocked_pairs.setdefault(other, []).append(item)
        return rules
