"""Compiling a function once, and keeping the result for later processes."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import njit


def kernel(**options: bool | str) -> Callable[[Any], Any]:
    """`numba.njit`, cached in NUMBA_CACHE_DIR, else beside the code, else in the user's own cache folder."""

    def compiled(function: Any) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # none of those can be written to
            _warn()
            return njit(**options)(function)

    return compiled


@cache
def _warn() -> None:
    logging.getLogger(__name__).warning(
        "Compiled code cannot be kept, so each start compiles it again. Set NUMBA_CACHE_DIR to a writable folder."
    )
