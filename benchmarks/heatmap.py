"""The heatmap's speed in real JupyterLab, on the 12,625 × 128 leukaemia study.

Run `python benchmarks/heatmap.py` on an idle machine. It needs Chromium and the dev extras.
"""

import sys
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
from lab import Notebook, scratch_notebook

REPEATS = 3

SETUP = """
import threading, time
import plotly.express as px
import poe_nb as poe

study = poe.datasets.leukemia()
fit = poe.fit(study, progress=False)

def time_in_background(run):
    def timed():
        began = time.perf_counter()
        run.resume()
        run.wait()
        seconds.append(time.perf_counter() - began)
    threading.Thread(target=timed).start()
"""

RUN_UNTIL_PAINTED = """async (selector) => {
    const began = performance.now();
    jupyterapp.commands.execute("notebook:run-cell");
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return (performance.now() - began) / 1000;
}"""

# Reading a pixel back makes the browser finish its drawing within the time that is measured.
TIME_PAINTS = """() => {
    const [request, put] = [requestAnimationFrame, CanvasRenderingContext2D.prototype.putImageData];
    let painted;
    CanvasRenderingContext2D.prototype.putImageData = function (...given) {
        painted = true;
        put.apply(this, given);
    };
    window.paints = [];
    window.requestAnimationFrame = (callback) => request((now) => {
        const began = performance.now();
        painted = false;
        callback(now);
        if (!painted) return;
        const pen = document.querySelector(".poe canvas").getContext("2d");
        if (window.flush) pen.getImageData(0, 0, 1, 1);
        paints.push(performance.now() - began);
    });
}"""


def cell_to_pixels(notebook: Notebook, code: str, selector: str) -> list[float]:
    seconds = []
    for _ in range(1 + REPEATS):
        notebook.clear()
        notebook.add_cell(code)
        seconds.append(notebook.page.evaluate(RUN_UNTIL_PAINTED, selector))
    notebook.clear()
    return seconds


def pan_milliseconds(notebook: Notebook) -> list[float]:
    """The slowest case: nearly every gene is in view."""
    widget = notebook.show("poe.Heatmap(fit, gene_window=(1000, 11_000))")
    box, mouse = widget.locator("canvas").bounding_box(), notebook.page.mouse
    x, y = box["x"] + 300, box["y"] + 250
    notebook.page.evaluate("paints = [], flush = true")
    mouse.move(x, y)
    mouse.down()
    for shift in (35, -35, 35, -35):
        mouse.move(x, y + shift, steps=30)
    mouse.up()
    notebook.clear()
    return notebook.page.evaluate("flush = false, paints")


def replay_seconds(notebook: Notebook, watched: bool) -> tuple[float, int]:
    """How long the default fit takes, and how many frames were painted meanwhile."""
    notebook.run("seconds = []; run = fit.replay(paused=True)")
    notebook.until("run.progress.state == 'paused'")
    if watched:
        notebook.show("heatmap = poe.Heatmap(run); heatmap")
    notebook.page.wait_for_timeout(1000)
    notebook.page.evaluate("paints = []")
    notebook.run("time_in_background(run)")
    # Asking seldom keeps the benchmark itself from slowing the sampler.
    while not notebook.value("seconds"):
        notebook.page.wait_for_timeout(1000)
    frames = notebook.page.evaluate("paints.length")
    if watched:
        notebook.run("heatmap.close()")
    notebook.clear()
    return notebook.value("seconds[0]"), frames


def measure(notebook: Notebook) -> None:
    notebook.run(SETUP)
    ours = cell_to_pixels(notebook, "poe.Heatmap(fit)", ".poe canvas[data-painted]")
    theirs = cell_to_pixels(notebook, "px.imshow(fit.poe, aspect='auto')", ".heatmaplayer image")
    for name, (first, *later) in {"poe.Heatmap, clustered": ours, "plotly imshow": theirs}.items():
        print(f"Cell to pixels, {name}: {median(later):.2f} s ({first:.2f} s the first time)")
    print(f"plotly takes {median(theirs[1:]) / median(ours[1:]):.1f} times as long")

    notebook.page.evaluate(TIME_PAINTS)
    paints = pan_milliseconds(notebook)
    slow = quantiles(paints, n=20)[-1]
    print(f"Pan: {median(paints):.1f} ms a frame, 95% within {slow:.1f} ms ({len(paints)} frames)")

    pairs = [[replay_seconds(notebook, watched) for watched in (False, True)] for _ in range(5)]
    rate = median(frames / seconds for _, (seconds, frames) in pairs)
    slowdown = median(watched / alone for (alone, _), (watched, _) in pairs) - 1
    print(f"Live: {rate:.1f} updates a second; the watched fit takes {slowdown:+.0%} longer")


def main() -> None:
    with scratch_notebook() as notebook:
        measure(notebook)


if __name__ == "__main__":
    main()
