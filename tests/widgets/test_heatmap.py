import gc
import struct
import weakref

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import poe_nb as poe

from .planted import HOSTILE, planted_scores


@pytest.fixture
def scores():
    return planted_scores()


@pytest.fixture(autouse=True)
def close_widgets():
    yield
    ipywidgets.Widget.close_all()


def run_code(heatmap, **variables):
    exec(heatmap.code(), variables)
    return variables["shown"]


def ask(heatmap, method, *args):
    """What the browser would get back."""
    replies = []
    heatmap.send = replies.append
    heatmap._handle_custom_msg({"id": "1", "method": method, "args": args}, [])
    return replies[0]


def test_a_study_opens_centred_and_scores_open_on_poe(scores):
    given = {"gene_order": "given", "sample_order": "given"}
    pd.testing.assert_frame_equal(poe.Heatmap(scores, **given).table(), scores.poe)
    expected = scores.expression.sub(scores.expression.median(axis=1), axis=0)
    np.testing.assert_allclose(poe.Heatmap(scores.expression, **given).table(), expected, atol=1e-5)


def test_clustering_gathers_blocks_and_holds_across_scales(scores):
    heatmap = poe.Heatmap(scores)
    table = heatmap.table()
    assert np.ptp(table.index.get_indexer([f"g{gene}" for gene in range(5)])) == 4
    heatmap.scale = "denoised"
    assert heatmap.table().index.equals(table.index)
    assert not heatmap.table().equals(table)


def test_samples_are_ordered_by_an_annotation_or_a_gene(scores):
    heatmap = poe.Heatmap(scores, sample_order="age")
    assert heatmap.table().columns.tolist() == scores.samples.index[::-1].tolist()
    heatmap.sample_order = "sym0"
    assert scores.expression.loc["g0", heatmap.table().columns].is_monotonic_increasing


def test_a_gene_and_an_annotation_of_one_name_can_be_told_apart(scores):
    scores.samples["g0"] = range(20)
    heatmap = poe.Heatmap(scores, sample_order="g0")
    assert heatmap.table().columns.equals(scores.samples.index)
    ask(heatmap, "_order_samples", "gene", 0)
    assert heatmap.sample_order == ("gene", "g0")
    assert not heatmap.table().columns.equals(scores.samples.index)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": "denoised", "beside": "original", "sample_order": HOSTILE[0]},
        {"sample_order": HOSTILE[2], "gene_order": "given", "gene_window": (2.5, 9)},
        {"genes": ["SYM3", "g11", HOSTILE[1]], "sample_order": "given", "sample_window": (15, 25)},
    ],
)
def test_the_code_reproduces_the_table(scores, options):
    heatmap = poe.Heatmap(scores, **options)
    pd.testing.assert_frame_equal(run_code(heatmap, fit=scores)[-1], heatmap.table())


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (30, 8)])
def test_a_bare_array_of_any_shape_works_with_integer_ids(shape):
    array = np.random.default_rng(0).normal(size=shape)
    heatmap = poe.Heatmap(array, selected_genes=np.array([0]), selected_samples=0, sample_order=0)
    assert (heatmap.selected_genes, heatmap.selected_samples) == ([0], [0])
    pd.testing.assert_frame_equal(run_code(heatmap, data=array)[0], heatmap.table())


def test_the_selection_is_ids_in_python_and_positions_in_the_browser(scores):
    heatmap = poe.Heatmap(scores, selected_genes=["SYM7", "g2", "g7"])
    assert heatmap.selected_genes == ["g7", "g2"]
    assert heatmap.get_state("selected_genes") == {"selected_genes": struct.pack("<2i", 7, 2)}
    heatmap.set_state({"selected_samples": [3, 1], "selected_genes": b""})
    assert (heatmap.selected_genes, heatmap.selected_samples) == ([], ["s3", "s1"])


def test_two_heatmaps_can_be_linked(scores):
    one, other = poe.Heatmap(scores), poe.Heatmap(scores.expression)
    ipywidgets.link((one, "selected_genes"), (other, "selected_genes"))
    one.selected_genes = "SYM4"
    assert other.selected_genes == ["g4"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"selected_genes": ["SYM400"]}, ValueError, "No gene has"),
        ({"selected_samples": ["nobody"]}, ValueError, "no sample 'nobody'"),
        ({"tracks": ["sex"]}, ValueError, "There are: group"),
        ({"sample_order": "sex"}, ValueError, r"annotation \(group"),
        ({"sample_order": ["s1", "s2"]}, ValueError, "must be"),
        ({"gene_window": (5, 2)}, ValueError, "start < stop"),
        ({"colours": "red"}, TypeError, "no option 'colours'.*palette"),
    ],
)
def test_bad_options_are_named(scores, options, error, message):
    with pytest.raises(error, match=message):
        poe.Heatmap(scores, **options)


def test_a_study_has_no_poe_and_nothing_to_replay(scores):
    heatmap = poe.Heatmap(scores.expression)
    with pytest.raises(ValueError, match="needs a fit"):
        heatmap.scale = "poe"
    assert "finished fit" in ask(heatmap, "replay")["error"]


def test_a_cell_has_exact_numbers_and_a_missing_one_has_none(scores):
    heatmap = poe.Heatmap(scores)
    cell = ask(heatmap, "_cell", 0, 0)["result"]
    assert (cell["under"], cell["normal"], cell["over"]) == (0, 0, 1)
    assert cell["value"] == scores.expression.iat[0, 0]
    assert ask(heatmap, "_cell", 20, 0)["result"] == {}


def test_the_browser_can_call_only_what_is_meant_for_it(scores):
    assert "does not answer" in ask(poe.Heatmap(scores), "close")["error"]


def test_the_output_holds_a_picture_beside_the_widget(scores):
    bundle, _ = poe.Heatmap(scores)._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in bundle


def test_closing_lets_go_of_the_data_and_of_the_widget():
    heatmap = poe.Heatmap(planted_scores())
    data, widget = weakref.ref(heatmap.scores.poe), weakref.ref(heatmap)
    heatmap.close()
    gc.collect()
    assert data() is None
    assert not heatmap._panel
    del heatmap
    gc.collect()
    assert widget() is None
