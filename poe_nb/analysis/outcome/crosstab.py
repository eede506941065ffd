"""Profiles or classes against an outcome that is a category."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import require_scores
from poe_nb.analysis.outcome.arguments import groups_of
from poe_nb.fitting.scores import Scores
from poe_nb.study.spreadsheets import write_tables
from poe_nb.study.summary import Summarised, counted, group_name

_LEAST_EXPECTED = 5
_RANDOM_TABLES, _AT_ONCE = 9_999, 303
_SIMULATED = f"Pearson's χ² against {_RANDOM_TABLES:,} random tables"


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

    @property
    def table(self) -> pd.DataFrame:
        """For print: each count with its share of the group, as text, and the totals."""
        counts = pd.concat([self.counts, self.counts.sum().to_frame("all").T])
        sizes = counts.sum(axis=1).tolist()
        rows = [
            [*(f"{count:,} ({count / size:.0%})" for count in row), f"{size:,}"]
            for row, size in zip(counts.to_numpy().tolist(), sizes, strict=True)
        ]
        groups = pd.Index(map(group_name, counts.index), name="group")
        outcomes = [f"{self.counts.columns.name} {group_name(own)}" for own in counts.columns]
        return pd.DataFrame(rows, groups, [*outcomes, "samples"])

    def export(self, path: str | PathLike[str]) -> None:
        """Write `table` and the test to a .csv, .tsv or .xlsx file, in which labels stay text."""
        table = self.table.reset_index()
        table.loc[len(table), "group"] = self._result()
        write_tables({"crosstab": table}, path)

    def _result(self) -> str:
        # No random table was as uneven, so the p-value is only a bound.
        bound = self.test == _SIMULATED and self.p == 1 / (_RANDOM_TABLES + 1)
        sign = "≤" if bound else "="
        return self.test if np.isnan(self.p) else f"p {sign} {self.p:.3g} ({self.test})"

    def _summary(self) -> tuple[str, dict[str, str]]:
        return f"{counted(len(self.counts), 'group')} against {self.counts.columns.name}", {
            "test": self._result(),
            "left out": f"{counted(self.left_out, 'sample')} without a group or an outcome"
            * bool(self.left_out),
            "tables": "table, counts, shares",
        }

    def _shown(self) -> pd.DataFrame:
        return self.table


def crosstab(fit: Scores, by: Any, outcome: Any, *, seed: int = 0) -> CrossTable:
    """Count samples by group and by an outcome such as response, and test for independence.

    Args:
        fit: A fit, combined studies or any other scores.
        by: Profiles or classes, of which each sample's most probable is taken; or a column of
            `fit.samples`, a Series by sample id, or a list in sample order.
        outcome: A column, Series or list.
        seed: Seeds the random tables that a sparse table is compared with.
    """
    counts = cross_counts(groups_of(require_scores(fit), by), groups_of(fit, outcome))
    left_out = len(fit.samples) - int(counts.to_numpy().sum())
    return CrossTable(counts, *_test(counts.to_numpy(), seed), left_out)


def cross_counts(groups: "pd.Series[Any]", outcomes: "pd.Series[Any]") -> pd.DataFrame:
    """Groups × outcomes, of the samples that have both."""
    known = groups.notna() & outcomes.notna()
    if not known.any():
        raise ValueError("No sample has both a group and an outcome.")
    rows, row_labels = pd.factorize(groups[known], sort=True)
    columns, column_labels = pd.factorize(outcomes[known], sort=True)
    counts = np.zeros((len(row_labels), len(column_labels)), int)
    np.add.at(counts, (rows, columns), 1)
    table = pd.DataFrame(counts, list(row_labels), list(column_labels))
    return table.rename_axis(index="group", columns=str(outcomes.name or "outcome"))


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
    as_large = 0
    # All at once, the tables of 100 groups by 100 outcomes would take gigabytes.
    for _ in range(_RANDOM_TABLES // _AT_ONCE):
        statistics = ((margins.rvs(size=_AT_ONCE) - expected) ** 2 / expected).sum(axis=(1, 2))
        as_large += int(np.count_nonzero(statistics >= pearson.statistic - 1e-9))
    return (as_large + 1) / (_RANDOM_TABLES + 1), _SIMULATED
