"""modiste: a self-hosted stylist for clothes shops."""

from typing import TYPE_CHECKING

from modiste.errors import ModisteError

if TYPE_CHECKING:
    from modiste.shop import Shop

__all__ = ["ModisteError", "Shop"]


def __getattr__(name: str) -> object:
    """`Shop` is loaded on first use, so that `modiste --help` does not wait for the numerical libraries."""
    if name != "Shop":
        raise AttributeError(f"module 'modiste' has no attribute {name!r}")
    from modiste.shop import Shop

    return Shop
