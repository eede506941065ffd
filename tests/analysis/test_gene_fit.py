import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import poe_nb as poe

PARAMETERS = {
    "mu": 7.0,
    "sigma": 0.5,
    "pi_under": 0.1,
    "pi_over": 0.2,
    "kappa_under": 3.0,
    "kappa_over": 5.0,
}


def one_gene(values, alpha=0.0, **parameters):
    expression = pd.DataFrame([values], dtype=np.float32)
    over = (expression > 9).astype(np.float32).where(expression.notna())
    genes = pd.DataFrame({"symbol": ["A"], **parameters})
    samples = pd.DataFrame({"alpha": alpha}, expression.columns)
    return poe.Scores(0 * over, over, expression, genes, samples)


def test_the_curves_are_the_weighted_densities_and_their_ratio():
    curves = poe.gene_fit(one_gene([4.5, 7, 11], **PARAMETERS), "A").curves
    x = curves["value"]
    normal = 0.7 * stats.norm(7, 0.5).pdf(x)
    under, over = 0.1 * stats.uniform(4, 3).pdf(x), 0.2 * stats.uniform(7, 5).pdf(x)
    off_the_edges = ~x.isin([4, 7, 12])
    for name, expected in {"normal": normal, "under": under, "over": over}.items():
        assert curves[name][off_the_edges].to_numpy() == pytest.approx(expected[off_the_edges])
    inside = off_the_edges & x.between(4, 12)
    ratio = (over - under) / (normal + under + over)
    assert curves["poe"][inside].to_numpy() == pytest.approx(ratio[inside])
    assert integrate.trapezoid(curves["mixture"], x) == pytest.approx(1, abs=1e-3)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.floats(-50, 50, width=32), min_size=1, max_size=30), st.booleans())
def test_the_histogram_holds_every_value_less_its_sample_effect(values, fitted):
    shown = poe.gene_fit(one_gene([*values, np.nan], 1.5, **(PARAMETERS if fitted else {})), 0)
    bins = shown.histogram
    assert shown.samples["value"].dropna().tolist() == pytest.approx(np.subtract(values, 1.5))
    assert bins["count"].sum() == len(values)
    assert (bins["density"] * (bins["right"] - bins["left"])).sum() == pytest.approx(1)
    assert shown.limits[0] <= min(values) - 1.5 <= max(values) - 1.5 <= shown.limits[1]
    assert shown.curves.empty != fitted


def test_a_gene_without_values_has_empty_tables():
    shown = poe.gene_fit(one_gene([np.nan] * 3, **dict.fromkeys(PARAMETERS, np.nan)), "A")
    assert shown.parameters is None
    assert shown.histogram["count"].sum() == shown.under == shown.over == 0
    assert "0 values" in repr(shown)


def test_censored_values_are_counted_and_measured_ones_lie_near_the_curve(real_fit):
    fit = real_fit("lung")
    shown = poe.gene_fit(fit, "KRT5")
    assert shown.histogram["censored"].sum() == np.count_nonzero(fit.censored.loc[shown.gene]) > 0
    measured = shown.samples[shown.samples["censored"] == 0]
    on_curve = np.interp(measured["value"], shown.curves["value"], shown.curves["poe"])
    assert np.abs(on_curve - measured["poe"]).mean() < 0.05
