"""What completed the known outfits that are most like this one."""

from collections.abc import Callable

import numpy as np

from modiste.content import Floats, Numbers
from modiste.outfits.groups import Groups, sizes

_NEAREST = 20
_SHARPNESS = 15


class Precedents:
    """Two items are as alike as the product of their `vectors`, by which the methods take them."""

    def __init__(self, groups: Groups, vectors: Callable[[Numbers], Floats]) -> None:
        known, places = np.unique(groups.indices, return_inverse=True)
        self._known = vectors(known)
        # Members by groups. A short group repeats its last member, which changes no maximum.
        steps = np.arange(sizes(groups).max(initial=1))[:, None]
        self._members = places[groups.indptr[:-1] + np.minimum(steps, sizes(groups) - 1)]

    def closeness(self, items: Floats) -> Floats:
        """Items by groups: how like each item is to the group's likest member."""
        return (self._known @ items.T).take(self._members, axis=0).max(axis=0).T

    def support(self, closeness: Floats, choices: Floats) -> Floats:
        """For each choice: how much the groups nearest to an outfit hold its like, and how near those groups are."""
        nearness = closeness.mean(axis=0)
        nearest = np.argpartition(-nearness, min(_NEAREST, len(nearness) - 1))[:_NEAREST]
        votes = np.exp(_SHARPNESS * (nearness[nearest] - nearness.max()))
        members, places = np.unique(self._members[:, nearest], return_inverse=True)
        held = (self._known[members] @ choices.T)[places.reshape(-1, len(nearest))].max(axis=0)
        return np.column_stack([votes @ held / votes.sum(), held.max(axis=0), np.full(len(choices), nearness.max())])
