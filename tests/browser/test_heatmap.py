import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from poe_nb.widgets.colours import MISSING, PALETTES

from ..widgets.planted import HOSTILE
from .lab import pixels

UNDER, _, NORMAL, _, OVER = PALETTES["blue-red"]["light"]
PLANTED = Path(__file__).parents[1] / "widgets" / "planted.py"


class Grid:
    """A heatmap of `planted_scores`, as given, whose cells are located by its pixels alone."""

    def __init__(self, notebook, options=""):
        notebook.run(f"exec(open({str(PLANTED)!r}).read()); scores = planted_scores()")
        self.notebook, self.page = notebook, notebook.page
        self.widget = notebook.show(
            f"h = poe.Heatmap(scores, gene_order='given', sample_order='given', {options}); h"
        )
        self.canvas = self.widget.locator("canvas")
        self.left, self.top, right, bottom = patch(self.widget, OVER)
        self.width, self.height = (right - self.left) / 5, (bottom - self.top) / 5

    def point(self, gene, sample):
        return self.left + (sample + 0.5) * self.width, self.top + (gene + 0.5) * self.height

    def colour(self, gene, sample):
        x, y = self.point(gene, sample)
        return f"#{bytes(pixels(self.widget)[int(y), int(x)]).hex()}"

    def move(self, gene, sample):
        box, (x, y) = self.canvas.bounding_box(), self.point(gene, sample)
        self.page.mouse.move(box["x"] + x, box["y"] + y, steps=2)

    def drag(self, start, end):
        self.move(*start)
        self.page.mouse.down()
        self.move(*end)
        self.page.mouse.up()

    def click(self, gene, sample):
        self.drag((gene, sample), (gene, sample))

    def press(self, name):
        self.widget.get_by_role("button", name=name, exact=True).click()

    def expect_selection(self, genes, samples):
        wanted = [f"g{gene}" for gene in genes], [f"s{sample}" for sample in samples]
        self.notebook.until(f"(h.selected_genes, h.selected_samples) == {wanted}")


def patch(widget, colour):
    """The left, top, right and bottom of the solid area of a colour."""
    mask = (pixels(widget) == ImageColor.getrgb(colour)).all(axis=2)
    rows = np.flatnonzero(mask.sum(axis=1) > 20)
    columns = np.flatnonzero(mask[rows].sum(axis=0) > len(rows) / 2)
    return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1


def texts(notebook, widget):
    svg = ElementTree.fromstring(notebook.export(widget, "SVG"))
    return [element.text for element in svg.iterfind(".//{*}text")]


@pytest.fixture
def grid(notebook):
    return Grid(notebook)


def test_cells_have_their_colours_in_each_palette_scale_and_theme(notebook, grid):
    cells = [(2, 2), (12, 17), (30, 10), (20, 3)]
    assert [grid.colour(*cell) for cell in cells] == [OVER, UNDER, NORMAL, MISSING]
    notebook.set_theme("Dark")
    notebook.until(lambda: grid.colour(30, 10) == PALETTES["blue-red"]["dark"][2])
    notebook.set_theme("Light")
    notebook.until(lambda: grid.colour(30, 10) == NORMAL)

    grid.press("Display")
    grid.widget.get_by_label("Colours").select_option("green-red")
    assert [grid.colour(*cell) for cell in cells] == ["#ff1414", "#00f000", "#000000", MISSING]
    grid.press("Original")
    notebook.until(lambda: len({grid.colour(30, sample) for sample in range(4)}) > 1)
    assert notebook.value("[h.scale, h.palette]") == ["original", "green-red"]


def test_the_mouse_selects_cells_blocks_names_and_groups(grid):
    grid.click(3, 7)
    grid.expect_selection([3], [7])
    grid.drag((10, 15), (14, 17))
    grid.expect_selection(range(10, 15), range(15, 18))
    grid.page.keyboard.down("Control")
    grid.click(30, 21)
    grid.page.keyboard.up("Control")
    grid.expect_selection([*range(10, 15), 30], range(15, 18))
    grid.click(-2.6, 1)
    grid.expect_selection([*range(10, 15), 30], range(5))
    grid.press("Clear")
    grid.expect_selection([], [])


