import numpy as np
from playwright.sync_api import expect

from .lab import pixels

HOSTILE = "<img src=x onerror=alert(1)>"


def test_sliders_redraw_and_reach_python(notebook):
    widget = notebook.show(
        "fit = poe.simulate(genes=3, samples=60, seed=0).truth\n"
        f"fit.genes['symbol'] = [{HOSTILE!r}, 'B', 'C']\n"
        "lab = poe.MixtureLab(fit, 'gene1'); lab"
    )
    fitted = pixels(widget)
    widget.get_by_label("π⁺ share").press("End")
    notebook.until("lab.pi_over == 0.95 and lab.pi_under < 0.01")
    notebook.until(lambda: not np.array_equal(pixels(widget), fitted))
    widget.get_by_role("button", name="Fitted values").press("Enter")
    notebook.until(lambda: np.array_equal(pixels(widget), fitted))

    assert b"&lt;img src=x" in notebook.export(widget, "Picture as SVG")
    assert b"p_under,p_over" in notebook.export(widget, "Table as CSV")

    notebook.run("lab.sigma = 0.77")
    notebook.reload()
    expect(widget.get_by_label("σ noise")).to_have_attribute("aria-valuetext", "0.77")
    widget.get_by_label("Find a gene").fill("gene2")
    widget.get_by_label("Find a gene").press("Enter")
    notebook.until("lab.mu == fit.genes.loc['gene2', 'mu']")
