import pytest

import poe_nb as poe


def test_agrees_with_r(trial):
    # summary(coxph(Surv(t, e) ~ p + strata(s), d))
    row = poe.cox(trial, "t", "e", strata="s").table.loc["g0"]
    expected = [6.88292338, 1.500214543, 31.57857287, 2.481795989, 0.01307220935]
    assert row[["hazard_ratio", "low", "high", "z", "p"]].tolist() == pytest.approx(expected, 1e-3)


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
