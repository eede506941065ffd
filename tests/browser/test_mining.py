"""The mining plot, and the gene view that it shares its chart with."""

import numpy as np
from PIL import ImageColor
from playwright.sync_api import expect

from ..widgets.planted import HOSTILE
from .lab import pixels
from .test_heatmap import OVER, PLANTED, patch, texts


def show(notebook, code):
    notebook.run(f"exec(open({str(PLANTED)!r}).read()); scores = planted_scores()")
    return notebook.show(code)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_genes_are_clicked_and_chosen_and_sets_are_pinned_and_dropped(notebook):
    widget = show(notebook, "m = poe.MiningPlot(scores, under=0, over=0.25, tracks=[]); m")
    canvas, first = widget.locator("canvas"), widget.get_by_role("group", name="Set 1")
    mask = (pixels(widget)[:100, :550] == ImageColor.getrgb(OVER)).all(axis=2)
    top, left = np.argwhere(mask).min(axis=0).tolist()
    canvas.click(position={"x": left + 5, "y": top + 32})
    notebook.until("m.gene == 'g2' and m.selected_genes == ['g2']")
    canvas.click(position={"x": 18, "y": top + 45})
    canvas.press("ArrowDown")
    canvas.press("Enter")
    notebook.until("m.genes == ['g3', 'g4']")
    press(widget, "Take SYM3 from the profile")
    press(first, "Reseed")
    notebook.until("m.seeds == ['g4'] and m.genes == ['g4']")
    press(first, "Pin")
    expect(first.get_by_role("button", name="Pin")).to_have_attribute("aria-pressed", "true")
    widget.get_by_role("slider", name="Genes a set").press("Home")
    notebook.until("m.size == 1 and m.found.sets['genes'].tolist() == [5, 1]")
    press(first, "Drop")
    notebook.until("m.dropped == ['g4'] and m.found.genes(1) == ['g10']")
    press(widget, "Restore 1 dropped set")
    notebook.until("m.dropped == []")


def test_a_fast_drag_ends_on_its_last_value_and_the_map_moves_both_sliders(notebook):
    widget = show(
        notebook, "m = poe.MiningPlot(scores); seen = []; m.observe(seen.append, 'found'); m"
    )
    over = widget.get_by_role("slider", name="Over")
    over.evaluate(
        """(input) => {
            for (let step = 0; step <= 40; step++) {
                input.value = step / 100;
                input.dispatchEvent(new Event("input"));
            }
        }"""
    )
    notebook.until("m.over == 0.4")
    assert notebook.value("[change.new.settings['over'] for change in seen]") == [0, 0.4]
    canvas = widget.locator("canvas")
    canvas.click(position={"x": canvas.bounding_box()["width"] - 15, "y": 42})
    notebook.until("(m.under, m.over) == (0.5, 0.5)")
    notebook.run("m.over = 0.1")
    expect(over).to_have_value("0.1")


def test_names_stay_text_and_two_views_survive_a_reload(notebook):
    widget = show(notebook, "m = poe.MiningPlot(scores, pinned=[HOSTILE], genes=HOSTILE); m")
    assert {HOSTILE[1], "Set 2", "SYM0"} <= set(texts(notebook, widget))
    assert b",'=1+1," in notebook.export(widget, "CSV")
    assert notebook.export(widget, "PNG").startswith(b"\x89PNG")
    expect(widget.get_by_role("group", name="Genes for the profile")).to_contain_text(HOSTILE[0])
    assert widget.locator("img").count() == 0
    notebook.show("m")
    before = patch(widget, OVER)
    notebook.reload()
    views = notebook.page.locator(".poe-mining")
    expect(views.locator("canvas[data-painted]")).to_have_count(2, timeout=30_000)
    assert patch(views.first, OVER) == before
    views.first.get_by_role("slider", name="Sets").press("ArrowRight")
    expect(views.last.get_by_role("slider", name="Sets")).to_have_value("5")
    notebook.run("m.close()")
    expect(views).to_have_count(0)


def test_the_gene_view_finds_genes_and_selects_samples(notebook):
    widget = show(notebook, "g = poe.GeneView(scores, '=1+1'); g")
    assert {HOSTILE[1], "No fitted mixture"} <= set(texts(notebook, widget))
    notebook.run("scores.genes[['sigma', 'pi_under', 'pi_over']] = 0.3, 0.01, 0.25")
    notebook.run("scores.genes[['kappa_under', 'kappa_over']] = 4.0")
    widget.get_by_role("combobox", name="Find a gene").fill("sym1")
    notebook.page.keyboard.press("Enter")
    expect(widget).to_contain_text("0% under, 25% over")
    assert "π⁺ 25.0%" in texts(notebook, widget)
    canvas = widget.locator("canvas")
    start, end = ({"x": x, "y": 150} for x in (450, 680))
    canvas.drag_to(canvas, source_position=start, target_position=end)
    notebook.until("sorted(g.selected_samples) == ['s0', 's1', 's2', 's3', 's4']")
    for key in ("Escape", "Home", "Enter"):
        canvas.press(key)
    notebook.until("g.selected_samples == [scores.expression.loc['g1'].idxmin()]")
    expect(widget.get_by_role("status")).to_contain_text(HOSTILE[0])
