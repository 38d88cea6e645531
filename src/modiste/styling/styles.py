"""Groups of items that share a style, and the words that tell the groups apart."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from modiste.content import Floats, Numbers
from modiste.encoders.vectors import principal_directions, unit_rows

_STARTS, _ROUNDS = 4, 25
_TOWARDS_THE_CENTRE = 0.3  # on the map, so that a style is one region
_WORDS_IN_A_NAME = 3
_LEAST_SHARE, _LEAST_LIFT = 0.06, 1.3  # of a style's items that have a word, and beside the other items


@dataclass(frozen=True)
class Clusters:
    centres: Floats  # of unit length; the largest group first

    @classmethod
    def fit(cls, vectors: Floats, count: int) -> "Clusters":
        """Spherical k-means, the best of a few seeded starts. Fewer than `count` where too few items differ."""
        rng, distinct = np.random.default_rng(0), np.unique(vectors, axis=0)
        runs = [_settled(vectors, rng.permutation(distinct)[:count]) for _ in range(_STARTS)]
        centres = max(runs, key=lambda centres: (vectors @ centres.T).max(axis=1).sum())
        sizes = np.bincount(cls(centres).of(vectors), minlength=len(centres))
        return cls(centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]])

    def of(self, vectors: Floats) -> Numbers:
        return (vectors @ self.centres.T).argmax(axis=1).astype(np.int32)

    def points(self, vectors: Floats) -> Floats:
        """Places on a plane."""
        drawn = vectors + _TOWARDS_THE_CENTRE * (self.centres[self.of(vectors)] - vectors)
        points = drawn @ principal_directions(self.centres - self.centres.mean(axis=0), 2)
        return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))


def _settled(vectors: Floats, centres: Floats) -> Floats:
    for _ in range(_ROUNDS):
        members = Clusters(centres).of(vectors) == np.arange(len(centres))[:, None]
        centres = unit_rows(members.astype(np.float32) @ vectors + 1e-3 * centres)
    return centres


def telling_words(says: csr_array, groups: Numbers, count: int) -> list[list[int]]:
    """For each group, the columns that are common in it and rarer outside. None repeats what an earlier one says."""
    has, found = (says > 0).astype(np.float32), []
    overall = has.mean(axis=0)
    for group in range(count):
        theirs = has[np.flatnonzero(groups == group)]
        share = theirs.sum(axis=0) / max(theirs.shape[0], 1)
        lift = share / np.maximum(overall, 1e-9)
        telling = np.flatnonzero((share >= _LEAST_SHARE) & (lift >= _LEAST_LIFT))
        telling = telling[np.argsort(-share[telling] * np.log(lift[telling]), kind="stable")][:30]
        both, chosen = (theirs[:, telling].T @ theirs[:, telling]).toarray(), list[int]()
        for place in range(len(telling)):
            if all(both[place, other] < 0.9 * min(both[place, place], both[other, other]) for other in chosen):
                chosen.append(place)
        found.append(telling[chosen[:_WORDS_IN_A_NAME]].tolist())
    return found
