import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poe_nb as poe


def test_curves_agree_with_r(trial):
    # summary(survfit(Surv(t, e) ~ g, d, conf.type = "log-log"), times = c(0, 5, 10, 15))
    found = poe.kaplan_meier(trial, "g", "t", "e", times=[0, 5, 10, 15])
    assert found.at_risk.to_numpy().tolist() == [[7, 4, 1, 1], [7, 6, 4, 1], [6, 6, 5, 3]]
    at_ten = found.curves.query("time <= 10").groupby("group").last()
    expected = [
        [0.357143, 0.0519765, 0.698713],
        [0.571429, 0.1718660, 0.837083],
        [0.666667, 0.1946166, 0.904434],
    ]
    assert np.allclose(at_ten[["survival", "low", "high"]], expected, atol=1e-6)
    assert found.table.to_numpy().tolist() == [[7, 5, 6], [7, 5, 12], [6, 4, 15]]
    assert found.curves.query("group == 'x'")["at_risk"].tolist() == [7, 7, 6, 5, 4, 3, 2, 1]


def test_log_rank_agrees_with_r(trial):
    # survdiff(Surv(t, e) ~ g, d) and survdiff(Surv(t, e) ~ g + strata(s), d)
    plain, within = (poe.kaplan_meier(trial, "g", "t", "e", strata=s) for s in (None, "s"))
    assert plain.log_rank == pytest.approx((3.4901899948, 2, 0.1746283989))
    assert within.log_rank == pytest.approx((2.9796927486, 2, 0.2254072812))


def test_profiles_and_classes_are_groups(trial):
    profiles = poe.profiles(trial, "g0")
    classes = profiles.merge({"high": {"g0": "over"}}).apply(trial)
    by_profile, by_class = (poe.kaplan_meier(trial, by, "t", "e") for by in (profiles, classes))
    assert by_profile.table.loc["G0↑", "samples"] == 5
    assert by_class.table["samples"].sum() == 20


def test_groups_that_cannot_be_compared_still_have_curves(trial):
    for by, event in ((["all"] * 20, "e"), ("g", [0] * 20), ("s", "e")):
        found = poe.kaplan_meier(trial, by, "t", event, strata="s")
        assert np.isnan(found.log_rank.p)
        assert found.curves["survival"].between(0, 1).all()
        assert "none" in repr(found)


@pytest.mark.parametrize(
    ("time", "event", "message"),
    [("e", "t", "1 or True"), ("g", "e", "must hold numbers"), ([-1] * 20, "e", "0 or more")],
)
def test_bad_follow_up(trial, time, event, message):
    with pytest.raises(ValueError, match=message):
        poe.kaplan_meier(trial, "g", time, event)


def test_one_early_death_in_a_group_of_one_is_not_a_finding(trial):
    groups = trial.samples["g"].astype(object)
    first = trial.samples.query("e == 1")["t"].idxmin()
    alone, without = (groups.mask(groups.index == first, label) for label in ("alone", None))
    found = poe.kaplan_meier(trial, alone, "t", "e")
    assert found.untested == ["alone"]
    assert "alone" in found.table.index
    assert found.log_rank == poe.kaplan_meier(trial, without, "t", "e").log_rank


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 3))
def test_curves_and_test_agree_with_statsmodels(random_scores, seed, groups, strata):
    from statsmodels.duration.survfunc import SurvfuncRight, survdiff

    rng = np.random.default_rng(seed)
    time, event, stratum = (rng.integers(0, size, 90) for size in (15, 2, strata))
    group = np.arange(90) % groups
    found = poe.kaplan_meier(random_scores(1, 90), group, time, event, strata=stratum)
    statistic, p = survdiff(time, event, group, strata=stratum)
    assert found.log_rank == pytest.approx((statistic, groups - 1, p))
    theirs = SurvfuncRight(time[group == 0], event[group == 0])
    assert np.allclose(
        found.curves.query("group == 0 and events > 0")["survival"], theirs.surv_prob
    )


def test_a_group_that_leaves_before_any_event_adds_no_degree_of_freedom(trial):
    early = trial.samples["g"] == "z"
    time, event = trial.samples["t"].mask(early, 1), trial.samples["e"].mask(early, 0)
    without = poe.kaplan_meier(trial, trial.samples["g"].mask(early), time, event)
    assert without.log_rank.df == 1
    assert poe.kaplan_meier(trial, "g", time, event).log_rank == pytest.approx(without.log_rank)
