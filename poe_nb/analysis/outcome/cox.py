"""Cox models on POE, one gene at a time."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import Genes, described, matching_rows, require_scores
from poe_nb.analysis.outcome.arguments import follow_up
from poe_nb.analysis.outcome.partial_likelihood import RiskSets
from poe_nb.fitting.progress import bar_stream
from poe_nb.fitting.scores import CALL, Scores
from poe_nb.study.arrays import row_pieces
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

_FEW_CALLS = 5


@dataclass(repr=False, eq=False)
class Hazards(Summarised):
    """Each gene's relation to an outcome.

    Attributes:
        table: By row id, smallest p first: symbol, description, the "hazard_ratio" for a rise
            of 1 in POE with its 95% interval ("low", "high"), Wald's "z" and "p", the false
            discovery rate "q", the "samples" and "events" used, and how many of those samples
            are "called". NaN for a gene whose POE hardly varies or whose estimate is infinite.
        strata: The number of strata.
        absent: The names in `genes=` that the fit does not have.
    """

    table: pd.DataFrame
    strata: int
    absent: list[Hashable]

    def _summary(self) -> tuple[str, dict[str, str]]:
        table = self.table
        found, skipped = table[table["q"] <= 0.05], int(table["p"].isna().sum())
        unsure = gene_labels(found[found["called"] < _FEW_CALLS]).unique()
        return f"Cox models of {counted(len(table), 'gene')}", {
            "data": f"{counted(table['samples'].max(), 'sample')}, "
            f"{counted(table['events'].max(), 'event')}"
            + f", {self.strata} strata"
            * (self.strata > 1),
            "q ≤ 0.05": some(gene_labels(found).unique(), 10) or "none",
            "caution": f"{some(unsure, 10)}: under {_FEW_CALLS} samples are called, so the hazard "
            "ratio for a whole unit of POE is an extrapolation" * bool(len(unsure)),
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
    poe, columns = fit.poe.to_numpy(), fit.samples.index.get_indexer(data.index)
    risk_sets = RiskSets(*data[["time", "event", "stratum"]].to_numpy(float).T)
    had_event = data["event"].to_numpy(bool)
    estimates, counts = np.empty((2, len(rows))), np.empty((3, len(rows)), int)
    with tqdm(
        desc="Cox models",
        total=len(rows),
        unit=" genes",
        delay=2,
        leave=False,
        disable=not progress,
        file=bar_stream(),
    ) as bar:
        for block in row_pieces(len(rows), len(columns)):
            values = poe[rows[block]].take(columns, axis=1)
            present = ~np.isnan(values)
            estimates[:, block] = risk_sets.estimate(values)
            counts[:, block] = np.sum([present, present & had_event, np.abs(values) > CALL], axis=2)
            bar.update(len(values))
    slope, error = estimates
    p = 2 * norm.sf(np.abs(slope / error))
    q = np.full_like(p, np.nan)
    q[~np.isnan(p)] = false_discovery_control(p[~np.isnan(p)])
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp(slope + np.outer(norm.ppf([0.5, 0.025, 0.975]), error))
    table = described(fit, rows).assign(
        hazard_ratio=ratio,
        low=low,
        high=high,
        z=slope / error,
        p=p,
        q=q,
        samples=counts[0],
        events=counts[1],
        called=counts[2],
    )
    return Hazards(table.sort_values("p", kind="stable"), data["stratum"].nunique(), absent)
