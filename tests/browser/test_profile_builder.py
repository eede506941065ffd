import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from poe_nb.widgets.colours import PALETTES

from ..widgets.planted import HOSTILE
from .lab import pixels

PLANTED = Path(__file__).parents[1] / "widgets" / "planted.py"
OVER = ImageColor.getrgb(PALETTES["blue-red"]["light"][-1])


def show(notebook, options):
    notebook.run(f"exec(open({str(PLANTED)!r}).read()); scores = planted_scores()")
    return notebook.show(f"b = poe.ProfileBuilder(scores, {options}); b")


def test_from_search_to_named_classes_by_pointer_and_keys(notebook):
    widget, keys = show(notebook, "genes=['g10']"), notebook.page.keyboard
    widget.get_by_role("combobox", name="Add a gene").fill("sym0")
    keys.press("Enter")
    widget.get_by_role("button", name="Move SYM0 earlier").click()
    expect(widget.locator(".poe-pb-chip").first).to_contain_text("SYM0")
    assert notebook.value("b.genes") == ["g0", "g10"]

    y, x = np.argwhere((pixels(widget) == OVER).all(axis=2))[0].tolist()
    widget.locator("canvas").click(position={"x": x + 5, "y": y + 5})
    expect(widget).to_contain_text("Selected: 1 profile, 5 samples")
    widget.get_by_label("Class name").fill(HOSTILE[0])
    widget.get_by_role("button", name="Merge into class").click()
    expect(widget.locator(".poe-pb-classes")).to_contain_text(HOSTILE[0])

    for key in ("Home", "ArrowDown", "Space", "Enter"):
        keys.press(key)
    keys.type("low")
    keys.press("Enter")
    notebook.until(f"list(b.classes) == {[HOSTILE[0]] * 5 + ['other'] * 10 + ['low'] * 5}")
    widget.get_by_role("button", name="Remove SYM10").click()
    notebook.until(f"list(b.merged) == {HOSTILE[:1]}")
    expect(widget).to_contain_text("the class “low” is set aside")
    widget.get_by_role("button", name="Undo").click()
    notebook.until("'low' in b.merged")
    assert widget.locator("img").count() == 0


def test_survival_exports_a_second_view_and_a_reload(notebook):
    widget = show(notebook, "genes=['g0', 'g37'], merged={'=1+1': {'g0': 'over'}}")
    rows = list(csv.DictReader(io.StringIO(notebook.export(widget, "CSV").decode("utf-8-sig"))))
    assert [row["class"] for row in rows[4:6]] == ["'=1+1", "other"]
    notebook.run("scores.samples['alpha'] = 1; b.event = 'alpha'")
    widget.get_by_role("button", name="Survival").click()
    widget.get_by_label("Time").select_option(label="age")
    notebook.until("b._panel['kind'] == 'survival'")
    texts = list(ElementTree.fromstring(notebook.export(widget, "SVG")).itertext())
    chi, df, p = notebook.value("poe.kaplan_meier(scores, b.classes, 'age', 'alpha').log_rank")
    title = f"Log-rank p = {p:.2g} (χ² = {chi:.3g}, {df} df)"
    assert {title, "At risk", "=1+1", "15"} <= set(texts)
    assert Image.open(io.BytesIO(notebook.export(widget, "PNG"))).width > 2000

    before = pixels(widget)
    assert np.array_equal(pixels(notebook.show("b")), before)
    notebook.reload()
    expect(notebook.page.locator(".poe canvas[data-painted]")).to_have_count(2, timeout=30_000)
    assert np.array_equal(pixels(widget), before)
