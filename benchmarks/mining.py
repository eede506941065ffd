"""Mining in Python and on screen, beside one float32 exponential for every cell.

Run `python benchmarks/mining.py` on an idle machine. It needs Chromium and the dev extras.
"""

import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

import poe_nb as poe

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parent / "tests" / "browser")]

MOVES = [
    *[("Over", share) for share in (0.1, 0.25, 0.05, 0.15)],
    *[("Under", share) for share in (0, 0.2, 0.1, 0.05)],
    *[("Coherence", least) for least in (0.2, 0.7, 0.4)],
    *[("Agreement", least) for least in (0.2, 0.7, 0.3)],
    *[("Sets", sets) for sets in (8, 4)],
]

# Python answers a move after it has sent the sets, and the next frame paints them.
# Reading a pixel back makes the browser finish that drawing within the time that is measured.
MOVE_UNTIL_PAINTED = """async (slider, value) => {
    const root = slider.closest(".poe");
    const began = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => {
        new MutationObserver(done).observe(root, { attributeFilter: ["aria-busy"] });
    });
    await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    root.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
    return (performance.now() - began) / 1000;
}"""


def seconds(work, *arguments, **options):
    start = perf_counter()
    work(*arguments, **options)
    return perf_counter() - start


def lone_genes(genes, samples):
    """The slowest case: every gene is coherent and none has company, so no search ends early."""
    rng = np.random.default_rng(0)
    draw = rng.random((genes, samples), np.float32)
    under, over = (
        pd.DataFrame(side ** rng.uniform(4, 60, (genes, 1)).astype(np.float32))
        for side in (1 - draw, draw)
    )
    under, over = ((2 * p).clip(upper=1).where(p > 1e-3, 0) for p in (under, over))
    symbols = pd.DataFrame({"symbol": under.index.astype(str)})
    return poe.Scores(under, over, over - under, symbols, pd.DataFrame(index=under.columns))


def in_python(scores):
    """The baseline, and the times of a miner on its own, in seconds."""
    baseline = min(seconds(np.exp, scores.p_over.to_numpy()) for _ in range(5))
    prepare = seconds(poe.Miner, scores)
    miner = poe.Miner(scores)
    moves = [
        seconds(miner.mine, under, over, sets, coherence=threshold, agreement=threshold)
        for under, over in [(0.05, 0.15), (0.3, 0.3)]
        for sets in (4, 8)
        for threshold in (0.2, 0.5, 0.8)
    ]
    return baseline, {
        "prepare": prepare,
        "mine, median": np.median(moves),
        "mine, slowest": max(moves),
    }


def on_screen(notebook):
    """Times for the notebook's `scores`, in seconds."""
    from heatmap import RUN_UNTIL_PAINTED

    timings = {}
    for name in ("GeneView", "MiningPlot"):
        notebook.clear()
        notebook.add_cell(f"widget = poe.{name}(scores); widget")
        painted = notebook.page.evaluate(RUN_UNTIL_PAINTED, ".poe canvas[data-painted]")
        timings[f"cell to pixels, {name}"] = painted
    moves = [
        notebook.page.get_by_role("slider", name=name, exact=True).evaluate(
            MOVE_UNTIL_PAINTED, value
        )
        for name, value in MOVES
    ]
    notebook.run("widget.close()")
    return timings | {
        "slider to pixels, median": np.median(moves),
        "slider to pixels, slowest": max(moves),
    }


def report(notebook, name, source):
    notebook.run(f"scores = {source}")
    baseline, timings = notebook.value("in_python(scores)")
    print("{}, {:,} × {:,}".format(name, *notebook.value("scores.p_over.shape")))
    for label, time in (timings | on_screen(notebook)).items():
        print(f"  {label:<28}{1000 * time:7.0f} ms {time / baseline:7.1f} × np.exp of the matrix")


def main():
    from lab import CHROMIUM_SETTING, find_chromium, open_lab

    chromium = find_chromium() or sys.exit(f"Put Chromium on PATH, or set {CHROMIUM_SETTING}.")
    with (
        tempfile.TemporaryDirectory() as folder,
        open_lab(Path(folder), chromium) as lab,
        lab.notebook() as notebook,
    ):
        notebook.run(f"import sys; sys.path.insert(0, {str(HERE)!r}); from mining import *")
        report(notebook, "leukaemia", "poe.fit(poe.datasets.leukemia(), progress=False)")
        report(notebook, "no company", "lone_genes(20_000, 1_000)")


if __name__ == "__main__":
    main()
