"""The widgets in real JupyterLab: from running a cell to pixels, and from a gesture to pixels."""

from pathlib import Path
from statistics import median
from typing import Any

from cases.gestures import MINING_SLIDERS, PAINTED, WIDGETS, Gesture, Widget
from cases.report import Report, against, measured
from cases.studies import GENOME_CELLS, Subject

LUNG = "poe.Heatmap(poe.fit(poe.datasets.lung(), progress=False))"
LUNG_EXPLORED = "poe.explore(poe.datasets.lung()), to the end of the fit"
CHOOSER = "poe.explore()"
BUSY = "MiningPlot beside a watched fit"
WATCHED = "poe.Run under a heatmap, to its end"

_LUNG_SECONDS, _LEAST_OVER_PLOTLY = 2, 10
_GESTURE_SECONDS, _LARGE_GESTURE_SECONDS = 0.1, 0.3
_HERE = Path(__file__).resolve().parent

_SETUP = f"""
import os, sys, threading, time
sys.path.insert(0, {str(_HERE.parent)!r})
import poe_nb as poe
from cases.studies import halves, varied_genes

def time_in_background(run):
    def timed():
        began = time.perf_counter()
        run.wait()
        seconds.append(time.perf_counter() - began)
    threading.Thread(target=timed).start()
"""


def gesture_name(widget: Widget, gesture: Gesture) -> str:
    kind = widget.code.split("(")[0].removeprefix("poe.")
    return f"{kind}{' of 10 genes' * widget.code.endswith('genes)')}: {gesture.name}"


def names() -> list[str]:
    gestures = [gesture_name(widget, each) for widget in WIDGETS for each in widget.gestures]
    busy = [f"{BUSY}: {gesture.name}" for gesture in MINING_SLIDERS]
    return [LUNG, LUNG_EXPLORED, CHOOSER, WATCHED, *(w.code for w in WIDGETS), *gestures, *busy]


