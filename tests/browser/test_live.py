from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from .lab import pixels

TOUR = Path(__file__).parents[2] / "notebooks" / "01_tour.ipynb"
COMPILING_MS = 120_000


def pale_share(widget):
    """How much of the middle of the matrix has about the colour of "normal"."""
    return (pixels(widget)[100:400, 100:550].min(axis=2) > 225).mean()


@pytest.mark.parametrize("subshells", ["perCommTarget", "disabled"])
def test_a_run_can_be_watched_steered_and_replayed(lab, subshells):
    with lab.notebook(subshells=subshells) as notebook:
        widget = notebook.show(
            "import time, poe_nb as poe\n"
            "run = poe.fit(poe.simulate(genes=300, samples=60, seed=0), background=True, pace=2)\n"
            "h = poe.Heatmap(run); h"
        )

        def press(name):
            widget.get_by_role("button", name=name, exact=True).click()

        expect(widget).to_contain_text("Warming up", timeout=COMPILING_MS)
        press("Pause")
        expect(widget).to_contain_text("Paused at sweep")
        sweep, noisy = notebook.value("run.progress.sweep"), pale_share(widget)
        press("Step one sweep")
        expect(widget).to_contain_text(f"Paused at sweep {sweep + 1} ")

        # Frames keep coming while a cell is busy.
        notebook.add_cell(
            "run.pace = 10; run.resume()\n"
            "while run.progress.sweep < 40: time.sleep(0.02)\n"
            "run.pause()"
        )
        notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        seen = set()
        notebook.until(lambda: seen.add(pixels(widget).tobytes()) or len(seen) > 3)
        expect(widget).to_contain_text("Paused at sweep 4", timeout=20_000)

        widget.locator("canvas").click(position={"x": 300, "y": 250})
        notebook.until("len(h.selected_genes) == 1")
        widget.get_by_label("Pace").select_option(label="Full speed")
        press("Resume")
        expect(widget).to_contain_text("Finished", timeout=30_000)
        assert pale_share(widget) > noisy + 0.15
        assert notebook.value("h.scores.poe.equals(run.wait().poe)")

        finished = pixels(widget)
        press("Replay")
        notebook.until(lambda: pale_share(widget) < noisy + 0.15)
        press("Stop")
        notebook.until(lambda: np.array_equal(pixels(widget), finished))


def test_the_tour_runs_from_top_to_bottom(lab):
    with lab.notebook(TOUR) as notebook:
        notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        live = notebook.page.locator(".poe").first
        expect(live).to_contain_text("Warming up", timeout=COMPILING_MS)
        live.get_by_label("Pace").select_option(label="Full speed")
        expect(live).to_contain_text("Finished", timeout=60_000)
        notebook.until("'classes' in globals()")
        # The live heatmap, and the explorer's four parts.
        expect(notebook.page.locator(".poe:has(canvas[data-painted])")).to_have_count(5)
        expect(notebook.page.locator("[data-mime-type$='jupyter.stderr']")).to_have_count(0)
        assert notebook.value("by_histology.loc['KRT5'].idxmax()") == "SQ"


def test_a_button_that_waits_for_a_busy_cell_says_so(lab):
    with lab.notebook() as notebook:
        widget = notebook.show("import time, poe_nb as poe; poe.Heatmap([[1, 2], [4, 3]])")
        notebook.add_cell("time.sleep(60)")
        notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        widget.get_by_role("button", name="Code").click()
        expect(widget.get_by_role("alert")).to_contain_text("Waiting for Python")
        notebook.command("notebook:interrupt-kernel")
        expect(widget.locator("pre")).to_contain_text("poe.draw_heatmap")
        expect(widget.get_by_role("alert")).to_be_hidden()
