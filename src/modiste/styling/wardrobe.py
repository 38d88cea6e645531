"""The rules of dress, as numbers.

A setting is one wearer, in one season, doing one kind of thing. Each item has a bit for every setting that it suits, so
pieces can be worn together exactly when the AND of their bits is not zero.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Mask, Numbers
from modiste.language import ALL_SEASONS, SEASONS, USES, Traits

Bits = NDArray[np.uint64]

WEARERS = ("women", "men", "children", "babies")
ACTIVITIES = ("everyday", "sport", "sleep", "swim")
OUTER, TOP, BOTTOM, ONE_PIECE, SHOES, BAG, ACCESSORY, NO_SLOT = range(len(SLOTS))
MAIN_SLOTS = (TOP, BOTTOM, ONE_PIECE, SHOES)
ANY_SETTING = np.uint64(2**64 - 1)

_SPORTY = 1.0  # a T-shirt or sneakers up to this formality can go to the gym
_BEACHY = 2.0
# These depend on the very garment that they are worn with, so they join an outfit only when they are asked for.
_ON_REQUEST = ("hosiery", "tie", "braces", "pocket square", "cufflinks", "gloves", "hair accessory", "accessory", "")
_ALSO_TAKEN = {TOP: (ONE_PIECE,), BOTTOM: (ONE_PIECE,), ONE_PIECE: (TOP, BOTTOM)}


def _spread(wearers: int, seasons: int, activities: int) -> int:
    flags = np.array([wearers, seasons, activities])[:, None] >> np.arange(4) & 1
    return sum(1 << int(bit) for bit in np.flatnonzero(np.einsum("w,s,a->wsa", *flags)))


_BY_WEARERS = np.array([_spread(mask, 15, 15) for mask in range(16)], np.uint64)
_BY_SEASONS = np.array([_spread(15, mask, 15) for mask in range(16)], np.uint64)
_BY_ACTIVITIES = np.array([_spread(15, 15, mask) for mask in range(16)], np.uint64)


def _flags(names: Iterable[str], known: tuple[str, ...]) -> int:
    return sum(1 << known.index(name) for name in set(names))


def for_wearers(*names: str) -> np.uint64:
    return _BY_WEARERS[_flags(names, WEARERS)]


def for_seasons(seasons: int = ALL_SEASONS) -> np.uint64:
    return _BY_SEASONS[seasons]


def for_activities(*names: str) -> np.uint64:
    return _BY_ACTIVITIES[_flags(names, ACTIVITIES)]


def in_any_season(settings: np.uint64) -> np.uint64:
    suited = bits_of(settings).reshape(4, 4, 4).any(axis=1, keepdims=True).repeat(4, axis=1)
    return np.packbits(suited.ravel(), bitorder="little").view("<u8")[0]


ADULTS = for_wearers("women", "men")
SUMMER, WINTER = (for_seasons(_flags([season], SEASONS)) for season in ("summer", "winter"))
COLD = for_seasons(_flags(["autumn", "winter"], SEASONS))


def bits_of(settings: Bits | np.uint64) -> Mask:
    """With a last axis of 64."""
    octets = np.ascontiguousarray(settings, "<u8").reshape(*np.shape(settings), 1).view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little").view(bool)


@dataclass(frozen=True)
class Wardrobe:
    """One row to an item."""

    slot: NDArray[np.int8]
    place: Numbers  # an outfit has one item to a place: the slot, or for an accessory its type
    settings: Bits
    on_request: Mask
    traits: Traits

    @classmethod
    def of(cls, traits: Traits) -> Self:
        slot, accessories = traits.slot, np.flatnonzero(traits.slot == ACCESSORY)
        place, families = slot.astype(np.int32), pl.Series(traits.family[accessories], dtype=pl.String)
        place[accessories] = len(SLOTS) + families.rank("dense").to_numpy()
        wearers = [("women", "men") if audience == "anyone" else (audience,) for audience in AUDIENCES]
        worn_by = np.array([for_wearers(*names) for names in wearers])[traits.audience]
        worn_by[traits.baby & (traits.audience == AUDIENCES.index("children"))] = for_wearers("babies")
        settings = worn_by & _BY_SEASONS[traits.seasons] & _activities(traits)
        settings[slot == NO_SLOT] = 0
        on_request = (traits.use == USES.index("carried")) | (traits.doubtful & (slot != OUTER))
        on_request[accessories] |= families.is_in(_ON_REQUEST).to_numpy() | (traits.garment[accessories] == "glasses")
        return cls(slot, place, settings, on_request, traits)

    def __len__(self) -> int:
        return len(self.slot)

    @cached_property
    def rails(self) -> list[Numbers]:
        """The items of each slot."""
        return [np.flatnonzero(self.slot == slot).astype(np.int32) for slot in range(len(SLOTS))]

    @cached_property
    def kinds(self) -> tuple[NDArray[np.int16], Bits]:
        """A number for each item, the same for items that suit the same settings, and each number's settings."""
        distinct, kinds = np.unique(self.settings, return_inverse=True)
        return kinds.astype(np.int16), distinct

    @cached_property
    def audience_counts(self) -> dict[str, int]:
        return {name: int(np.count_nonzero(self.traits.audience == number)) for number, name in enumerate(AUDIENCES)}

    def marked(self, items: Numbers) -> Mask:
        marked = np.zeros(len(self), bool)
        marked[items] = True
        return marked

    def in_slots(self, *slots: int) -> Mask:
        return np.any([self.slot == slot for slot in slots], axis=0)

    def shared(self, items: Numbers) -> np.uint64:
        """The settings that all of these suit."""
        return np.bitwise_and.reduce(self.settings[items], initial=ANY_SETTING)

    def suiting(self, settings: np.uint64) -> Mask:
        return (self.settings & settings) != 0

    def crowded_by(self, items: Numbers) -> Mask:
        """The items that are worn in the same place as one of these."""
        places, crowded = set(self.place[items].tolist()), np.zeros(len(self), bool)
        for place in places.union(*(_ALSO_TAKEN.get(place, ()) for place in places)):
            crowded |= self.slot == place if place < len(SLOTS) else self.place == place
        return crowded

    def crowding(self, items: Numbers, others: Numbers) -> Mask:
        """For each of `items` and each of `others`: are they worn in the same place?"""
        mine, theirs = self.place[items][:, None], self.place[others]
        return (mine == theirs) | ((mine == ONE_PIECE) & _separate(theirs)) | (_separate(mine) & (theirs == ONE_PIECE))

    def conflict(self, first: int, second: int) -> str | None:
        """Why two items cannot be in one outfit."""
        if self.crowding(np.array([first]), np.array([second]))[0, 0]:
            return "are worn in the same place"
        one, other = (bits_of(self.settings[item]).reshape(4, 4, 4) for item in (first, second))
        causes = {(1, 2): "are for different audiences", (0, 2): "share no season", (0, 1): "are for different uses"}
        return next((cause for axes, cause in causes.items() if not (one.any(axes) & other.any(axes)).any()), None)


def _separate(places: Numbers) -> Mask:
    return (places == TOP) | (places == BOTTOM)


def _activities(traits: Traits) -> Bits:
    own = np.array([for_activities(use if use in ACTIVITIES else "everyday") for use in USES])[traits.use]
    ordinary, extra = own == for_activities("everyday"), np.isin(traits.slot, (SHOES, BAG, ACCESSORY))
    summery = (traits.slot != SHOES) | (_BY_SEASONS[traits.seasons] & COLD == 0)
    own[ordinary & (traits.formality <= _SPORTY)] |= for_activities("sport")
    own[ordinary & extra & summery & (traits.formality <= _BEACHY)] |= for_activities("swim")
    return own
