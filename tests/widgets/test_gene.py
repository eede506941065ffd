import numpy as np
import pytest

import poe_nb as poe

from .planted import planted_scores


def test_the_gene_is_named_by_symbol_and_a_bad_name_changes_nothing():
    view = poe.GeneView(planted_scores(), "sym12")
    assert view.gene == "g12"
    with pytest.raises(ValueError, match="No gene"):
        view.gene = "nothing"
    with pytest.raises(TypeError, match="one row id"):
        view.gene = ["g1"]
    assert view.table()["poe"].tolist() == [0] * 15 + [-1] * 5
    view.gene = None
    assert view.table()["poe"].abs().sum() == 5


def test_the_code_draws_the_same_picture(real_fit):
    fit = real_fit("lung")
    view = poe.GeneView(fit, "KRT5", density_scale="sqrt", palette="green-red")
    setup, call = view.code().split("poe.draw_gene")
    names = {"fit": fit}
    exec(f"{setup}picture = poe.draw_gene{call}", names)
    assert np.array_equal(names["picture"], view.picture())
    view.gene = "CHGA"
    assert not np.array_equal(names["picture"], view.picture())


def test_a_gene_without_values_still_has_a_picture():
    scores = planted_scores()
    scores.expression.iloc[0] = np.nan
    assert "image/png" in poe.GeneView(scores, "g0", tracks=[])._repr_mimebundle_()[0]


def test_a_study_is_refused():
    with pytest.raises(TypeError, match=r"poe\.fit"):
        poe.GeneView(poe.datasets.golub())
