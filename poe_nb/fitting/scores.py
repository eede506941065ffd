"""Probabilities of under- and over-expression, with their labels."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.fitting.export import export, tidy, to_anndata
from poe_nb.study.genes import find_gene
from poe_nb.study.matrix import clear_of
from poe_nb.study.summary import Summarised, counted

CALL = 0.5
"""A cell is called abnormal when its |POE| exceeds this."""


def beside(annotations: pd.DataFrame, results: dict[str, Any]) -> pd.DataFrame:
    """Annotations with result columns after them. One that shares a name gets "_given" added."""
    return clear_of(results, annotations).join(pd.DataFrame(results, annotations.index))


class Scores(Summarised):
    """Samples on the probability scale. Every matrix is genes × samples, NaN where missing.

    Attributes:
        p_under, p_over: The probabilities of under- and over-expression.
        expression: The values on the log scale on which they were scored.
        genes: Gene annotations, and parameters such as "mu".
        samples: Sample annotations, and the sample effect "alpha".
    """

    def __init__(
        self,
        p_under: pd.DataFrame,
        p_over: pd.DataFrame,
        expression: pd.DataFrame,
        genes: pd.DataFrame,
        samples: pd.DataFrame,
    ) -> None:
        self.p_under = p_under
        self.p_over = p_over
        self.expression = expression
        self.genes = genes
        self.samples = samples

    @cached_property
    def poe(self) -> pd.DataFrame:
        """p⁺ − p⁻, from −1 (surely under) through 0 (normal) to 1 (surely over)."""
        return self.p_over - self.p_under

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """a − μ − α: each value's distance from its gene's normal level in that sample."""
        mu = self.genes["mu"].to_numpy(np.float32)
        alpha = self.samples["alpha"].to_numpy(np.float32)
        return self.expression - np.add.outer(mu, alpha)

    @cached_property
    def denoised(self) -> pd.DataFrame:
        """μ + α + (p⁺ + p⁻) r: the values with the normal class's noise taken out."""
        return self.expression - (1 - self.p_over - self.p_under) * self.residuals

    def gene_id(self, name: Hashable) -> Hashable:
        """The row id for an id or a symbol. Of several rows, that whose POE varies most."""
        gene: Hashable = self.genes.index[
            find_gene(name, self.genes, lambda rows: self._of_rows(rows).poe)
        ]
        return gene

    def tidy(
        self, genes: Iterable[Hashable] | str | None = None, *, annotations: bool = False
    ) -> pd.DataFrame:
        """One row for each gene and sample, with the samples' `annotations` if asked."""
        if genes is None:
            return tidy(self, annotations)
        ids = pd.Index(
            [self.gene_id(name) for name in ([genes] if isinstance(genes, str) else genes)]
        )
        return tidy(self._of_rows(self.genes.index.get_indexer(ids)), annotations)

    def to_anndata(self) -> Any:
        """Samples × genes: log values in X, and layers poe, p_under, p_over and denoised."""
        return to_anndata(self).copy()

    def export(self, path: str | PathLike[str], table: str | None = None) -> None:
        """Write a .csv, .tsv, .xlsx, .gct or .h5ad file. A failure leaves an old file whole.

        Args:
            table: "poe", "p_under", "p_over", "denoised", "expression", "genes", "samples" or
                "tidy". By default "poe", or in a workbook a sheet for each result.
        """
        export(self, path, table)

    def _of_rows(self, rows: np.ndarray) -> "Scores":
        """A few genes, whose derived tables cost nothing like those of all."""
        tables = self.p_under, self.p_over, self.expression, self.genes
        under, over, expression, genes = (table.iloc[rows] for table in tables)
        part = Scores(under, over, expression, genes, self.samples)
        # Combined studies are given their residuals, and have no parameters to derive them from.
        if "residuals" in vars(self):
            part.residuals = self.residuals.iloc[rows]
        return part

    def _size(self) -> str:
        return f"{counted(len(self.genes), 'gene')} × {counted(len(self.samples), 'sample')}"

    def _calls(self) -> str:
        poe = self.poe.to_numpy()
        cells = max(int(np.count_nonzero(~np.isnan(poe))), 1)
        under, over = np.count_nonzero(poe < -CALL), np.count_nonzero(poe > CALL)
        return f"{under / cells:.1%} of cells under, {over / cells:.1%} over (|POE| > {CALL})"

    def _summary(self) -> tuple[str, dict[str, str]]:
        return f"POE scores: {self._size()}", {
            "calls": self._calls(),
            "tables": "poe, p_over, p_under, denoised, genes, samples",
        }
