import warnings

import numpy as np
import pytest
from scipy.signal import lfilter

from poe_nb.fitting.convergence import r_hat_and_ess

with warnings.catch_warnings():
    # ArviZ announces its next release on import.
    warnings.simplefilter("ignore")
    import arviz


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_ess_of_an_autoregression_is_its_closed_form(rho):
    draws = lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=(2, 4000, 30)), axis=1)
    r_hat, ess = r_hat_and_ess(draws)
    assert ess.mean() == pytest.approx(8000 * (1 - rho) / (1 + rho), rel=0.08)
    assert r_hat.max() < 1.03


def test_r_hat_sees_chains_that_differ():
    draws = np.random.default_rng(0).normal(size=(2, 200, 1))
    draws[1] += 2
    assert r_hat_and_ess(draws)[0][0] == pytest.approx(
        float(arviz.rhat(draws[..., 0], method="z_scale"))
    )
    assert r_hat_and_ess(draws)[0] > 1.3


def test_arviz_reads_the_export_and_agrees(small_fit):
    exported = small_fit.to_arviz()
    assert exported.posterior["mu"].dims == ("chain", "draw", "gene")
    names = ["mu", "sigma", "pi_under", "pi_over", "kappa_under", "kappa_over"]
    r_hat = arviz.rhat(exported, var_names=names, method="z_scale")
    theirs = np.max([r_hat[name] for name in names], axis=0)
    np.testing.assert_allclose(small_fit.diagnostics.genes["r_hat"], theirs, atol=0.02)
    assert len(arviz.summary(exported, var_names=["alpha", "gamma"])) == 61


def test_the_verdict_tells_a_good_fit_from_a_hasty_one(small_fit, real_fit, fit):
    assert small_fit.diagnostics.verdict.startswith("Settled")
    assert "effective draws" in repr(small_fit.diagnostics)
    hasty = fit(real_fit("lung").study, sweeps=3).diagnostics
    assert hasty.verdict.startswith("Not settled")
    assert hasty.genes.loc[hasty.unsettled, "chain_gap"].is_monotonic_decreasing
    assert "too few draws" in repr(hasty)
