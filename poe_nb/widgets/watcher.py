"""A thread that follows a background fit."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

ENDED = ("finished", "stopped", "failed")

# The browser often shares the sampler's cores, so frames are no more frequent than need be.
_FRAME_SECONDS = 0.16


class Watcher:
    """Calls `update` whenever the run has moved on, also after its end: a run can be extended.

    Frames are kept small and few instead of being acknowledged. A busy cell would hold the
    acknowledgements back, and each makes JupyterLab redraw its kernel status, which costs as
    much as the frame itself.
    """

    def __init__(self, run: "Run", update: Callable[["Watcher", dict[str, Any]], None]) -> None:
        self.run = run
        self._update = update
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._follow, name="poe_nb watcher", daemon=True).start()

    def status(self) -> dict[str, Any]:
        """The run's progress and pace, as the browser's `RunBar` takes them."""
        return {**self.run.progress._asdict(), "pace": self.run.pace}

    def close(self) -> None:
        self._closed.set()

    def _follow(self) -> None:
        last = None
        while not self._closed.is_set():
            began = time.monotonic()
            status = self.status()
            if status != last:
                last = status
                self._update(self, status)
            # However slow a frame was, cells and gestures get their turn at the lock.
            self._closed.wait(max(began + _FRAME_SECONDS - time.monotonic(), 0.005))
