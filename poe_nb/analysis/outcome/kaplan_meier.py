"""Kaplan–Meier curves with numbers at risk, and the log-rank test."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import listed, require_scores
from poe_nb.analysis.outcome.arguments import follow_up, groups_of
from poe_nb.analysis.states import Floats
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import Summarised, counted, some

LEAST_TESTED = 5
"""Smaller groups stay out of the log-rank test, where one early death would give a tiny p."""


class LogRank(NamedTuple):
    """The test of equal hazards. NaN where the groups cannot be compared."""

    chi_square: float
    df: int
    p: float


@dataclass(repr=False, eq=False)
class Survival(Summarised):
    """Survival by group.

    Attributes:
        curves: For each "group", a first row at "time" 0 and one at each time seen: "at_risk"
            just before it, "events" and "censored" at it, and "survival" from then on, with its
            95% interval ("low", "high").
        at_risk: Groups × times.
        table: For each group, its "samples", "events" and "median" time (NaN if not reached).
        log_rank: "chi_square", "df" and "p".
        strata: The number of strata in the test.
        untested: The groups that are too small to be in the test.
        left_out: The number of samples without a group, a time or an event.
    """

    curves: pd.DataFrame
    at_risk: pd.DataFrame
    table: pd.DataFrame
    log_rank: LogRank
    strata: int
    untested: list[Any]
    left_out: int

    def _summary(self) -> tuple[str, dict[str, str]]:
        chi_square, df, p = self.log_rank
        within = f", within {self.strata} strata" * (self.strata > 1)
        groups = {
            f"group {group}": f"{counted(samples, 'sample')}, {counted(events, 'event')}, median "
            + ("not reached" if np.isnan(median) else f"{median:.4g}")
            for group, samples, events, median in self.table.head(12).itertuples()
        }
        return f"Survival of {counted(len(self.table), 'group')}", groups | {
            "log-rank": "none: it needs events while several tested groups are at risk"
            if np.isnan(p)
            else f"p = {p:.3g} (χ² = {chi_square:.3g}, {df} df{within})",
            "not tested": f"groups of under {LEAST_TESTED} samples: {some(self.untested)}"
            * bool(self.untested),
            "left out": f"{counted(self.left_out, 'sample')} without a group or an outcome"
            * bool(self.left_out),
            "tables": "curves, at_risk, table",
        }


def kaplan_meier(
    fit: Scores, by: Any, time: Any, event: Any, *, strata: Any = "auto", times: Any = None
) -> Survival:
    """Survival curves by group, with numbers at risk and a log-rank test.

    Args:
        fit: A fit, combined studies or any other scores.
        by: Profiles or classes, of which each sample's most probable is taken; or a column of
            `fit.samples`, a Series by sample id, or a list in sample order.
        time: Follow-up time, as a column, Series or list.
        event: 1 where the time ends in the event, and 0 where it is censored.
        strata: Groups are compared only within these. "auto" is the study for combined studies,
            and otherwise None. The curves always pool the strata.
        times: Where to count the numbers at risk. By default a few round times.
    """
    data = follow_up(require_scores(fit), time, event, strata)
    codes, labels = pd.factorize(groups_of(fit, by).loc[data.index], sort=True)
    data = data.assign(group=codes)[codes >= 0]
    if data.empty:
        raise ValueError("No sample has both a group and an outcome.")
    names = pd.Index(list(labels), name="group", tupleize_cols=False)
    parts = [part for _, part in data.groupby("group")]
    curves = [_curve(part) for part in parts]
    marks = _round_times(data["time"].max()) if times is None else np.array(listed(times), float)
    columns = {
        "samples": [len(part) for part in parts],
        "events": [int(part["event"].sum()) for part in parts],
        "median": [_median(curve) for curve in curves],
    }
    stacked = pd.concat(curves, ignore_index=True)
    stacked.insert(0, "group", names.repeat([len(curve) for curve in curves]))
    at_risk = [np.greater_equal.outer(p["time"].to_numpy(), marks).sum(axis=0) for p in parts]
    small = np.array(columns["samples"]) < LEAST_TESTED
    return Survival(
        stacked,
        pd.DataFrame(at_risk, names, pd.Index(marks, name="time")),
        pd.DataFrame(columns, names),
        _log_rank(data[~small[data["group"]]]),
        data["stratum"].nunique(),
        list(names[small]),
        len(fit.samples) - len(data),
    )


def _curve(group: pd.DataFrame) -> pd.DataFrame:
    from scipy.special import ndtri
    from statsmodels.duration.survfunc import SurvfuncRight

    estimate = SurvfuncRight(group["time"].to_numpy(), group["event"].to_numpy())
    seen = group.groupby("time")["event"].agg(["size", "sum"])
    times, leaving, events = (np.r_[0, x] for x in (seen.index, seen["size"], seen["sum"]))
    step = np.r_[0, np.searchsorted(estimate.surv_times, times[1:], side="right")]
    survival, error = np.r_[1, estimate.surv_prob][step], np.r_[0, estimate.surv_prob_se][step]
    # Greenwood's interval, taken on the log(−log) scale so that it stays between 0 and 1.
    with np.errstate(invalid="ignore", divide="ignore"):
        power = np.exp(-ndtri(0.975) * error / (survival * np.log(survival)))
    columns = {
        "time": times.astype(float),
        "at_risk": len(group) - np.cumsum(leaving) + leaving,
        "events": events.astype(int),
        "censored": (leaving - events).astype(int),
        "survival": survival,
        "low": survival**power,
        "high": survival ** (1 / power),
    }
    return pd.DataFrame(columns)


def _median(curve: pd.DataFrame) -> float:
    """As in R: where the curve rests at one half, the middle of that stretch."""
    reached = curve["time"][curve["survival"] <= 0.5 + 1e-9].min()
    passed = curve["time"][curve["survival"] < 0.5 - 1e-9].min()
    return float(reached if np.isnan(passed) else (reached + passed) / 2)


def _round_times(last: float) -> Floats:
    if last == 0:
        return np.zeros(1)
    steps = 10 ** np.floor(np.log10(last / 6)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax(steps >= last / 6)]
    return np.asarray(np.arange(last // step + 1) * step).round(12)


def _log_rank(data: pd.DataFrame) -> LogRank:
    from scipy.stats import chi2
    from statsmodels.duration.survfunc import survdiff

    # A group that never shares a risk set with another holds no information, and would make
    # the variance singular.
    first_event = data["time"].where(data["event"] == 1).groupby(data["stratum"]).transform("min")
    data = data[data["time"] >= first_event]
    data = data[data.groupby("stratum")["group"].transform("nunique") > 1]
    df = data["group"].nunique() - 1
    if df < 1:
        return LogRank(np.nan, 0, np.nan)
    try:
        statistic, _ = survdiff(
            *(data[name].to_numpy() for name in ("time", "event", "group")),
            strata=data["stratum"].to_numpy(),
        )
    except np.linalg.LinAlgError:
        return LogRank(np.nan, 0, np.nan)
    # statsmodels takes 1 − cdf, which rounds a small p to 0.
    return LogRank(float(statistic), df, float(chi2.sf(statistic, df)))
