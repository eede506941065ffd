from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from ..widgets.platforms import FORMULA, MARKUP
from .lab import pixels

PLATFORMS = Path(__file__).parents[1] / "widgets" / "platforms.py"
SETUP = f"exec(open({str(PLATFORMS)!r}).read()); merged = planted_platforms()"


def test_controls_reach_python_and_python_reaches_the_page(notebook):
    notebook.run(SETUP)
    widget = notebook.show("view = poe.Comparison(merged); view")
    expect(widget.get_by_role("note")).to_contain_text(f"{MARKUP} differs from first")
    slider = widget.get_by_role("slider")
    slider.press("Home")
    for _ in range(8):
        slider.press("ArrowRight")
    notebook.until(f"view.threshold == {slider.input_value()}")
    expect(widget).to_contain_text(f"keeps {notebook.value('len(view.combined.genes)')} of 60")
    notebook.run("view.threshold = 0.3")
    expect(slider).to_have_value("0.3")

    canvas, first = widget.locator("canvas"), pixels(widget)
    canvas.press("/")
    notebook.page.keyboard.type("SYM33\n")
    widget.get_by_role("button", name="Z-scores").click()
    notebook.until("(view.gene, view.before) == ('g33', 'z_score')")
    notebook.until(lambda: (pixels(widget) != first).any())

    canvas.press("ArrowRight")
    canvas.press("Enter")
    lowest = "merged.across('g33').query('study == \"first\"')['z_score'].idxmin()"
    notebook.until(f"view.selected_samples == [{lowest}]")
    box = canvas.bounding_box()
    notebook.page.mouse.move(box["x"] + 5, box["y"] + 50)
    notebook.page.mouse.down()
    notebook.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 106, steps=2)
    notebook.page.mouse.up()
    notebook.until("set(view.selected_samples) == {s for s in merged.poe if s[:5] == 'first'}")


def test_exports_survives_a_reload_and_closes(notebook):
    notebook.run(SETUP)
    widget = notebook.show("view = poe.Comparison(merged, 'g0'); display(view); view")
    svg = ElementTree.fromstring(notebook.export(widget, "SVG"))
    # Long labels end in an ellipsis.
    assert {MARKUP[:14], FORMULA} <= {(node.text or "")[:14] for node in svg.iter()}
    assert Image.open(BytesIO(notebook.export(widget, "PNG"))).width > 2000
    assert f"'{FORMULA}:s1" in notebook.export(widget, "CSV").decode()
    widget.get_by_role("button", name="Code").click()
    expect(widget.locator("pre")).to_contain_text("merged.with_threshold(")
    notebook.reload()
    expect(notebook.page.locator(".poe canvas[data-painted]")).to_have_count(2, timeout=30_000)
    assert not notebook.page.locator(".poe img").count()
    notebook.run("view.close()")
    expect(notebook.page.locator(".poe")).to_have_count(0)


def test_charts_draw_without_a_network(notebook):
    notebook.run(SETUP)
    cell = notebook.run("poe.plots.platforms(merged) & poe.plots.clustered(merged)")
    cell.locator(".vega-embed canvas").wait_for()

    def cells_are_drawn():
        red, green, _ = pixels(cell.locator(".vega-embed")).transpose(2, 0, 1)
        return ((red > 120) & (green < 30)).sum() > 10_000

    notebook.until(cells_are_drawn)
