"""From running a cell to pixels, for the profile builder and the explorer, in real JupyterLab.

Run `python benchmarks/explorer.py` on an idle machine. It needs Chromium and the dev extras.
"""

import sys
from pathlib import Path
from statistics import median

from heatmap import RUN_UNTIL_PAINTED

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
from lab import Notebook, scratch_notebook

REPEATS = 2
PAINTED = "canvas[data-painted]"

SETUP = """
import poe_nb as poe

lung, leukemia = poe.datasets.lung(), poe.datasets.leukemia()
fit = poe.fit(leukemia, progress=False)
genes = fit.poe.var(axis=1).nlargest(10).index
"""

CASES = [
    ("ProfileBuilder, 3 genes", "poe.ProfileBuilder(fit, genes[:3])", PAINTED),
    ("ProfileBuilder, 10 genes", "poe.ProfileBuilder(fit, genes)", PAINTED),
    ("explore(), the chooser", "poe.explore()", ".poe-ex-card"),
    ("explore(fit), 12,625 × 128, all parts", "poe.explore(fit)", f".poe-part-builder {PAINTED}"),
    ("explore(study), 1,543 × 203, the live heatmap", "poe.explore(lung)", PAINTED),
]


def seconds_to_pixels(notebook: Notebook, code: str, selector: str) -> float:
    notebook.clear()
    notebook.add_cell(f"shown = {code}; shown")
    seconds: float = notebook.page.evaluate(RUN_UNTIL_PAINTED, selector)
    notebook.run("shown.close()")
    return seconds


def main() -> None:
    with scratch_notebook() as notebook:
        notebook.run(SETUP)
        for name, code, selector in CASES:
            first, *later = (
                seconds_to_pixels(notebook, code, selector) for _ in range(1 + REPEATS)
            )
            print(f"Cell to pixels, {name}: {median(later):.2f} s ({first:.2f} s the first time)")


if __name__ == "__main__":
    main()
