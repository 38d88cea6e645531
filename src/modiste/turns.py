"""A conversation as the store keeps it, which is how FASCODE writes one."""

from typing import NamedTuple

TAKEN, REFUSED = "USER_SUCCESS", "USER_FAIL"  # of the line's own items, else of the last that were shown
OFFERED = "OFFER"  # one of several outfits to choose from
RESTARTED = "RESTART"  # what follows is another request


class Line(NamedTuple):
    speaker: str  # shopper or stylist
    text: str | None = None
    shown: tuple[str, ...] = ()  # item ids
    tags: tuple[str, ...] = ()
