"""Fill-in-the-blank questions, for learning and for evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from modiste.content import Mask, Numbers
from modiste.outfits.groups import LARGEST_GROUP, Groups, popularity, sizes, usable


@dataclass(frozen=True)
class Questions:
    """Which of the choices completes the given items? The first is right, so break ties at random."""

    given: Groups
    choices: Numbers  # a row to a question
    new: Mask  # none of the choices is in a training group

    def __len__(self) -> int:
        return len(self.choices)

    def __iter__(self) -> Iterator[tuple[Numbers, Numbers]]:
        return zip(np.split(self.given.indices, self.given.indptr[1:-1]), self.choices, strict=False)

    def take(self, rows: np.ndarray) -> "Questions":
        return Questions(self.given[rows], self.choices[rows], self.new[rows])


def make_questions(
    held_out: Groups,
    trained: Groups,
    types: Sequence[np.ndarray],
    rng: np.random.Generator,
    *,
    wrong: int = 3,
    spread: float = 2,
) -> Questions:
    """A question for each item of each held-out group, with wrong choices of its type and popularity.

    `types` has one or more arrays with a label for each item, the narrowest first: garments, then slots. A wider type
    serves where the narrower has too few items, and where none has enough the question is left out. Choices differ in
    popularity by less than a factor of `spread`.
    """
    held_out = usable(held_out)
    answers, counts = held_out.indices, popularity(trained)
    whole = held_out[np.repeat(np.arange(held_out.shape[0]), sizes(held_out))]
    bands = np.digitize(counts, float(spread) ** np.arange(32))
    # An item that nobody ever styled or bought would be too easy to rule out.
    bands[counts + popularity(held_out) == 0] = -1
    others = np.full((len(answers), wrong), -1, np.int32)
    for labels in types:
        open_ = np.flatnonzero(others[:, 0] < 0)
        if len(open_):
            keys = np.unique(labels, return_inverse=True)[1] * 64 + bands
            others[open_] = _peers(answers[open_], whole[open_], keys, wrong, rng)
    whole.data[whole.indices == np.repeat(answers, sizes(whole))] = 0
    whole.eliminate_zeros()
    questions = Questions(whole, np.column_stack([answers, others]).astype(np.int32), counts[answers] == 0)
    return questions.take(np.flatnonzero(others[:, 0] >= 0))


def _peers(answers: Numbers, groups: Groups, keys: np.ndarray, count: int, rng: np.random.Generator) -> Numbers:
    """For each answer, `count` items with its key that are not in its group, or a row of -1."""
    order = np.lexsort((rng.random(len(keys)), keys))
    first, last = (np.searchsorted(keys[order], keys[answers], side)[:, None] for side in ("left", "right"))
    steps = np.arange(count + LARGEST_GROUP)
    drawn = order[first + (rng.integers(last - first) + steps) % (last - first)]
    taken = groups[np.repeat(np.arange(len(answers)), len(steps)), drawn.ravel()].reshape(drawn.shape)
    allowed = (steps < last - first) & (taken == 0)
    peers = np.take_along_axis(drawn, np.argsort(~allowed, axis=1, kind="stable")[:, :count], axis=1)
    return np.where(allowed.sum(axis=1, keepdims=True) >= count, peers, -1)
