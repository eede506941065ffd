"""One gene's values beside the mixture that was fitted to them, as plain tables."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import described, require_scores
from poe_nb.analysis.states import Floats, observed_mean, poe_of
from poe_nb.fitting.scores import CALL, Scores
from poe_nb.model import mixture
from poe_nb.study.arrays import row_pieces
from poe_nb.study.summary import Summarised, counted

_BINS = 12, 50
_POINTS = 161
_OVERHANG = 0.15
"""How far past the values the view may reach to show where a uniform ends, as a share."""


class GeneFit(Summarised):
    """A gene's fit. Every "value" is a − α: the log expression less its sample's effect.

    Attributes:
        gene: The row id.
        label: The symbol, or the row id where there is none.
        description: The gene's description, or "".
        parameters: The posterior means mu, sigma, pi_under, pi_over, kappa_under and
            kappa_over, or None for a gene without a fitted mixture.
        samples: For each sample: value, poe, p_under, p_over, and censored, which is −1 where the
            true value is at most this one and 1 where it is at least this one.
        histogram: For each bin: left, right, count, how many of those are censored, and density.
        curves: Along `value`: the weighted densities under, normal and over, their sum mixture,
            and poe. Empty without parameters.
        limits: The lowest and the highest value worth drawing.
        under, over: The proportions of the observed samples that are called so.
    """

    def __init__(self, scores: Scores, gene: Hashable) -> None:
        row = scores.genes.index.get_indexer(pd.Index([gene]))
        symbol, self.description = described(scores, row).iloc[0]
        self.gene, self.label = gene, symbol or str(gene)
        self.parameters = _parameters(scores.genes.iloc[row[0]])
        self.samples = _samples(scores, row[0])
        seen = self.samples.dropna(subset="value")
        values, poe = seen["value"].to_numpy(), seen["poe"].to_numpy()
        self.under, self.over = (
            int(np.sum(side * poe > CALL)) / max(len(poe), 1) for side in (-1, 1)
        )
        self.histogram = _histogram(values, seen["censored"].to_numpy() != 0, self.parameters)
        self.limits = _limits(self.histogram, self.parameters)
        self.curves = curves_of(self.parameters, self.limits)

    def _summary(self) -> tuple[str, dict[str, str]]:
        censored = int(self.histogram["censored"].sum())
        fitted = self.parameters._asdict().items() if self.parameters else ()
        return f"Fit of {self.label}: {counted(int(self.histogram['count'].sum()), 'value')}", {
            "row id": "" if self.label == str(self.gene) else str(self.gene),
            "calls": f"{self.under:.0%} under, {self.over:.0%} over",
            "censored": counted(censored, "value") if censored else "",
            "mixture": ", ".join(f"{name} {value:.3g}" for name, value in fitted) or "none",
            "tables": "samples, histogram, curves",
        }


def gene_fit(fit: Scores, gene: Hashable) -> GeneFit:
    """A gene's histogram, its three weighted densities, its POE curve and its samples.

    The curves use the posterior means of the parameters. A sample's own POE is an average over
    the posterior, so it lies near the POE curve, not exactly on it.

    Args:
        fit: A fit, or any other scores. Without parameters there are no curves.
        gene: A row id or a symbol.
    """
    return GeneFit(require_scores(fit), fit.gene_id(gene))


def most_varied(scores: Scores) -> Hashable:
    """The row id of the gene whose POE varies most."""
    variance = np.empty(len(scores.genes))
    for rows in row_pieces(*scores.p_over.shape):
        poe = poe_of(scores, rows)
        variance[rows] = observed_mean(poe * poe) - observed_mean(poe) ** 2
    return scores.gene_id(scores.genes.index[int(np.argmax(np.nan_to_num(variance, nan=-1)))])


def _parameters(gene: "pd.Series[float]") -> mixture.Gene | None:
    values = pd.to_numeric(gene.reindex(mixture.Gene._fields), errors="coerce")
    return None if values.isna().any() else mixture.Gene(*map(float, values))


def _samples(scores: Scores, row: int) -> pd.DataFrame:
    under, over, value = (
        table.iloc[row].astype(float)
        for table in (scores.p_under, scores.p_over, scores.expression)
    )
    censored = getattr(scores, "censored", None)
    return pd.DataFrame(
        {
            "value": value - scores.samples.get("alpha", 0.0),
            "poe": over - under,
            "p_under": under,
            "p_over": over,
            "censored": 0 if censored is None else censored.iloc[row],
        }
    ).rename_axis("sample")


def _histogram(values: Floats, censored: Floats, gene: mixture.Gene | None) -> pd.DataFrame:
    # Rules of thumb follow the whole spread, and would put a narrow normal class in one bin.
    wanted = np.ptp(values) / (0.6 * gene.sigma) if gene and values.size else 0
    bins = int(np.clip(max(wanted, 2 * np.sqrt(values.size)), *_BINS))
    counts, edges = np.histogram(values, bins)
    table = pd.DataFrame({"left": edges[:-1], "right": edges[1:], "count": counts})
    table["censored"] = np.histogram(values[censored.astype(bool)], edges)[0]
    table["density"] = counts / (max(values.size, 1) * np.diff(edges))
    return table


def _limits(histogram: pd.DataFrame, gene: mixture.Gene | None) -> tuple[float, float]:
    low, high = histogram["left"].iloc[0], histogram["right"].iloc[-1]
    if gene:
        low, high = min(low, gene.mu - 3 * gene.sigma), max(high, gene.mu + 3 * gene.sigma)
        reach = _OVERHANG * (high - low)
        low = np.clip(gene.mu - gene.kappa_under, low - reach, low)
        high = np.clip(gene.mu + gene.kappa_over, high, high + reach)
    margin = 0.03 * (high - low)
    return float(low - margin), float(high + margin)


def curves_of(gene: mixture.Gene | None, limits: tuple[float, float]) -> pd.DataFrame:
    columns = ["value", "under", "normal", "over", "mixture", "poe"]
    if gene is None:
        return pd.DataFrame(columns=columns, dtype=float)
    # A point on each side of a uniform's ends keeps its steps upright.
    steps = np.add.outer([-gene.kappa_under, 0, gene.kappa_over], [-1e-9, 1e-9]).ravel()
    across = np.linspace(*limits, _POINTS) - gene.mu
    r = np.unique(np.concatenate([steps, across, gene.sigma * np.linspace(-5, 5, _POINTS)]))
    curve, unit = mixture.curve_of(gene), mixture.peak(gene)
    uniform = unit * mixture.height(r, curve) * ((r > -gene.kappa_under) & (r < gene.kappa_over))
    normal = unit * mixture.bell(r, curve)
    p_under, p_over = mixture.probabilities(r, curve)
    parts = gene.mu + r, uniform * (r < 0), normal, uniform * (r >= 0), normal + uniform
    return pd.DataFrame(dict(zip(columns, [*parts, p_over - p_under], strict=True)))
