"""Background fits stand still while a slider is answered.

A low priority is not enough: the fit would still take its share of the cache and the memory's
speed, and one sweep of a large study outlasts a whole gesture. So a kernel's counter has a second
entry, and while that is 1 the kernel takes no new task and returns.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from poe_nb.study.arrays import Array

_LONGEST_SECONDS = 0.3
"""Even if the gesture is not over, since it may be waiting for the fit."""
_DRAWING_SECONDS = 0.06

_lock = threading.Lock()
_counters: "WeakValueDictionary[int, Array]" = WeakValueDictionary()
_until = 0.0


@contextmanager
def fits_held() -> Iterator[None]:
    """Hold background fits during the block, and while the browser draws its result."""
    _hold(_LONGEST_SECONDS)
    try:
        yield
    finally:
        _hold(_DRAWING_SECONDS)


def _hold(seconds: float) -> None:
    global _until
    with _lock:
        _until = time.monotonic() + seconds
        for counter in _counters.values():
            counter[1] = 1


def run_yielding(kernel: Callable[..., None], counter: Array, *args: Any) -> None:
    """Run the kernel between the holds. Whichever thread lifts the last one finishes the tasks."""
    with _lock:
        _counters[id(counter)] = counter
    while True:
        while time.monotonic() < _until:
            time.sleep(0.01)
        counter[1] = 0
        kernel(counter, *args)
        if not counter[1]:
            return
