"""Default fits against simulated truths."""

import numpy as np
import pytest

import poe_nb as poe


@pytest.fixture(scope="module")
def reference():
    study = poe.simulate(seed=0)
    return study, poe.fit(study, progress=False)


def test_poe_is_close_to_the_truth(reference, rms):
    study, found = reference
    assert rms(found.poe, study.truth.poe) <= 0.055
    assert rms(found.denoised, study.truth.denoised) < 0.25 * rms(
        study.expression, study.truth.denoised
    )


@pytest.mark.parametrize(("table", "state"), [("p_under", -1), ("p_over", 1)])
def test_stated_probabilities_are_observed_frequencies(reference, table, state):
    study, found = reference
    stated = getattr(found, table).to_numpy().ravel()
    bins = np.minimum(stated * 10, 9).astype(int)
    excess = np.bincount(bins, stated - (study.classes.to_numpy().ravel() == state))
    assert np.abs(excess / np.bincount(bins)).max() <= 0.05


def test_intervals_cover_the_truth_when_k_is_right(fit):
    study = poe.simulate(1500, 100, seed=2, k=3)
    found = fit(study)
    for name in ("mu", "sigma", "pi_under", "pi_over", "kappa_under", "kappa_over"):
        inside = study.truth.genes[name].between(
            *found.genes[[f"{name}_low", f"{name}_high"]].T.values
        )
        assert 0.91 < inside.mean() < 0.98, name
    alpha = study.truth.samples["alpha"]
    assert alpha.between(found.samples["alpha_low"], found.samples["alpha_high"]).mean() > 0.85
    assert abs(found.samples["alpha"].sum()) < 1e-3
    means = found.second_stage["mean"]
    truth = {"theta_mu": 7, "tau_mu": 1.5, "gamma": 4, "lambda_": 0.64, "theta_pi_over": -2.5}
    assert means[list(truth)].tolist() == pytest.approx(list(truth.values()), rel=0.15)


@pytest.mark.parametrize("shape", [(3000, 200), (1000, 50), (300, 20)])
def test_noise_is_not_called(fit, shape):
    found = fit(np.random.default_rng(0).normal(size=shape))
    assert (found.poe.abs() > 0.5).to_numpy().mean() < 0.001


def test_the_unit_does_not_matter(fit, rms, matrix, small_fit):
    scaled = fit(0.05 * matrix - 3, seed=1)
    assert rms(scaled.poe, small_fit.poe) < 0.015
    np.testing.assert_allclose(scaled.genes["sigma"], 0.05 * small_fit.genes["sigma"], rtol=0.1)
    assert rms(fit(100 * 2**matrix, seed=1).poe, small_fit.poe) < 0.015


def test_floors_ceilings_and_gaps_leave_the_parameters_right(fit, rms):
    study = poe.simulate(800, 100, seed=3)
    missing = np.random.default_rng(0).random((800, 100)) < 0.1
    found = fit(study.expression.clip(5.5, 10).mask(missing))
    assert (found.poe.isna().to_numpy() == missing).all()
    assert (found.denoised.isna().to_numpy() == missing).all()
    floored = (found.censored < 0).mean(axis=1)
    partly = floored.between(0.1, 0.6)
    assert np.median((found.genes["sigma"] / study.truth.genes["sigma"])[partly]) == pytest.approx(
        1, abs=0.12
    )
    assert (
        rms(found.poe.where(found.censored == 0)[floored < 0.5], study.truth.poe[floored < 0.5])
        < 0.1
    )


@pytest.mark.parametrize("spoil", ["rounded", "filled in"])
def test_ties_do_not_collapse_sigma(fit, spoil):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 80))
    if spoil == "rounded":
        values = np.round(values * rng.uniform(0.2, 1, (300, 1)) + rng.uniform(5, 9, (300, 1)))
    else:
        values[:60][rng.random((60, 80)) < 0.6] = 0
    found = fit(values)
    assert found.genes["sigma"].min() > 0.2
    assert (found.poe[:60].abs() > 0.5).to_numpy().mean() < 0.01


@pytest.mark.parametrize(("high", "state"), [(30, 1), (31, 1), (29, 1), (21, 1), (39, -1)])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_larger_group_or_the_lower_half_is_normal(fit, matrix, small_fit, high, state, seed):
    raised = np.arange(60) < high
    noise = np.random.default_rng(5).normal(0, 0.3, 60)
    matrix.iloc[0] = 6 + small_fit.samples["alpha"] + 3 * raised + noise
    found = fit(matrix, seed=seed)
    abnormal, scores = raised == (state > 0), found.poe.iloc[0]
    assert state * scores[abnormal].mean() > 0.95
    assert scores[~abnormal].abs().mean() < 0.25
    assert found.genes["split"].iloc[0] == (abs(high - 30) <= 1)


