"""Matrix products that a slider waits for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from threadpoolctl import ThreadpoolController

_LOCK = RLock()


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401 (It has a BLAS of its own, which is found only once loaded.)

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Beside a busy browser, BLAS's threads spin far longer than they work."""
    with _LOCK, _pools().limit(limits=1, user_api="blas"):
        yield
