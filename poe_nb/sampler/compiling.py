"""How the sampler's functions are compiled and cached."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from inspect import isfunction
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from poe_nb.model import mixture, priors

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels never allocate. Without reference counts, threads that share arrays do not contend.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_FOLDERS = (Path(mixture.__file__).parent, Path(__file__).parent)
_SOURCES = b"".join(path.read_bytes() for f in _FOLDERS for path in sorted(f.glob("*.py")))


def inlined(function: _Function) -> _Function:
    """Let kernels call the function. It stays a plain function for NumPy arrays."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def subroutine(function: _Function) -> _Function:
    """Like `inlined`, for a loop too large to copy into each caller."""
    register_jitable(forceinline=False, **_OPTIONS)(function)
    return function


def kernel(function: _Function) -> _Function:
    """An entry point from Python, which releases the GIL and is cached on disk."""
    # Numba would notice a change only in the kernel's own file, not in what the kernel calls.
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:8]
    compiled = njit(nogil=True, **_OPTIONS)(function)
    # Numba raises this if it can write nowhere. Each process then compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _OptionalCache(function)
    return cast(_Function, compiled)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """What `cache=True` gives, except that a full disk does not fail the fit."""

    def save_overload(self, *compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(*compiled)


class _CompileListener(event.Listener):  # type: ignore[misc]
    def __init__(self, callback: Callable[[], None]) -> None:
        self._callback = callback

    def on_start(self, _: Any) -> None:
        self._callback()

    def on_end(self, _: Any) -> None:
        pass


@contextmanager
def on_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Call back whenever Numba compiles, but not when it loads from its cache."""
    with event.install_listener("numba:compile", _CompileListener(callback)):
        yield


for _module in (mixture, priors):
    for _formula in filter(isfunction, vars(_module).values()):
        if _formula.__module__ == _module.__name__:
            inlined(_formula)