def test_a_selection_from_python_is_drawn(notebook, grid):
    before = pixels(grid.widget)
    notebook.run("h.selected_genes = ['SYM30']")
    expect(grid.widget).to_contain_text("Selected: SYM30")
    changed = np.flatnonzero((pixels(grid.widget) != before)[:, grid.left + 9].any(axis=1))
    assert changed.mean() == pytest.approx(grid.point(30, 0)[1], abs=grid.height / 2)


def test_the_keyboard_selects_zooms_and_finds_without_touching_the_notebook(notebook, grid):
    cells = notebook.page.locator(".jp-Notebook .jp-Cell").count()
    grid.canvas.focus()
    for key in ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]:
        grid.page.keyboard.press(key)
    grid.expect_selection([1], [1])
    for key in ["Shift+ArrowDown", "Shift+ArrowDown", "a", "d", "d", "+"]:
        grid.page.keyboard.press(key)
    grid.expect_selection([1, 2, 3], [1])
    notebook.until("h.gene_window and round(h.gene_window[1] - h.gene_window[0]) == 20")
    grid.page.keyboard.press("/")
    grid.page.keyboard.type("sym33\n")
    grid.expect_selection([33], [1])
    notebook.until("'g33' in h.table().index")
    assert notebook.page.locator(".jp-Notebook .jp-Cell").count() == cells


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(notebook, grid):
    grid.click(30, 10)
    grid.page.mouse.wheel(0, -100)
    notebook.until("h.gene_window")
    start, stop = notebook.value("h.gene_window")
    assert start + (stop - start) * 30.5 / 40 == pytest.approx(30.5, abs=0.3)
    assert notebook.value("h.sample_window") is None
    grid.drag((5, 10), (35, 10))
    notebook.until("h.gene_window[0] == 0")
    assert grid.colour(6, 2) == OVER
    grid.press("Show all")
    notebook.until("h.gene_window is None")


def test_the_tooltip_gives_exact_numbers(notebook, grid):
    grid.move(12, 17)
    tooltip = grid.widget.locator(".poe-tooltip")
    value = notebook.value("float(scores.expression.iat[12, 17])")
    for text in ["SYM12", "s17", f"value{value:.2f}", "P(under)1.00P(normal)0.00P(over)0.00"]:
        expect(tooltip).to_contain_text(text)


def test_a_branch_of_the_zoomed_tree_selects_its_genes(notebook, grid):
    notebook.run(
        "h.gene_order = 'clustered'\n"
        "first = int(h.table().index.get_indexer([f'g{gene}' for gene in range(5)]).min())\n"
        "h.gene_window = (first, first + 5)"
    )
    notebook.until(lambda: patch(grid.widget, OVER)[3] > grid.top + 200)
    left, top, _, bottom = patch(grid.widget, OVER)
    grid.canvas.click(position={"x": float(left - 15), "y": float(top + bottom) / 2})
    notebook.until("sorted(h.selected_genes) == ['g0', 'g1', 'g2', 'g3', 'g4']")


def test_ordering_from_the_menu_moves_the_columns(notebook, grid):
    grid.press("Order")
    grid.widget.get_by_label("Samples", exact=True).select_option(label="By age")
    notebook.until(lambda: grid.colour(2, 17) == OVER)
    assert notebook.value("h.sample_order") == "age"


def test_the_browser_reorders_the_cells_just_as_python_would(notebook, grid):
    for change in ("h.gene_order = 'clustered'", "h.sample_order = 'age'", "h.genes = some"):
        before = pixels(grid.widget)
        notebook.run(f"some = scores.genes.index[::-2]; {change}")
        notebook.until(lambda before=before: (pixels(grid.widget) != before).any())
        orders = "genes=h.genes, gene_order=h.gene_order, sample_order=h.sample_order"
        fresh = notebook.show(f"poe.Heatmap(scores, tracks=h.tracks, {orders})")
        assert (pixels(fresh) == pixels(grid.widget)).all()


