import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from statsmodels.duration.hazard_regression import PHReg

import poe_nb as poe


def test_agrees_with_r(trial):
    # summary(coxph(Surv(t, e) ~ p + strata(s), d))
    row = poe.cox(trial, "t", "e", strata="s").table.loc["g0"]
    expected = [6.88292338, 1.500214543, 31.57857287, 2.481795989, 0.01307220935]
    assert row[["hazard_ratio", "low", "high", "z", "p"]].tolist() == pytest.approx(expected, 1e-3)


@settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 99), st.sampled_from([4, 30, 10**6]), st.integers(1, 4))
def test_agrees_with_statsmodels_with_ties_strata_and_gaps(scores_of, seed, times, strata):
    rng = np.random.default_rng(seed)
    values = rng.uniform(-1, 1, (3, 80)) ** np.array([[1], [3], [7]])
    values[1:][rng.random((2, 80)) < 0.25] = np.nan
    t, e, s = rng.integers(times, size=80), rng.random(80) < 0.7, rng.integers(strata, size=80)
    scores = scores_of(np.maximum(-values, 0), np.maximum(values, 0), t=t, e=e, s=s)
    table = poe.cox(scores, "t", "e", strata="s").table
    for gene, x in zip(scores.genes.index, values, strict=True):
        seen = ~np.isnan(x)
        theirs = PHReg(t[seen], x[seen], e[seen], strata=s[seen], ties="efron").fit()
        expected = np.exp(theirs.params[0]), theirs.tvalues[0], seen.sum(), e[seen].sum()
        ours = table.loc[gene, ["hazard_ratio", "z", "samples", "events"]].tolist()
        assert ours == pytest.approx(expected, rel=2e-3, abs=1e-5)


def test_a_gene_without_values_or_without_events_has_no_estimate(scores_of):
    values = np.array([[np.nan] * 6, [np.nan, np.nan, np.nan, 0, 0.5, 1], [1, 0, 0.5, 0.2, 1, 0]])
    scores = scores_of(0 * values, values, t=range(6), e=[1, 1, 1, 0, 0, 0])
    assert poe.cox(scores, "t", "e").table.sort_index()["p"].isna().tolist() == [True, True, False]


def test_flat_separated_and_incomplete_genes(trial):
    table = poe.cox(trial, "t", "e").table.sort_index()
    assert table["p"].isna().tolist() == [False, True, True, False]
    assert table.loc["g3", ["samples", "events"]].tolist() == [19, 13]


def test_combined_studies_are_strata():
    fits = {name: poe.simulate(20, 40, seed=seed).truth for seed, name in enumerate("ab")}
    merged, time, event = poe.combine(fits), list(range(80)), [1] * 80
    found = poe.cox(merged, time, event)
    assert found.strata == 2
    assert found.table.equals(poe.cox(merged, time, event, strata="study").table)
    assert not found.table.equals(poe.cox(merged, time, event, strata=None).table)


def test_a_ratio_that_rests_on_no_call_gets_a_caution(scores_of):
    rng = np.random.default_rng(0)
    risk = rng.random(200)
    over = np.array([risk, 0.3 * risk])
    scores = scores_of(0 * over, over, t=rng.exponential(np.exp(-2 * risk)), e=np.ones(200))
    found = poe.cox(scores, "t", "e")
    assert found.table["called"].to_dict() == {"g0": (risk > 0.5).sum(), "g1": 0}
    assert "caution" in repr(found)
    assert "caution" not in repr(poe.cox(scores, "t", "e", genes="g0"))
