"""Slots and audiences that the words leave open, taken from the most similar items."""

from dataclasses import fields, replace

import numpy as np
from numpy.typing import NDArray

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Content, Floats, Mask, Numbers
from modiste.language.traits import UNKNOWN, Traits

_NEIGHBOURS = 7
_MAX_EXAMPLES = 20_000
_MIN_EXAMPLES = 500
_MAX_PAIRS = 500_000_000  # with many open items, each meets fewer examples
_BLOCK_PAIRS = 4_000_000
_MIN_LIKENESS = 0.15  # below this, the nearest item is not alike
_AUDIENCE_MAJORITY = 0.7
_FROM_THE_NEAREST = ("slot", "garment", "family", "formality", "seasons", "use")


def fill_from_neighbours(traits: Traits, content: Content) -> Traits:
    """Leaves nothing unknown: an item like no other has no slot and is for anyone. A guessed slot stays doubtful.

    Only unknown rows cost anything, so to place new items, pass them appended to the known ones.
    """
    if not ((traits.slot == UNKNOWN) | (traits.audience == UNKNOWN)).any():
        return traits
    filled = {field.name: getattr(traits, field.name).copy() for field in fields(traits)}

    items, nearest, _ = _vote(traits.slot, (traits.slot != UNKNOWN) & ~traits.doubtful, content)
    filled["slot"][traits.slot == UNKNOWN] = SLOTS.index("none")
    for name in _FROM_THE_NEAREST:
        filled[name][items] = filled[name][nearest]

    filled["audience"][traits.audience == UNKNOWN] = AUDIENCES.index("anyone")
    # With one audience on record (dresses are for women), the neighbours could only ever say that one.
    if sum((traits.audience == number).any() for number in range(len(AUDIENCES))) > 1:
        items, nearest, share = _vote(traits.audience, traits.audience != UNKNOWN, content)
        clear = (share >= _AUDIENCE_MAJORITY) & (filled["slot"][items] != SLOTS.index("none"))
        for name in ("audience", "baby"):
            filled[name][items[clear]] = filled[name][nearest[clear]]
    return replace(traits, **filled)


def _vote(labels: NDArray[np.int8], trusted: Mask, content: Content) -> tuple[Numbers, Numbers, Floats]:
    """The unknown items that have neighbours, the nearest with the winning label, and that label's share."""
    items = np.flatnonzero(labels == UNKNOWN).astype(np.int32)
    examples = np.flatnonzero(trusted).astype(np.int32)
    nearest, share = np.zeros(len(items), np.int32), np.zeros(len(items), np.float32)
    if len(items) and len(examples):
        room = int(np.clip(_MAX_PAIRS // len(items), _MIN_EXAMPLES, _MAX_EXAMPLES))
        if len(examples) > room:
            examples = np.random.default_rng(0).choice(examples, room, replace=False)
        known, step = content.take(examples), _BLOCK_PAIRS // len(examples)
        words = known.words.T.tocsr()
        for start in range(0, len(items), step):
            block = slice(start, start + step)
            asked = content.take(items[block])
            likeness = (asked.words @ words).toarray() + asked.photos @ known.photos.T
            winners, share[block] = _winners(likeness, labels[examples])
            nearest[block] = examples[winners]
    return items[share > 0], nearest[share > 0], share[share > 0]


def _winners(likeness: Floats, labels: NDArray[np.int8]) -> tuple[NDArray[np.intp], Floats]:
    count, rows = min(_NEIGHBOURS, len(labels)), np.arange(len(likeness))
    near = np.argpartition(-likeness, count - 1, axis=1)[:, :count]
    weight = np.take_along_axis(likeness, near, axis=1)
    weight = np.where(weight >= _MIN_LIKENESS, weight, 0) ** 2
    agree = labels[near][:, :, None] == labels[near][:, None, :]
    support = (agree * weight[:, None, :]).sum(axis=2)
    best = np.lexsort((weight, support), axis=1)[:, -1]
    return near[rows, best], support[rows, best] / np.maximum(weight.sum(axis=1), 1e-9)
