"""The style space: a network that puts items which are worn together near each other."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from modiste.content import Floats, Numbers
from modiste.encoders.vectors import principal_directions, unit_rows
from modiste.network import Network, Trainer
from modiste.outfits.groups import Groups, sizes

STYLE_DIMENSIONS = 96

_HIDDEN = 256
_BATCH = 128  # groups
_EPOCHS = 22
_STEPS = (60, 800)  # the fewest and the most
_SHARPNESS = 5.0
_OTHER_GARMENT = 1.0  # how much less a rival counts when it is another kind of garment, in log odds


def train_tower(
    rows: Floats,
    slots: NDArray[np.int8],
    garments: Numbers,
    groups: Groups,
    weights: Floats,
    rejected: Groups,
    rng: np.random.Generator,
) -> Network:
    """Learns to pick each item of a group, given the rest, from among the batch's other items of its slot.

    Those rivals turn up as often as they are worn, so popularity is of no help.
    """
    count = groups.shape[0]
    batch = min(_BATCH, count)
    steps = int(np.clip(_EPOCHS * count // batch, *_STEPS))
    network = Network.random(rows.shape[1], _HIDDEN, STYLE_DIMENSIONS, rng)
    trainer = Trainer(network, rng, steps=steps, rate=0.01, decay=1.0, dropout=0.2)
    refusals = min(rejected.shape[0], 1 + batch // 4)
    order = np.concatenate([rng.permutation(count) for _ in range(steps * batch // count + 1)])
    for chosen in order[: steps * batch].reshape(steps, batch):
        both = vstack([groups[chosen], rejected[rng.choice(rejected.shape[0], refusals, replace=False)]], "csr")
        items = both.indices
        trainer.step(rows[items], partial(_slope, both, weights[chosen], slots[items], garments[items]))
    return network


def merged(towers: list[Network], rows: Floats) -> Network:
    """Several towers as one, in the directions on which they agree most."""
    outputs = [tower(rows) for tower in towers]
    lengths = np.array([np.linalg.norm(output, axis=1).mean() for output in outputs])
    scales = np.repeat(1 / lengths, STYLE_DIMENSIONS)
    directions = principal_directions(unit_rows(np.hstack(outputs) * scales), STYLE_DIMENSIONS)
    return Network.joined(towers, scales[:, None] * directions)


def _slope(groups: Groups, weights: Floats, slots: NDArray[np.int8], garments: Numbers, outputs: Floats) -> Floats:
    """The groups that have a weight come first and were accepted. The rest were rejected."""
    owner, items = np.repeat(np.arange(groups.shape[0]), sizes(groups)), groups.indices
    accepted = owner < len(weights)

    def of_the_rest(vectors: Floats) -> Floats:
        return np.add.reduceat(vectors, groups.indptr[:-1])[owner] - vectors

    lengths = np.linalg.norm(outputs, axis=1, keepdims=True) + 1e-9
    styles = outputs / lengths
    scale = (_SHARPNESS / np.sqrt(sizes(groups) - 1)).astype(np.float32)[owner, None]
    wanted = of_the_rest(styles) * scale
    by_wanted, by_style = np.zeros_like(styles), np.zeros_like(styles)
    for slot in np.unique(slots[accepted]):
        rivals = np.flatnonzero(accepted & (slots == slot))
        odds = wanted[rivals] @ styles[rivals].T
        odds -= np.float32(_OTHER_GARMENT) * (garments[rivals, None] != garments[rivals])
        also_right = (owner[rivals, None] == owner[rivals]) | (items[rivals, None] == items[rivals])
        np.fill_diagonal(also_right, False)
        errors = np.exp(odds) * ~also_right
        errors /= errors.sum(axis=1, keepdims=True)
        errors[np.diag_indices(len(rivals))] -= 1
        errors *= weights[owner[rivals], None]
        by_wanted[rivals], by_style[rivals] = errors @ styles[rivals], errors.T @ wanted[rivals]
    # A rejected item is pushed away from the rest of its group until it fits worse than accepted items do.
    fit = (wanted * styles).sum(axis=1, keepdims=True)
    excess = 1 / (1 + np.exp(fit[accepted].mean() - 2 - fit[~accepted]))
    by_wanted[~accepted], by_style[~accepted] = excess * styles[~accepted], excess * wanted[~accepted]
    by_style += of_the_rest(by_wanted * scale)
    return (by_style - styles * (by_style * styles).sum(axis=1, keepdims=True)) / lengths
