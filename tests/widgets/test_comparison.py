import gc
import json
import weakref

import numpy as np
import pandas as pd
import pytest

import poe_nb as poe

from .platforms import FORMULA, MARKUP, planted_platforms


@pytest.fixture(scope="module")
def combined():
    return planted_platforms()


@pytest.fixture
def view(combined):
    view = poe.Comparison(combined)
    yield view
    view.close()


def test_opens_on_the_most_reproducible_gene(view, combined):
    assert view.gene == combined.shared["integrative_correlation"].idxmax()
    assert (view.threshold, view.tracks) == (combined.threshold, ["study"])


def test_threshold_decides_the_genes_and_the_mixing(view, combined):
    correlation = combined.shared["integrative_correlation"]
    view.threshold = correlation.nlargest(12).min()
    assert set(view.combined.genes.index) == set(correlation.nlargest(12).index)
    assert view._mixing_panel["kept"] == 12
    assert view._mixing_panel["shares"] == view.combined.mixing().to_dict()
    view.gene = correlation.idxmin()
    assert "dropped" in view._gene_panel["note"]
    view.threshold = -1
    assert "kept" in view._gene_panel["note"]


def test_one_kept_gene_and_a_missing_value_can_be_sent_and_drawn(view, combined):
    view.gene, view.threshold = "SYM5", combined.shared["integrative_correlation"].max()
    json.dumps([view._studies, view._gene_panel, view._mixing_panel], allow_nan=False)
    assert view._gene_panel["strips"][0]["values"][0] is None
    assert np.asarray(view.picture()).std() > 5


def test_points_out_the_study_whose_case_mix_differs(view):
    assert view._studies["differs"] == [False, True, False]
    assert view._studies["caseMix"][0].startswith(
        f"{MARKUP} differs from first in its annotations (group"
    )


def test_gene_follows_the_selection(view):
    view.selected_genes = ["SYM30"]
    assert (view.gene, view._gene_panel["label"]) == ("g30", "SYM30")


def test_bad_settings_are_refused_and_change_nothing(view, combined):
    with pytest.raises(TypeError, match=r"poe\.combine"):
        poe.Comparison(combined.part("first"))
    with pytest.raises(ValueError, match="Lower the threshold"):
        view.threshold = 1
    with pytest.raises(ValueError, match="No gene"):
        view.gene = "absent"
    assert view.threshold == view.combined.threshold == combined.threshold


def test_code_reproduces_the_view(combined):
    view = poe.Comparison(combined, MARKUP, threshold=-0.5, before="z_score", tracks="group")
    names = {"combined": combined}
    exec(view.code(), names)
    pd.testing.assert_frame_equal(
        names["values"], view.table()[names["values"].columns], check_names=False
    )
    assert names["mixing"].to_dict() == view._mixing_panel["shares"]
    assert f"\n'{FORMULA}:s1,'{FORMULA}," in view._csv_text()
    view.close()


def test_closing_frees_the_data():
    combined = planted_platforms()
    view, data = poe.Comparison(combined, threshold=0), weakref.ref(combined.poe)
    assert view._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")
    del combined
    view.close()
    gc.collect()
    assert data() is None
    assert view._gene_panel == view._mixing_panel == {}
