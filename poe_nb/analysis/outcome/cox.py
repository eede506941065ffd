"""Cox models on POE, one gene at a time."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import Genes, described, matching_rows, require_scores
from poe_nb.analysis.outcome.arguments import follow_up
from poe_nb.analysis.states import Floats
from poe_nb.fitting.progress import bar_stream
from poe_nb.fitting.scores import Scores
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

_LEAST_RANGE = 0.1
"""A hazard ratio is for a step of 1 in POE, and means nothing for a gene that hardly moves."""
_MOST_STEPS = 15


@dataclass(repr=False, eq=False)
class Hazards(Summarised):
    """Each gene's relation to an outcome.

    Attributes:
        table: By row id, smallest p first: symbol, description, the "hazard_ratio" for a rise
            of 1 in POE with its 95% interval ("low", "high"), Wald's "z" and "p", the false
            discovery rate "q", and the "samples" and "events" used. NaN for a gene whose POE
            hardly varies or whose estimate is infinite.
        strata: The number of strata.
        absent: The names in `genes=` that the fit does not have.
    """

    table: pd.DataFrame
    strata: int
    absent: list[Hashable]

    def _summary(self) -> tuple[str, dict[str, str]]:
        table = self.table
        found, skipped = table[table["q"] <= 0.05], int(table["p"].isna().sum())
        return f"Cox models of {counted(len(table), 'gene')}", {
            "data": f"{counted(table['samples'].max(), 'sample')}, "
            f"{counted(table['events'].max(), 'event')}"
            + f", {self.strata} strata"
            * (self.strata > 1),
            "q ≤ 0.05": some(gene_labels(found), 10) or "none",
            "no estimate": f"{counted(skipped, 'gene')}, flat or with an infinite hazard ratio"
            * bool(skipped),
            "not found": some(self.absent),
            "tables": "table",
        }


def cox(
    fit: Scores,
    time: Any,
    event: Any,
    *,
    genes: Genes | None = None,
    strata: Any = "auto",
    progress: bool = True,
) -> Hazards:
    """Fit a proportional-hazards model to each gene's POE, with Efron's rule for ties.

    Args:
        fit: A fit, combined studies or any other scores.
        time: Follow-up time: a column of `fit.samples`, a Series by sample id, or a list.
        event: 1 where the time ends in the event, and 0 where it is censored.
        genes: Only these row ids or symbols. A symbol stands for all of its rows.
        strata: Each stratum has its own baseline hazard. "auto" is the study for combined
            studies, and otherwise None.
        progress: Show a bar if it takes more than two seconds.
    """
    from scipy.stats import false_discovery_control, norm
    from tqdm import tqdm

    data = follow_up(require_scores(fit), time, event, strata)
    if not data["event"].any():
        raise ValueError("No sample had the event, so there is no hazard to estimate.")
    rows, absent = matching_rows(fit, genes)
    poe = fit.poe.iloc[rows].loc[:, data.index].to_numpy(float)
    outcome = data[["time", "event", "stratum"]].to_numpy(float)
    bar = tqdm(
        poe,
        "Cox models",
        unit=" genes",
        delay=2,
        leave=False,
        disable=not progress,
        file=bar_stream(),
    )
    slope, error = np.array([_estimate(values, outcome) for values in bar]).T
    p = 2 * norm.sf(np.abs(slope / error))
    q = np.full_like(p, np.nan)
    q[~np.isnan(p)] = false_discovery_control(p[~np.isnan(p)])
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp(slope + np.outer(norm.ppf([0.5, 0.025, 0.975]), error))
    present = ~np.isnan(poe)
    table = described(fit, rows).assign(
        hazard_ratio=ratio,
        low=low,
        high=high,
        z=slope / error,
        p=p,
        q=q,
        samples=present.sum(axis=1),
        events=present @ data["event"].to_numpy(int),
    )
    return Hazards(table.sort_values("p", kind="stable"), data["stratum"].nunique(), absent)


def _estimate(poe: Floats, outcome: Floats) -> tuple[float, float]:
    """The log hazard ratio and its standard error."""
    from statsmodels.duration.hazard_regression import PHReg

    present = ~np.isnan(poe)
    time, event, stratum = outcome[present].T
    if not event.any() or np.ptp(poe[present]) < _LEAST_RANGE:
        return np.nan, np.nan
    model = PHReg(time, poe[present, None], event, strata=stratum, ties="efron")
    # Newton's method on the library's derivatives: its own `fit` evaluates them more often, and
    # does not limit its steps, which overshoot when a gene is called in only a few samples.
    slope, longest = np.zeros(1), 2 / np.ptp(poe[present])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for _ in range(_MOST_STEPS):
            information = -model.hessian(slope).item()
            if not information > 1e-9:
                break
            step = model.score(slope).item() / information
            slope += np.clip(step, -longest, longest)
            if abs(step) < 1e-3:
                return slope.item(), information**-0.5
            if abs(step) > longest:
                longest *= 0.9  # Full steps of one length could swing to and fro for ever.
    return np.nan, np.nan
