import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, uniform

import poe_nb as poe

SCORES = poe.simulate(genes=3, samples=40, seed=0).truth
VALUES = (SCORES.expression.loc["gene1"] - SCORES.samples["alpha"]).to_numpy(float)
shares, reaches = st.floats(0.01, 0.45), st.floats(0.5, 8)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.floats(-1, 1), st.floats(0.8, 2), shares, shares, reaches, reaches)
def test_it_agrees_with_scipy(shift, sigma, pi_under, pi_over, kappa_under, kappa_over):
    mu = VALUES.mean() + shift
    rest = {"pi_under": pi_under, "pi_over": pi_over}
    rest |= {"kappa_under": kappa_under, "kappa_over": kappa_over}
    trial = poe.try_mixture(SCORES, "gene1", mu=mu, sigma=sigma, **rest)

    def normal(values):
        return (1 - pi_under - pi_over) * norm.pdf(values, mu, sigma)

    def p_over(values):
        return (values >= mu) * pi_over / (pi_over + kappa_over * normal(values))

    under = pi_under * uniform.pdf(VALUES, mu - kappa_under, kappa_under)
    over = pi_over * uniform.pdf(VALUES, mu, kappa_over)
    assert trial.log_likelihood == pytest.approx(np.log(under + normal(VALUES) + over).sum())
    assert np.allclose(trial.samples["p_over"], p_over(VALUES), atol=1e-5)
    assert np.allclose(trial.curves["p_over"], p_over(trial.curves["value"]), atol=1e-5)


def test_a_value_on_a_floor_counts_as_the_mass_below_it():
    scores = poe.simulate(genes=3, samples=40, seed=0).truth
    measured = poe.try_mixture(scores, "gene1", pi_under=1e-9, pi_over=1e-9)
    scores.censored = pd.DataFrame(0, *scores.poe.axes)
    scores.censored.iloc[0, 0] = -1
    floored = poe.try_mixture(scores, "gene1", pi_under=1e-9, pi_over=1e-9)
    bell = norm(*measured.parameters[:2])
    gain = bell.logcdf(VALUES[0]) - bell.logpdf(VALUES[0])
    assert floored.log_likelihood - measured.log_likelihood == pytest.approx(gain, abs=1e-3)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"sigma": 0}, "above 0"),
        ({"mu": np.nan}, "finite"),
        ({"pi_under": 0.5, "pi_over": 0.5}, "less than 1"),
        ({"kappa": 3}, "not one of"),
    ],
)
def test_what_is_no_mixture_is_refused(bad, message):
    with pytest.raises((ValueError, TypeError), match=message):
        poe.try_mixture(SCORES, "gene1", **bad)
