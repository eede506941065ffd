"""What running a cell again, or restarting the kernel, leaves behind."""

import pytest
from playwright.sync_api import expect

from .lab import KERNEL

OPEN = "len(ipywidgets.widgets.widget._instances)"
THREADS = "[t.name for t in threading.enumerate() if t.name.startswith('poe')]"


@pytest.fixture
def notebook(notebook):
    notebook.run("import ipywidgets, threading, poe_nb as poe; study = poe.simulate(60, 20)")
    return notebook


@pytest.mark.parametrize(
    "code",
    [
        "poe.explore(study, pace=0.5)",
        "h = poe.Heatmap(poe.fit(study, background=True, pace=1)); h",
    ],
)
def test_a_cell_that_is_run_again_leaves_no_widget_or_fit_behind(notebook, code):
    notebook.run(code)
    at_first = notebook.value(OPEN)
    for _ in range(3):
        notebook.command("notebook:run-cell")
    assert notebook.value(OPEN) == at_first
    notebook.until(f"{THREADS}.count('poe-fit') == 1", seconds=120)
    expect(notebook.page.locator(".poe canvas[data-painted]")).to_have_count(1)

    notebook.clear()
    notebook.run("h = None")
    assert notebook.value(OPEN) == 0
    notebook.until(f"not {THREADS}")


def test_a_widget_that_code_or_another_cell_still_has_stays_open(notebook):
    notebook.run("kept = []")
    elsewhere = notebook.show("poe.Heatmap(study)")
    notebook.run("kept.append(poe.Heatmap(study)); kept[-1]")
    notebook.command("notebook:run-cell")
    first = notebook.show("kept[0]")
    notebook.reload()
    for widget in (elsewhere, first):
        widget.get_by_role("button", name="Code").click()
        expect(widget.locator("pre")).to_contain_text("poe.draw_heatmap")


def test_after_a_restart_in_mid_fit_the_widget_says_what_to_do(notebook):
    widget = notebook.show("poe.Heatmap(poe.fit(study, background=True, pace=1))")
    expect(widget.get_by_role("progressbar")).to_be_visible()
    notebook.restart()
    expect(widget.get_by_role("alert")).to_contain_text("Run the cells again")
    expect(widget.get_by_role("progressbar")).to_be_hidden()


def test_with_subshells_a_button_stops_the_fit_that_a_cell_waits_for(lab):
    with lab.notebook(subshells="perCommTarget") as notebook:
        if not notebook.page.evaluate(f"{KERNEL}.supportsSubshells"):
            pytest.skip("This JupyterLab or ipykernel has no subshells.")
        widget = notebook.show(
            "import poe_nb as poe\n"
            "run = poe.fit(poe.simulate(60, 20), background=True, pace=1); poe.Heatmap(run)"
        )
        cell = notebook.add_cell("run.wait(progress=True)")
        notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        expect(cell).to_contain_text("warming up", timeout=120_000)
        widget.get_by_role("button", name="Stop").click()
        expect(cell).to_contain_text("Cut short", timeout=30_000)
