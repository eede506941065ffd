"""Kaplan–Meier curves with numbers at risk, and the log-rank test."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri

from poe_nb.analysis.arguments import class_names, listed, require_scores
from poe_nb.analysis.outcome.arguments import follow_up, groups_of
from poe_nb.analysis.states import Floats, Rows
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
        classes: If the groups are named classes, all their names, the rest last. Otherwise empty.
    """

    curves: pd.DataFrame
    at_risk: pd.DataFrame
    table: pd.DataFrame
    log_rank: LogRank
    strata: int
    untested: list[Any]
    left_out: int
    classes: list[str]

    def describe_test(self) -> str:
        """The log-rank test's result in words; empty if there is no test."""
        chi_square, df, p = self.log_rank
        within = f", within {self.strata} strata" * (self.strata > 1)
        return "" if np.isnan(p) else f"p = {p:.2g} (χ² = {chi_square:.3g}, {df} df{within})"

    def _summary(self) -> tuple[str, dict[str, str]]:
        groups = {
            f"group {group}": f"{counted(samples, 'sample')}, {counted(events, 'event')}, median "
            + ("not reached" if np.isnan(median) else f"{median:.4g}")
            for group, samples, events, median in self.table.head(12).itertuples()
        }
        return f"Survival of {counted(len(self.table), 'group')}", groups | {
            "log-rank": self.describe_test()
            or "none: it needs events while several tested groups are at risk",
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
    groups = groups_of(fit, by)
    codes, labels = pd.factorize(groups.loc[data.index], sort=True)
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
    at_risk = [_risk_table(part, marks)[0] for part in parts]
    small = np.array(columns["samples"]) < LEAST_TESTED
    return Survival(
        stacked,
        pd.DataFrame(at_risk, names, pd.Index(marks, name="time")),
        pd.DataFrame(columns, names),
        _log_rank(data[~small[data["group"]]]),
        data["stratum"].nunique(),
        list(names[small]),
        len(fit.samples) - len(data),
        class_names(groups),
    )


def _risk_table(data: pd.DataFrame, times: Floats) -> tuple[Rows, Rows]:
    """The numbers at risk just before each of these times, and of events at it."""
    own = np.sort(data["time"].to_numpy())
    ends = np.sort(data["time"].to_numpy()[data["event"].to_numpy() == 1])
    events = np.searchsorted(ends, times, side="right") - np.searchsorted(ends, times)
    return len(own) - np.searchsorted(own, times), events


def _curve(group: pd.DataFrame) -> pd.DataFrame:
    times, leaving = np.unique(group["time"].to_numpy(), return_counts=True)
    at_risk, events = _risk_table(group, times)
    at_risk, events, leaving = np.r_[len(group), at_risk], np.r_[0, events], np.r_[0, leaving]
    survival = np.cumprod(1 - events / at_risk)
    # Greenwood's interval, taken on the log(−log) scale so that it stays between 0 and 1.
    with np.errstate(invalid="ignore", divide="ignore"):
        log_variance = np.cumsum(events / at_risk / (at_risk - events))
        power = np.exp(-ndtri(0.975) * np.sqrt(log_variance) / np.log(survival))
    columns = {
        "time": np.r_[0.0, times],
        "at_risk": at_risk,
        "events": events,
        "censored": leaving - events,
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
    """Observed less expected events by group, against their hypergeometric covariance."""
    size = data["group"].max() + 1 if len(data) else 0
    excess, covariance = np.zeros(size), np.zeros((size, size))
    for _, stratum in data.groupby("stratum"):
        times = np.unique(stratum["time"][stratum["event"] == 1])
        at_risk, events = np.zeros((2, size, len(times)))
        for group, part in stratum.groupby("group"):
            at_risk[group], events[group] = _risk_table(part, times)
        n, d = at_risk.sum(axis=0), events.sum(axis=0)
        share, weight = at_risk / n, d * (n - d) / np.maximum(n - 1, 1)
        excess += events.sum(axis=1) - share @ d
        covariance += np.diag(share @ weight) - (share * weight) @ share.T
    # One direction is always empty, and so is that of a group that never shares a risk set.
    variances, axes = np.linalg.eigh(covariance)
    informative = variances > 1e-9 * max(variances.max(initial=0), 1)
    if not (df := int(informative.sum())):
        return LogRank(np.nan, 0, np.nan)
    statistic = float(np.sum((excess @ axes[:, informative]) ** 2 / variances[informative]))
    return LogRank(statistic, df, float(chdtrc(df, statistic)))
