"""How many cores work is spread over."""

from collections.abc import Iterator
from contextlib import contextmanager

import numba
from threadpoolctl import threadpool_limits


def core_count(wanted: int | None = None) -> int:
    available: int = numba.config.NUMBA_NUM_THREADS
    return min(wanted or available, available)


@contextmanager
def kernel_threads(most: int) -> Iterator[None]:
    before = numba.get_num_threads()
    numba.set_num_threads(min(most, before))
    try:
        yield
    finally:
        numba.set_num_threads(before)


@contextmanager
def using_threads(wanted: int | None) -> Iterator[None]:
    """Spread the kernels over the cores. BLAS gets one: its idle threads would spin against theirs."""
    with kernel_threads(core_count(wanted)), threadpool_limits(1, "blas"):
        yield
