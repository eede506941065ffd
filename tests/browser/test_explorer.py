import numpy as np
import pandas as pd
from playwright.sync_api import expect

FIT_MS = 120_000


def test_from_a_shipped_study_to_a_linked_workspace(notebook):
    workspace = notebook.run("e = poe.explore(); e").locator(".poe-workspace")
    workspace.get_by_role("button", name="West breast study").click()
    expect(workspace.locator(".poe-part-builder canvas[data-painted]")).to_be_visible(
        timeout=FIT_MS
    )
    expect(workspace.locator(".poe")).to_have_count(5)
    # Notebook 7 does this by itself to any tall output.
    notebook.command("notebook:enable-output-scrolling")
    scrolled = notebook.page.locator(".jp-mod-outputsScrolled .jp-Cell-outputArea")
    assert scrolled.bounding_box()["height"] >= workspace.bounding_box()["height"]

    workspace.locator(".poe-part-builder canvas").press("Space")
    commonest = notebook.value("int(e.builder.profiles.table['samples'].max())")
    expect(workspace.locator(".poe-part-heatmap")).to_contain_text(f"{commonest} samples")
    workspace.locator(".poe-part-heatmap").get_by_role("combobox", name="Find a gene").fill("GATA3")
    notebook.page.keyboard.press("Enter")
    notebook.until("e.fit.genes['symbol'][e.gene_view.gene] == 'GATA3'")

    workspace.get_by_role("button", name="Code").first.click()
    expect(workspace.locator(".poe-code").first).to_contain_text("poe.datasets.breast()")
    notebook.run("e")
    notebook.reload()
    builders = notebook.page.locator(".poe-workspace .poe-part-builder")
    expect(builders).to_contain_text(["Selected: 1 profile"] * 2, timeout=60_000)
    notebook.run("e.close()")
    expect(notebook.page.locator(".poe")).to_have_count(0)


def test_a_bad_file_is_explained_and_one_over_the_socket_limit_arrives(notebook, tmp_path):
    values = np.random.default_rng(0).normal(8, 1, (300, 20))
    matrix = pd.DataFrame(values).add_prefix("s").add_prefix("g", axis=0).rename_axis("gene")
    matrix.insert(0, "description", "long " * 8000)
    matrix.to_csv(large := tmp_path / "large.csv")
    assert large.stat().st_size > 11 * 2**20
    arms = pd.DataFrame({"arm": ["a", "b"] * 10}, pd.Index(matrix.columns[1:], name="sample"))
    arms.to_csv(tmp_path / "arms.csv")
    (bad := tmp_path / "bad.csv").write_text("nothing of use")

    workspace = notebook.run("e = poe.explore(); e").locator(".poe-workspace")
    workspace.get_by_label("Expression matrix").set_input_files(bad)
    workspace.get_by_role("button", name="Open and fit").click()
    expect(workspace.get_by_role("alert")).to_contain_text("bad.csv: ", timeout=20_000)

    workspace.get_by_label("Expression matrix").set_input_files(large)
    workspace.get_by_label("Sample annotations").set_input_files(tmp_path / "arms.csv")
    workspace.get_by_role("button", name="Open and fit").click()
    expect(workspace).to_contain_text("300 genes × 20 samples", timeout=FIT_MS)
    notebook.until("e.fit is not None", seconds=120)
    np.testing.assert_allclose(notebook.value("e.fit.expression.values.tolist()"), values, 1e-6)
    assert notebook.value("e.tracks") == ["arm"]
    notebook.run("e.close()")