@pytest.mark.parametrize("mislabelled", [False, True])
def test_known_normals_anchor_the_class_and_a_mislabelled_one_stands_out(fit, mislabelled):
    study = poe.simulate(600, 112, seed=4)
    truth, rng = study.truth, np.random.default_rng(0)
    noise = rng.normal(size=(600, 112)) * truth.genes[["sigma"]].to_numpy()
    healthy = study.expression - truth.residuals + noise
    values = study.expression.copy()
    values.iloc[:, :12], values.iloc[:20] = healthy.iloc[:, :12], healthy.iloc[:20]
    raised = (np.arange(112) >= 42) | ((np.arange(112) == 11) & mislabelled)
    values.iloc[:20] += 6 * truth.genes[["sigma"]].to_numpy()[:20] * raised
    values = values.sample(frac=1, axis=1, random_state=0)
    scores = fit(values, normals=list(study.samples.index[:12])).poe[study.samples.index].to_numpy()
    assert scores[:20, 42:].mean() > 0.95
    assert (np.abs(scores[:, :11]) > 0.5).mean() < 0.002
    if mislabelled:
        assert (scores[:20, 11] > 0.5).mean() > 0.8
    else:
        # With π⁺ = 0.7 and κ⁺ = 8σ the true parameters give the other tumours a mean of 0.29.
        assert scores[:20, 12:42].mean() < 0.35


def test_constant_and_empty_genes_are_reported_and_harm_nothing(fit, matrix, small_fit):
    matrix.loc["flat"], matrix.loc["blank"] = 0.0, np.nan
    found = fit(matrix, sweeps=small_fit.sweeps)
    assert found.poe.iloc[:-2].equals(small_fit.poe)
    assert (found.poe.loc["flat"] == 0).all()
    assert found.poe.loc["blank"].isna().all()
    assert found.genes["status"].tolist()[-3:] == ["fitted", "constant", "empty"]
    assert "1 gene constant: flat" in repr(found)


def counts(rng, level, genes=400, samples=60):
    means = rng.lognormal(level, 2, (genes, 1)) * rng.lognormal(0, 0.5, samples)
    return rng.negative_binomial(10, 10 / (10 + means)).astype(float)


@pytest.mark.parametrize("level", [2, -1])
def test_the_noise_of_shallow_counts_is_not_called(fit, level):
    raw = counts(np.random.default_rng(0), level)
    assert (fit(raw, sweeps=160).poe.abs() > 0.5).to_numpy().mean() < 0.002


def test_zeros_in_log_counts_a_million_are_not_far_below_one_read(fit, rms):
    raw = counts(np.random.default_rng(0), -2)
    logged = np.log2(raw / raw.sum(axis=0) * 1e6 + 1)
    found = fit(logged, sweeps=160)
    assert (found.poe.abs() > 0.5).to_numpy().mean() < 0.005
    assert rms(found.transform(logged).poe, found.poe) < 0.02


def test_a_gene_that_is_off_in_half_the_counts_is_crisp(fit):
    rng = np.random.default_rng(1)
    raw, on = counts(rng, 6), np.arange(60) < 32
    raw[0] = np.where(on, rng.negative_binomial(10, 0.01, 60), rng.poisson(0.4, 60))
    found = fit(raw)
    assert found.poe.iloc[0][on].min() > 0.9
    assert found.poe.iloc[0][~on].abs().mean() < 0.25
    assert found.genes["split"].iloc[0]


@pytest.mark.parametrize("normals", [1, 3, 5])
def test_a_few_normals_do_not_turn_a_quiet_gene_abnormal(fit, normals):
    noise = np.random.default_rng(0).normal(size=(300, 100))
    found = fit(noise, normals=list(range(normals)), sweeps=160)
    assert (found.poe.abs() > 0.5).mean(axis=1).max() < 0.05


def test_intervals_cover_the_truth_in_a_large_cohort(fit):
    study = poe.simulate(400, 3000, seed=4)
    genes = fit(study).genes
    for name in ("mu", "sigma", "pi_under", "pi_over"):
        inside = study.truth.genes[name].between(genes[f"{name}_low"], genes[f"{name}_high"])
        assert 0.9 < inside.mean() < 0.99, name
