"""How a heatmap follows a run, or a replay of its fit."""

from typing import TYPE_CHECKING, Any

import traitlets

from poe_nb.fitting.scores import Scores
from poe_nb.widgets.base import LOCK, answers
from poe_nb.widgets.heatmap.source import Source
from poe_nb.widgets.labelled import LabelledWidget, derived
from poe_nb.widgets.watcher import ENDED, Watcher

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

REPLAY_PACE = 30


class FollowingWidget(LabelledWidget):
    """Keeps a source's run and scores up to date, and says when they need drawing."""

    scores = traitlets.Instance(Scores, allow_none=True, read_only=True)

    _run_status = derived(traitlets.Dict())

    def __init__(self, source: Source, **traits: Any) -> None:
        self._source = source
        self._watcher: Watcher | None = None
        self._replaying = False
        super().__init__(source.labelled, **traits)
        self.set_trait("scores", source.scores)

    def _repaint(self) -> None:
        """Send everything again: a run has begun or ended."""
        raise NotImplementedError

    def _send_live_frame(self) -> None:
        """Send only what changes as a run moves on."""
        raise NotImplementedError

    @answers
    def replay(self, pace: float | None = REPLAY_PACE, paused: bool = False) -> None:
        """Run the fit again on screen at `pace` sweeps a second, then return to its result."""
        if self._source.run is not None or not hasattr(self.scores, "replay"):
            raise ValueError("Only a finished fit can be replayed. Wait for it, or stop it first.")
        with LOCK:
            self._watch(self.scores.replay(pace=pace, paused=paused), replay=True)  # type: ignore[union-attr]

    @answers
    def _control_run(self, action: str, pace: float | None = None) -> None:
        if self._watcher is None:
            return
        run = self._watcher.run
        if action == "pace":
            run.pace = pace
        else:
            {"pause": run.pause, "resume": run.resume, "step": run.step, "stop": run.stop}[action]()

    def _watch(self, run: "Run", replay: bool = False) -> None:
        self._unwatch()
        self._source.run, self._replaying = run, replay
        self._watcher = Watcher(run, self._follow)
        self._run_status = self._watcher.status()
        self._repaint()
        self._watcher.start()

    def _follow(self, watcher: Watcher, status: dict[str, Any]) -> None:
        ended, result = status["state"] in ENDED, None
        if status["state"] in ("finished", "stopped") and not self._replaying:
            try:
                result = watcher.run.inspect()
            except Exception as error:  # Shown in the run's bar, since no cell is waiting.
                status = status | {"error": str(error)}
        with LOCK:
            if watcher is not self._watcher:
                return
            source, was_live = self._source, self._source.run is not None
            source.run = None if ended else watcher.run
            source.scores = result or source.scores
            if ended and self._replaying:
                # The fit itself is back on screen, so the replay's progress would mislead.
                self._unwatch()
                status = {}
            with self.hold_sync():
                self._run_status = status
                if was_live and not ended:
                    self._send_live_frame()
                else:
                    self._repaint()
            self.set_trait("scores", source.scores)

    def _unwatch(self) -> None:
        if self._watcher is not None:
            self._watcher.close()
            if self._replaying:
                self._watcher.run.stop()
        self._watcher = None

    def _release(self) -> None:
        self._unwatch()
        self.set_trait("scores", None)
        del self._source
        super()._release()
