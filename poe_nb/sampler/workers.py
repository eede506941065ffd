"""Running one kernel on several threads.

Kernels are serial and release the GIL, because Numba's own `parallel=True` can abort when two
fits run at once. Each thread takes the next task from a shared counter. Tasks share neither
output nor random numbers, so the result does not depend on which thread takes which.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numba import config

from poe_nb.sampler.yielding import run_yielding

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Workers:
    """The calling thread and `threads - 1` more. By default there is one for each core."""

    def __init__(self, threads: int | None = None, yielding: bool = False) -> None:
        self._yielding = yielding
        self._others = (threads or config.NUMBA_NUM_THREADS) - 1
        self._pool = ThreadPoolExecutor(max(self._others, 1), "poe-worker")

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def run(self, kernel: Callable[..., None], *args: Any) -> None:
        """Call kernel(counter, *args) on every thread, and wait for all."""
        counter = np.zeros(2, np.int64)
        kernel = partial(run_yielding, kernel) if self._yielding else kernel
        others = [self._pool.submit(kernel, counter, *args) for _ in range(self._others)]
        kernel(counter, *args)
        for other in others:
            # One that has not started yet would find no task left.
            if not other.cancel():
                other.result()

    def map(self, function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        """The function's result for each item. It must spend its time in NumPy or in a kernel."""
        # This thread has nothing else to do, so it takes the items that the pool has not begun.
        futures = [self._pool.submit(function, item) for item in items] if self._others else []
        results = {}
        for number in reversed(range(len(items))):
            if not futures or futures[number].cancel():
                results[number] = function(items[number])
        return [results[n] if n in results else futures[n].result() for n in range(len(items))]