def test_hostile_labels_stay_text_on_screen_and_in_every_export(notebook, grid):
    notebook.run("h.gene_window = (30, 40); h.selected_genes = 'g37'")
    expect(grid.widget).to_contain_text(f"Selected: {HOSTILE[0]}")
    grid.move(30, 1)
    expect(grid.widget.locator(".poe-tooltip")).to_contain_text(f"{HOSTILE[0]}g37")
    grid.widget.get_by_role("combobox", name="Find a gene").fill("<img")
    expect(grid.widget.get_by_role("listbox")).to_contain_text(HOSTILE[0])
    assert grid.widget.locator("img").count() == 0

    assert {"=1+1", "SYM30", "s19"} <= set(texts(notebook, grid.widget))
    rows = list(csv.reader(io.StringIO(notebook.export(grid.widget, "CSV").decode("utf-8-sig"))))
    assert [row[1] for row in rows[-3:]] == [HOSTILE[0], "'=1+1", HOSTILE[2]]
    assert len(rows) == 11


def test_the_png_is_the_view_and_the_code_runs(notebook, grid):
    picture = Image.open(io.BytesIO(notebook.export(grid.widget, "PNG"))).convert("RGB")
    x, y = grid.point(12, 17)
    assert picture.getpixel((3 * x, 3 * y)) == ImageColor.getrgb(UNDER)
    grid.press("Code")
    expect(grid.widget.locator("pre")).to_contain_text("scores.poe")
    cell = notebook.run(grid.widget.locator("pre").inner_text())
    expect(cell.locator("img")).to_be_visible()
    assert notebook.value("shown[0].equals(h.table())")


def test_a_small_block_shows_among_many_genes_and_names_wait_for_room(notebook, grid):
    widget = notebook.show(
        "big = planted_scores(12_625, 128)\n"
        "h = poe.Heatmap(big, gene_order='given', sample_order='given', tracks=[]); h"
    )
    top_rows = pixels(widget)[12:15, 50].astype(int)
    assert (top_rows[:, 0] - top_rows[:, 2]).max() > 80
    assert "SYM2" not in texts(notebook, widget)
    notebook.run("h.gene_window = (0, 30)")
    assert "SYM2" in texts(notebook, widget)


def test_two_views_agree_survive_a_reload_and_go_when_closed(notebook, grid):
    second = notebook.show("import ipywidgets; ipywidgets.VBox([h])")
    second.get_by_role("button", name="Zoom in on genes").click()
    notebook.until("h.gene_window")
    notebook.run("h.selected_samples = ['s3']")
    expect(grid.widget).to_contain_text("Selected: s3")
    before = pixels(second)
    np.testing.assert_array_equal(pixels(grid.widget), before)

    notebook.reload()
    expect(notebook.page.locator("canvas[data-painted]")).to_have_count(2, timeout=30_000)
    notebook.until(lambda: np.array_equal(pixels(second), before))
    second.get_by_role("button", name="Clear").click()
    grid.expect_selection([], [])
    notebook.run("h.close()")
    expect(notebook.page.locator(".poe")).to_have_count(0)


def test_an_export_has_the_whole_legend_and_what_tells_samples_apart(notebook, grid):
    widget = notebook.show(
        "import pandas as pd\n"
        "ids = [f'TCGA-AH-{6500 + n}-01A-11R-A155-07' for n in range(20)]\n"
        "sites = pd.DataFrame({'site': [f'site {n % 10}' for n in range(20)]}, ids)\n"
        "poe.Heatmap(poe.Study(scores.expression.set_axis(ids, axis=1), sites), height=240)"
    )
    written = texts(notebook, widget)
    assert {f"site {n}" for n in range(10)} <= set(written)
    assert len({text for text in written if text and "…" in text}) == 20
