"""Profiles or classes against an outcome that is a category."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import require_scores
from poe_nb.analysis.outcome.arguments import groups_of
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import Summarised, counted

_LEAST_EXPECTED = 5
_RANDOM_TABLES = 9_999


@dataclass(repr=False, eq=False)
class CrossTable(Summarised):
    """Groups against an outcome.

    Attributes:
        counts: Groups × outcomes.
        p: The p-value for independence; NaN with one group or one outcome.
        test: Which test gave it.
        left_out: The number of samples without a group or an outcome.
    """

    counts: pd.DataFrame
    p: float
    test: str
    left_out: int

    @property
    def shares(self) -> pd.DataFrame:
        """Each group's counts as shares of that group."""
        return self.counts.div(self.counts.sum(axis=1), axis=0)

    def _summary(self) -> tuple[str, dict[str, str]]:
        rows = {
            f"group {group}": "; ".join(
                f"{outcome}: {size} ({size / row.sum():.0%})" for outcome, size in row.items()
            )
            for group, row in self.counts.head(12).iterrows()
        }
        return f"{counted(len(self.counts), 'group')} against {self.counts.columns.name}", rows | {
            "test": self.test if np.isnan(self.p) else f"p = {self.p:.3g} ({self.test})",
            "left out": f"{counted(self.left_out, 'sample')} without a group or an outcome"
            * bool(self.left_out),
            "tables": "counts, shares",
        }


def crosstab(fit: Scores, by: Any, outcome: Any, *, seed: int = 0) -> CrossTable:
    """Count samples by group and by an outcome such as response, and test for independence.

    Args:
        fit: A fit, combined studies or any other scores.
        by: Profiles or classes, of which each sample's most probable is taken; or a column of
            `fit.samples`, a Series by sample id, or a list in sample order.
        outcome: A column, Series or list.
        seed: Seeds the random tables that a sparse table is compared with.
    """
    groups, outcomes = groups_of(require_scores(fit), by), groups_of(fit, outcome)
    known = groups.notna() & outcomes.notna()
    if not known.any():
        raise ValueError("No sample has both a group and an outcome.")
    rows, row_labels = pd.factorize(groups[known], sort=True)
    columns, column_labels = pd.factorize(outcomes[known], sort=True)
    counts = np.zeros((len(row_labels), len(column_labels)), int)
    np.add.at(counts, (rows, columns), 1)
    table = pd.DataFrame(counts, list(row_labels), list(column_labels))
    table = table.rename_axis(index="group", columns=str(outcomes.name or "outcome"))
    return CrossTable(table, *_test(counts, seed), int((~known).sum()))


def _test(counts: np.ndarray, seed: int) -> tuple[float, str]:
    from scipy import stats

    if min(counts.shape) < 2:
        return np.nan, "none: it needs two groups and two outcomes"
    if counts.shape == (2, 2):
        return float(stats.fisher_exact(counts).pvalue), "Fisher's exact test"
    pearson = stats.chi2_contingency(counts)
    expected = pearson.expected_freq
    if expected.min() >= _LEAST_EXPECTED:
        return float(pearson.pvalue), "Pearson's χ² test"
    margins = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=seed)
    statistics = ((margins.rvs(size=_RANDOM_TABLES) - expected) ** 2 / expected).sum(axis=(1, 2))
    as_large = np.count_nonzero(statistics >= pearson.statistic - 1e-9)
    p = float(as_large + 1) / (_RANDOM_TABLES + 1)
    return p, f"Pearson's χ² against {_RANDOM_TABLES:,} random tables"
