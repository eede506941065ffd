"""The widgets of the mining and profile tutorials do what their prose invites a student to try."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
COMPILING_MS = 120_000


@contextmanager
def run_as_far_as(lab, name, widget_name):
    """The notebook and its widget. The later cells are left to tests/notebooks."""
    with lab.notebook(NOTEBOOKS / name) as notebook:
        notebook.page.evaluate(
            """(text) => {
                const cells = jupyterapp.shell.currentWidget.content;
                const has = (cell) => cell.model.sharedModel.getSource().includes(text);
                cells.activeCellIndex = cells.widgets.findIndex(has) + 1;
                jupyterapp.commands.execute("notebook:run-all-above");
            }""",
            f"poe.{widget_name}(",
        )
        widget = notebook.page.locator(".poe").first
        widget.locator("canvas[data-painted]").first.wait_for(timeout=COMPILING_MS)
        yield notebook, widget
        expect(notebook.page.locator("[data-mime-type$='jupyter.stderr']")).to_have_count(0)


def test_mining_for_rarer_groups_keeps_a_pinned_set(lab):
    with run_as_far_as(lab, "06_mining.ipynb", "MiningPlot") as (notebook, widget):
        first = widget.get_by_role("group", name="Set 1")
        first.get_by_role("button", name="Pin", exact=True).click()
        notebook.until("plot.pinned == [found.genes(1)]")
        widget.get_by_role("slider", name="Over").fill("0.05")
        notebook.until("plot.found.settings['over'] == 0.05")
        assert notebook.value("plot.found.genes(1) == found.genes(1)")
        assert notebook.value("bool(plot.found.sets['over'].min() < found.sets['over'].min())")


def test_a_fourth_gene_splits_profiles_and_keeps_the_classes(lab):
    with run_as_far_as(lab, "07_profiles.ipynb", "ProfileBuilder") as (notebook, widget):
        expect(notebook.page.locator(".vega-embed canvas, .vega-embed svg").first).to_be_visible()
        expect(widget).to_contain_text("neuroendocrine")
        classes = notebook.value("list(builder.classes)")
        widget.get_by_role("combobox", name="Add a gene").fill("MAGEA4")
        notebook.page.keyboard.press("Enter")
        notebook.until("len(builder.profiles.table) == 81")
        assert notebook.value("list(builder.classes)") == classes