class Screen:
    """One notebook of tests/browser/lab.py, for all the studies."""

    def __init__(self, notebook: Any, report: Report) -> None:
        self._notebook, self._page, self._report = notebook, notebook.page, report
        self._shown: set[str] = set()
        self._slowest: dict[str, float] = {}
        self._limit = _GESTURE_SECONDS
        notebook.run(_SETUP)
        self._kernel = notebook.value("os.getpid()")
        self._page.evaluate((_HERE / "stopwatch.js").read_text("utf-8"))
        self._page.set_default_timeout(10_000)

    def run_sizeless(self) -> None:
        lung = "poe.explore(poe.datasets.lung())"
        for name, code, ready, most in [
            (CHOOSER, CHOOSER, ".poe-ex-card", None),
            (LUNG, LUNG, PAINTED, _LUNG_SECONDS),
            (LUNG_EXPLORED, lung, WIDGETS[-1].ready, _LUNG_SECONDS),
        ]:
            if self._report.wants(name):
                with self._report.case(name):
                    seconds, megabytes = self._show_warm(code, ready)
                    limits = {f"{most} s": seconds <= most} if most else {}
                    self._report.row(name, seconds, megabytes, limits=limits)

    def run(self, subject: Subject) -> None:
        report = self._report
        self._slowest.clear()
        self._limit = _GESTURE_SECONDS if subject.cells <= GENOME_CELLS else _LARGE_GESTURE_SECONDS
        self._empty()
        self._notebook.run(
            f"merged = None; fit = poe.load({str(subject.fit_file)!r}); genes = varied_genes(fit)"
        )
        for widget in WIDGETS:
            gestures = {gesture_name(widget, gesture): gesture for gesture in widget.gestures}
            if any(map(report.wants, [widget.code, *gestures])):
                with report.case(widget.code):
                    self._open(widget, subject)
                    self._make(gestures)
        if subject.size == "large" and subject.kind == "plain":
            self._slide_beside_a_fit()
        if subject.size == "genome" and subject.kind == "plain" and report.wants(WATCHED):
            with report.case(WATCHED):
                self._watch_a_fit()
        self._empty()

    def _empty(self) -> None:
        # The cell after a deletion tidies up behind it, so that must not be one that is timed.
        self._notebook.clear()
        self._notebook.run("getattr(globals().pop('shown', None), 'close', int)()")
        self._notebook.clear()

    def _show(self, code: str, ready: str) -> tuple[float, str]:
        self._empty()
        self._notebook.add_cell(f"shown = {code}; shown")
        with measured(self._kernel) as usage:
            seconds = self._page.evaluate("cellSeconds", ready)
        return seconds, f"{usage.rise:+,.0f}"

    def _show_warm(self, code: str, ready: str) -> tuple[float, str]:
        """The first of its kind in a kernel also loads libraries."""
        if code not in self._shown:
            self._shown.add(code)
            self._show(code, ready)
        return self._show(code, ready)

    def _open(self, widget: Widget, subject: Subject) -> None:
        theirs = None
        if "merged" in widget.code:
            self._notebook.run("merged = poe.combine(halves(fit))")
        # plotly sends every value, which is hundreds of megabytes at the larger sizes.
        if "Heatmap" in widget.code and subject.cells <= GENOME_CELLS and subject.kind == "plain":
            imshow = "__import__('plotly.express').express.imshow(fit.poe, aspect='auto')"
            theirs = self._show_warm(imshow, ".heatmaplayer image")[0]
        seconds, megabytes = self._show_warm(widget.code, widget.ready)
        note, limits = against(seconds, theirs, "plotly's imshow") if theirs else "", {}
        if theirs and subject.size == "genome":
            limits = {f"{_LEAST_OVER_PLOTLY} × plotly": theirs >= _LEAST_OVER_PLOTLY * seconds}
        self._report.row(widget.code, seconds, megabytes, note, limits)

    def _make(self, gestures: dict[str, Gesture], selector: str = ".jp-OutputArea") -> None:
        """A gesture may rest on those before it, so the unwanted ones are made too."""
        widget = self._page.locator(selector, has=self._page.locator("canvas")).first
        wanted = [name for name in gestures if self._report.wants(name)]
        for name, gesture in gestures.items():
            if not wanted:
                return
            with self._report.case(name):
                times = []
                for move in gesture.moves:
                    move(widget)
                    times.append(self._page.evaluate("gestureSeconds()"))
                # A tooltip left open would be refreshed by, and counted in, the next gesture.
                self._page.mouse.move(0, 0)
                self._page.evaluate("gestureSeconds()")
                if None in times:
                    raise RuntimeError(f"Move {times.index(None) + 1} changed nothing on screen.")
                if name in wanted:
                    note = ", ".join(f"{1000 * time:,.0f}" for time in times) * (len(times) > 1)
                    self._slowest[name] = max(times)
                    if idle := BUSY in name and self._slowest.get(name.replace(BUSY, "MiningPlot")):
                        note += f"; {against(max(times), idle, 'the same without a fit')}"
                    limits = {f"{1000 * self._limit:.0f} ms": max(times) <= self._limit}
                    self._report.row(f"  {name}", max(times), "", note, limits)
            wanted = [other for other in wanted if other != name]

    def _slide_beside_a_fit(self) -> None:
        gestures = {f"{BUSY}: {gesture.name}": gesture for gesture in MINING_SLIDERS}
        if not any(map(self._report.wants, gestures)):
            return
        with self._report.case(BUSY):
            self._show("poe.MiningPlot(fit)", PAINTED)
            # Extended, so that it outlasts the gestures however fast it is.
            self._notebook.run("run = fit.replay(); run.extend(100_000)")
            try:
                self._notebook.until("run.progress.sweep", seconds=300)
                self._notebook.show("live = poe.Heatmap(run); live")
                self._make(gestures, ".poe-mining")
            finally:
                self._notebook.run("run.stop(); live.close(); del run, live")

    def _watch_a_fit(self) -> None:
        pairs = [(self._replay(watched=False), self._replay(watched=True)) for _ in range(5)]
        slowdown = median(watched / alone for (alone, _), (watched, _) in pairs) - 1
        rate = median(frames / seconds for _, (seconds, frames) in pairs)
        note = f"{slowdown:+.0%} against an unwatched fit; {rate:.1f} frames a second"
        self._report.row(WATCHED, median(seconds for _, (seconds, _) in pairs), "", note)

    def _replay(self, watched: bool) -> tuple[float, int]:
        """How long the fit takes, and how many frames were painted meanwhile."""
        notebook = self._notebook
        self._empty()
        notebook.run("seconds = []; run = fit.replay(paused=True)")
        notebook.until("run.progress.state == 'paused'")
        if watched:
            self._show("poe.Heatmap(run)", PAINTED)
        self._page.evaluate("paints = 0")
        notebook.run("time_in_background(run)")
        # Asking seldom keeps the benchmark itself from slowing the sampler.
        while not notebook.value("seconds"):
            self._page.wait_for_timeout(700)
        return notebook.value("seconds[0]"), self._page.evaluate("paints")
