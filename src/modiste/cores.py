"""How many cores work is spread over."""

from collections.abc import Iterator
from contextlib import contextmanager

import numba
from threadpoolctl import threadpool_limits


def core_count(wanted: int | None = None) -> int:
    available: int = numba.config.NUMBA_NUM_THREADS
    return min(wanted or available, available)


@contextmanager
def using_threads(wanted: int | None) -> Iterator[None]:
    """Spread the kernels over the cores. BLAS gets one: its idle threads would spin against theirs."""
    before = numba.get_num_threads()
    numba.set_num_threads(core_count(wanted))
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        numba.set_num_threads(before)
