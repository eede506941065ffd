import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from poe_nb.model import mixture

seeded = settings(derandomize=True, deadline=None, max_examples=100)
genes = st.builds(
    lambda sigma, under, over, left, right: mixture.Gene(
        0.0, sigma, under, over, 3 * sigma + left, 3 * sigma + right
    ),
    st.floats(0.5, 2),
    *[st.floats(1e-4, 0.45)] * 2,
    *[st.floats(0, 4)] * 2,
)
residuals = st.floats(-9, 9).filter(lambda r: abs(r) > 1e-6)


def weighted(gene, method, r):
    classes = [
        (gene.pi_under, stats.uniform(-gene.kappa_under, gene.kappa_under)),
        (1 - gene.pi_under - gene.pi_over, stats.norm(0, gene.sigma)),
        (gene.pi_over, stats.uniform(0, gene.kappa_over)),
    ]
    return np.array([pi * getattr(f, method)(r) for pi, f in classes])


@seeded
@given(genes, residuals, st.sampled_from([0, 1, -1]))
def test_densities_and_probabilities_match_scipy(gene, r, side):
    r += 1e-7  # Off the very edge of a uniform, where the density is a convention.
    curve, terms = mixture.curve_of(gene), weighted(gene, ["pdf", "sf", "cdf"][side], r)
    factor, exponent = mixture.censored_density(r, side, curve)
    assert factor * 2.0**exponent * mixture.peak(gene) == pytest.approx(
        terms.sum(), rel=1e-6, abs=0
    )
    if -gene.kappa_under + 1.3 * gene.sigma < r < gene.kappa_over - 1.3 * gene.sigma:
        found = mixture.censored_probabilities(r, side, curve)
        assert found == pytest.approx(terms[[0, 2]] / terms.sum(), abs=1e-9)


@seeded
@given(genes)
def test_poe_rises_with_the_residual_and_reaches_both_ends(gene):
    under, over = mixture.probabilities(np.linspace(-60, 60, 4001), mixture.curve_of(gene))
    assert (np.diff(over - under) >= -1e-12).all()
    assert min(under[0], over[-1]) > 0.999


def test_a_missing_cell_has_no_effect():
    curve = mixture.curve_of(mixture.Gene(0, 1, 0.1, 0.1, 4, 4))
    assert mixture.censored_density(np.nan, 0, curve) == (1, 0)
