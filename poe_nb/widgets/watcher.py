"""A thread that follows a background fit, and the controls that the browser has over it."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

ENDED = ("finished", "stopped", "failed")

# The browser often shares the sampler's cores, so frames are no more frequent than need be.
_FRAME_SECONDS = 0.16
# A busy cell holds back the browser's acknowledgements. This still gives five frames a second.
_PATIENCE_SECONDS = 0.18


class Watcher:
    """Calls `update` whenever the run has moved on, with one frame in flight at a time.

    It outlasts the run's end, because a run can be extended.
    """

    def __init__(self, run: "Run", update: Callable[["Watcher", dict[str, Any]], None]) -> None:
        self.run = run
        self._update = update
        self._drawn = threading.Event()
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._follow, name="poe_nb watcher", daemon=True).start()

    def status(self) -> dict[str, Any]:
        """The run's progress and pace, as the browser's `RunBar` takes them."""
        return {**self.run.progress._asdict(), "pace": self.run.pace}

    def acknowledge(self) -> None:
        """The browser has drawn the last frame."""
        self._drawn.set()

    def close(self) -> None:
        self._closed.set()

    def _follow(self) -> None:
        last = None
        while not self._closed.is_set():
            began = time.monotonic()
            status = self.status()
            if status != last:
                last = status
                self._drawn.clear()
                self._update(self, status)
                self._drawn.wait(began + _PATIENCE_SECONDS - time.monotonic())
            # However slow a frame was, cells and gestures get their turn at the lock.
            self._closed.wait(max(began + _FRAME_SECONDS - time.monotonic(), 0.005))
