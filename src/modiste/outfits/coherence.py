"""What goes together in any shop: the rules that serve before anything is learnt."""

import numpy as np

from modiste.content import Floats
from modiste.encoders.colour import PALETTE
from modiste.language import ALL_SEASONS, USES, Traits

_FORMALITY_STEPS = np.arange(9) / 2


def colour_harmony() -> Floats:
    """For each two shades: 0 where either is a neutral or their hues are close, down to -1 for a clash."""
    _, green_red, blue_yellow = PALETTE.T
    loudness = np.clip((np.hypot(green_red, blue_yellow) - 12) / 25, 0, 1)
    hue = np.arctan2(blue_yellow, green_red)
    apart = np.abs(np.angle(np.exp(1j * (hue[:, None] - hue))))
    return (-np.outer(loudness, loudness) * np.clip((apart - 0.3) / 0.6, 0, 1)).astype(np.float32)


def formality_levels(traits: Traits) -> np.ndarray:
    return np.round(2 * traits.formality).astype(np.int8).clip(0, len(_FORMALITY_STEPS) - 1)


def formality_agreement() -> Floats:
    """For each two levels: half a step apart is free, and gym clothes with evening wear are -1 or worse."""
    gaps = np.abs(_FORMALITY_STEPS[:, None] - _FORMALITY_STEPS)
    return (-((np.maximum(gaps - 0.5, 0) / 2) ** 1.5)).astype(np.float32)


def season_agreement() -> Floats:
    """For each two masks of seasons: -1 if they share none, and above 0 if they share more than chance would have."""
    masks = np.arange(ALL_SEASONS + 1)
    counts = np.array([mask.bit_count() for mask in range(ALL_SEASONS + 1)])
    by_chance = np.maximum(np.outer(counts, counts) / counts[ALL_SEASONS], 0.25)
    return np.minimum(counts[masks[:, None] & masks] / by_chance - 1, 0.5).astype(np.float32)


def use_agreement() -> Floats:
    """For each two uses: swimwear goes with swimwear, and sleepwear with sleepwear."""
    special = np.array([use not in ("everyday", "carried") for use in USES])
    either = special[:, None] | special
    return (np.where(np.eye(len(USES)), 1, -0.5) * either).astype(np.float32)
