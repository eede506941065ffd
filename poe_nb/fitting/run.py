"""A fit that runs on its own thread."""

import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from poe_nb.fitting.problem import Problem
from poe_nb.fitting.progress import COMPILING, Progress, RunState, progress_bar
from poe_nb.fitting.result import Fit
from poe_nb.fitting.settings import check_whole
from poe_nb.study.arrays import Array
from poe_nb.study.summary import Summarised

if TYPE_CHECKING:
    from poe_nb.sampler.sampler import Sampler
    from poe_nb.sampler.workers import Workers

_REDRAW_SECONDS = 0.1


class Run(Summarised):
    """The handle of a background fit. Any thread may call its methods.

    A run that no variable or widget refers to any more ends by itself.

    Attributes:
        study: The input.
        expression: The values on the log scale on which they are fitted.
    """

    def __init__(
        self,
        problem: Problem,
        threads: int | None = None,
        pace: float | None = None,
        paused: bool = False,
        sweeps: int | None = None,
        background: bool = True,
    ) -> None:
        self.study, self.expression = problem.study, problem.labelled(problem.values)
        self._problem, self._threads, self._background = problem, threads, background
        self._sampler: Sampler | None = None
        self._result: Fit | None = None
        self._collecting = threading.Lock()
        self._error: Exception | None = None
        self._sweep, self._sweeps = 0, sweeps or problem.settings.sweeps
        self._durations: deque[float] = deque(maxlen=20)
        # Everything below changes only under this condition, which is never held for long.
        self._changed = threading.Condition()
        self._until, self._began = 0, -np.inf
        self._listeners: list[weakref.WeakMethod[Callable[[], None]]] = []
        self._stopped = self._active = self._sweeping = self._compiling = False
        self.pace = pace
        self._run_until(1 if paused else self._sweeps)

    @property
    def pace(self) -> float | None:
        """The most sweeps a second, or None for full speed. It does not change the result."""
        return self._pace

    @pace.setter
    def pace(self, pace: float | None) -> None:
        if pace is not None and not (isinstance(pace, int | float) and pace > 0):
            raise ValueError(f"`pace` must be a positive number or None, not {pace!r}.")
        with self._changed:
            self._pace = pace
            self._announce_steering()

    @property
    def progress(self) -> Progress:
        with self._changed:
            state, left = self._state(), None
            if state == "running" and self._durations:
                each = max(float(np.median(self._durations)), 1 / (self._pace or np.inf))
                left = each * (self._sweeps - self._sweep)
            warmup, error = self._problem.settings.warmup, repr(self._error) if self._error else ""
            return Progress(state, self._sweep, self._sweeps, warmup, left, error)

    def _state(self) -> RunState:
        if self._error:
            return "failed"
        if self._sweep < self._until:
            return "compiling" if self._compiling and not self._sweep else "running"
        if self._sweep == self._sweeps:
            return "finished"
        return "stopped" if self._stopped else "paused"

    def pause(self) -> None:
        """Halt after the sweep in hand, until `resume` or `step`."""
        with self._changed:
            self._run_until(max(self._sweep + self._sweeping, 1), self._stopped)

    def resume(self) -> None:
        """Go on to the end, from a pause or a stop."""
        with self._changed:
            self._run_until(self._sweeps)

    def step(self) -> None:
        """Do one more sweep, and pause."""
        with self._changed:
            halting = self._until < self._sweeps
            self._run_until((self._until if halting else self._sweep + self._sweeping) + 1)

    def stop(self) -> None:
        """End after the sweep in hand. The draws so far are kept."""
        with self._changed:
            self._stopped = True
            self.pause()

    def extend(self, sweeps: int) -> None:
        """Lengthen the run, and go on. The draws so far are kept."""
        check_whole("sweeps", sweeps, least=1)
        with self._changed:
            self._sweeps += sweeps
            self.resume()

    def wait(self, timeout: float | None = None, progress: bool = False) -> Fit:
        """The result, once the run is finished or stopped. A paused run is resumed.

        Interrupting the wait stops the run and returns the draws so far.
        """
        deadline = time.monotonic() + (np.inf if timeout is None else timeout)
        with self._changed:
            if not self._stopped:
                self.resume()
        with progress_bar(progress) as draw:
            try:
                while not self._wait_for_end(min(deadline - time.monotonic(), _REDRAW_SECONDS)):
                    if time.monotonic() >= deadline:
                        raise TimeoutError(f"The fit is still running after {timeout} s.")
                    draw(self.progress)
                # Scoring takes a moment too, and an interrupt then must not lose the draws.
                self.inspect()
            except KeyboardInterrupt:
                self.stop()
                if not self._sweep:
                    raise
                self._wait_for_end(None)
            draw(self.progress)
        return self.inspect()

    def _wait_for_end(self, seconds: float | None) -> bool:
        with self._changed:
            ends = ("finished", "stopped", "failed")
            return self._changed.wait_for(lambda: self._state() in ends, seconds)

    def inspect(self) -> Fit:
        """The result so far. The run goes on."""
        with self._changed:
            self._changed.wait_for(lambda: self._sweep or self._error)
            if self._error or not self._sampler:
                raise RuntimeError(f"The fit failed: {self._error!r}") from self._error
        from poe_nb.fitting.collect import collect

        # A widget and a waiting cell both ask at the end, and one scoring serves the two.
        with self._collecting:
            sampler, record = self._sampler, self._sampler.record
            if self._result is None or self._result.sweeps != record.sweeps:
                self._result = collect(self._problem, record, sampler.halved, self._threads)
            return self._result

    def peek(self, rows: Sequence[int] | Array | None = None) -> tuple[Array, Array] | None:
        """A quick (p⁻, p⁺) for the genes at these positions, from a few of the draws so far.

        Before the first sweep there is none.
        """
        if not (self._sampler and self._sweep):
            return None
        from poe_nb.fitting.collect import glance

        positions = np.arange(len(self.expression)) if rows is None else np.asarray(rows, int)
        return glance(self._problem, self._sampler.record, positions)

    def _run_until(self, sweep: int, stopped: bool = False) -> None:
        with self._changed:
            self._until, self._stopped = min(sweep, self._sweeps), stopped
            if not (self._active or self._error) and self._sweep < self._until:
                self._active = True
                given = weakref.ref(self), self._threads, self._background
                threading.Thread(target=_work, args=given, name="poe-fit", daemon=True).start()
            self._announce_steering()

    def _when_steered(self, method: Callable[[], None]) -> None:
        """Call a method, which must not block, whenever the run is told to halt, go or hurry."""
        with self._changed:
            self._listeners = [
                *(own for own in self._listeners if own()),
                weakref.WeakMethod(method),
            ]

    def _announce_steering(self) -> None:
        self._changed.notify_all()
        for listener in self._listeners:
            if method := listener():
                method()

    def _advance(self, workers: "Workers") -> bool:
        """Start the sampler, or do the next sweep in its time. False if there is none to do."""
        from poe_nb.sampler.compiling import on_compile

        with on_compile(self._note_compiling):
            if self._sampler is None:
                self._sampler = self._start(workers)
                return True
            if not self._take_turn():
                return False
            self._sampler.sweep(workers)
        with self._changed:
            if self._sweep:  # The first may include compiling.
                self._durations.append(time.monotonic() - self._began)
            self._sweep, self._sweeping = self._sweep + 1, False
            # Those who wait want the first sweep or the last, and waking them costs the GIL.
            if self._sweep in (1, self._until):
                self._changed.notify_all()
        return True

    def _fail(self, error: Exception) -> None:
        with self._changed:
            self._error, self._active, self._sweeping = error, False, False
            self._changed.notify_all()

    def _start(self, workers: "Workers") -> "Sampler":
        from poe_nb.sampler.sampler import Sampler

        problem, settings = self._problem, self._problem.settings
        values, sides = problem.values[problem.rows], problem.sides[problem.rows]
        normals, k = problem.normals, float(settings.k)
        return Sampler(values, sides, normals, k, settings.warmup, settings.seed, workers)

    def _take_turn(self) -> bool:
        with self._changed:
            while self._sweep < self._until:
                early = self._began + 1 / (self._pace or np.inf) - time.monotonic()
                if early <= 0:
                    self._began, self._sweeping = time.monotonic(), True
                    return True
                self._changed.wait(early)
            self._began, self._active = -np.inf, False
            return False

    def _note_compiling(self) -> None:
        self._compiling = True

    def _summary(self) -> tuple[str, dict[str, str]]:
        now = self.progress
        return f"POE run: sweep {now.sweep:,} of {now.sweeps:,}, {now.describe()}", {
            "note": COMPILING if now.state == "compiling" else "",
            "methods": "wait, pause, resume, step, stop, extend, inspect",
        }


def _work(reference: "weakref.ref[Run]", threads: int | None, background: bool) -> None:
    """Sweep until there is nothing to do, or nobody to do it for. A halted run holds no thread."""
    if background and sys.platform == "linux":
        # Gestures come first. Only on Linux is this just the thread and the workers that it starts.
        with suppress(OSError):
            os.nice(10)
    try:
        # Numba is slow to load, and that time is better spent here than in the caller's cell.
        from poe_nb.sampler.workers import Workers

        with Workers(threads, yielding=background) as workers:
            while (run := reference()) and run._advance(workers):
                del run
    except Exception as error:
        if run := reference():
            run._fail(error)
