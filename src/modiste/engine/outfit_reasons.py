"""Why pieces go together. Each reason is evidence that the score was made from."""

from collections.abc import Iterator, Sequence

import numpy as np

from modiste.content import Numbers
from modiste.engine.view import View
from modiste.outfits import Evidence
from modiste.styling.search import SLOT_WEIGHTS

_PAIRS_TOLD = 2
_FEWEST_BUYERS = 3  # a smaller count would tell any visitor what one shopper's basket held
_INTEREST = {"words": 0.25, "season": 0.5}  # a shared word or season is true, but tells a shopper little
_TIMES = {1: "once", 2: "twice"}
_WHO_DID = {"outfits": ("the shop has", "styled"), "baskets": ("shoppers have", "bought")}

# As a note on one piece, and as a sentence about an outfit.
_WORDINGS = {
    "together": ("{did} with {other} {times}", "{who} {did} {one} with {other} {times}"),
    "match": ("a good match for {other}", "{one} and {other} make a good pair"),
    "company": ("{did} with pieces like {other}", "{who} {did} pieces like {one} and {other} together"),
    "style": ("in the same style as {other}", "{one} and {other} share a style"),
    "look": ("close in look to {other}", "{one} and {other} echo each other"),
    "attribute": ("the same {attribute} as {other}", "{one} and {other} have the same {attribute}"),
    "words": ('described as "{word}", like {other}', '{one} and {other} are both described as "{word}"'),
    "one colour": ("in the colour of {other}", "one colour ties {one} to {other}"),
    "colours": ("a colour that suits {other}", "{one} and {other} are in colours that suit each other"),
    "season": ("for the same season as {other}", "{one} and {other} are made for the same season"),
}


def pair_reason(view: View, item: int, others: Numbers) -> str | None:
    best = max(view.model.matcher.evidence(item, others), key=lambda found: _interest(view, found), default=None)
    return None if best is None else _told(view, item, best)[0]


def outfit_reason(view: View, items: Sequence[int]) -> Iterator[str]:
    """The strongest evidence for the main pieces, each kind and each pair once."""
    found = []
    for item in sorted(items, key=lambda item: -_prominence(view, item))[:_PAIRS_TOLD]:
        others = np.array([other for other in items if other != item], np.int32)
        found += [(item, evidence) for evidence in view.model.matcher.evidence(item, others)]
    kinds, pairs = set[str](), set[frozenset[int]]()
    for item, evidence in sorted(found, key=lambda pair: -_interest(view, pair[1])):
        pair = frozenset((item, evidence.other))
        if evidence.kind not in kinds and pair not in pairs and len(pairs) < _PAIRS_TOLD:
            kinds.add(evidence.kind)
            pairs.add(pair)
            yield _told(view, item, evidence)[1]


def _prominence(view: View, item: int) -> float:
    return min(float(SLOT_WEIGHTS[view.model.traits.slot[item]]), 1)


def _interest(view: View, evidence: Evidence) -> float:
    return evidence.strength * _INTEREST.get(evidence.kind, 1) * _prominence(view, evidence.other)


def _called(view: View, item: int) -> str:
    """Titles can be long, or mere codes, and an outfit has one of each garment. A print has no one colour."""
    garment, colour = view.model.traits.garment[item], view.model.traits.colour[item]
    if not garment:
        return f"the {view.name(item)}"
    plain = colour and not view.model.cloths.printed(np.array([item]))[0]
    return f"the {colour} {garment}" if plain else f"the {garment}"


def _told(view: View, item: int, evidence: Evidence) -> list[str]:
    """Both wordings."""
    who, did = _WHO_DID.get(view.model.compatibility.source, ("people have", "styled or bought"))
    attribute, _, word = ("" if evidence.term is None else view.model.encoder.terms[evidence.term]).rpartition("=")
    kind: str = evidence.kind
    if kind == "together" and did != "styled" and evidence.count < _FEWEST_BUYERS:
        kind = "match"
    elif attribute:
        kind = "attribute"
    elif len(set(evidence.colours)) == 1:
        kind = "one colour"
    facts = {
        "one": _called(view, item),
        "other": _called(view, evidence.other),
        "who": who,
        "did": did,
        "times": _TIMES.get(evidence.count, f"{evidence.count} times"),
        "attribute": attribute.replace("_", " "),
        "word": word,
    }
    return [wording.format_map(facts) for wording in _WORDINGS[kind]]
