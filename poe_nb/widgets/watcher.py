"""A thread that follows a background fit."""

import threading
import time
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

ENDED = ("finished", "stopped", "failed")

# The browser often shares the sampler's cores, so frames are no more frequent than need be.
_FRAME_SECONDS = 0.18
# Where frames are costly they come more seldom, and leave the rest to the fit and to gestures.
_SHARE_OF_A_CORE = 0.1
_LONGEST_REST_SECONDS = 1.0


class Watcher:
    """Calls a widget's method `update` whenever the run has moved on.

    It holds a thread only while the run does, and does not keep the widget alive.

    Frames are kept small and few instead of being acknowledged. A busy cell would hold the
    acknowledgements back, and each makes JupyterLab redraw its kernel status, which costs as
    much as the frame itself.
    """

    def __init__(self, run: "Run", update: Callable[["Watcher", dict[str, Any]], None]) -> None:
        self.run = run
        self._update = weakref.WeakMethod(update)
        self._closed = threading.Event()
        self._last: dict[str, Any] | None = None
        self._waking = threading.Lock()
        self._following = self._woken = False

    def start(self) -> None:
        self.run._when_steered(self._wake)
        self._wake()

    def status(self) -> dict[str, Any]:
        """The run's progress and pace, as the browser's `RunBar` takes them."""
        return {**self.run.progress._asdict(), "pace": self.run.pace}

    def close(self) -> None:
        self._closed.set()

    def _wake(self) -> None:
        with self._waking:
            self._woken = True
            if not self._following:
                self._following = True
                threading.Thread(target=self._follow, name="poe_nb watcher", daemon=True).start()

    def _follow(self) -> None:
        while not self._closed.is_set():
            began, worked = time.monotonic(), time.thread_time()
            self._woken = False
            status = self.status()
            self._report(status)
            with self._waking:
                if status["state"] in (*ENDED, "paused") and not self._woken:
                    self._following = False
                    return
            earned = min((time.thread_time() - worked) / _SHARE_OF_A_CORE, _LONGEST_REST_SECONDS)
            # However slow a frame was, cells and gestures get their turn at the lock.
            self._closed.wait(0.005)
            self.run._wait_for_end(began + max(_FRAME_SECONDS, earned) - time.monotonic())

    def _report(self, status: dict[str, Any]) -> None:
        if status != self._last and (update := self._update()):
            self._last = status
            update(self, status)
