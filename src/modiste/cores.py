"""How many cores work is spread over."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numba
from threadpoolctl import threadpool_limits

Result = TypeVar("Result")

ROWS_A_PART = 2_048  # which stay in a core's own cache
_FEWEST_PARTS_TO_SPREAD = 8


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


def in_parts(work: Callable[[slice], Result], count: int) -> list[Result]:
    """The results, in order, of NumPy work on `count` rows. The parts do not depend on the number of threads."""
    parts = [slice(start, start + ROWS_A_PART) for start in range(0, count, ROWS_A_PART)]
    if len(parts) < _FEWEST_PARTS_TO_SPREAD:
        return list(map(work, parts))
    with ThreadPoolExecutor(numba.get_num_threads()) as pool:
        return list(pool.map(work, parts))
