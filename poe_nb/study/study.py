"""An expression matrix with the annotations of its genes and samples."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.study.genes import find_gene
from poe_nb.study.matrix import numeric_matrix, told_apart
from poe_nb.study.summary import Summarised, counted, some


class Study(Summarised):
    """Expression values, genes × samples, with annotations that are matched by id.

    Attributes:
        expression: The values as given. NaN marks a missing one.
        samples: One row for each sample, in the matrix's order.
        genes: One row for each gene. Its "symbol" is "" where none is known.
        name: A short title.
        about: Facts for the summary, such as the citation and the terms of use.
    """

    def __init__(
        self,
        expression: pd.DataFrame,
        samples: pd.DataFrame | None = None,
        genes: pd.DataFrame | None = None,
        name: str = "",
        about: dict[str, str] | None = None,
    ) -> None:
        self.expression = numeric_matrix(pd.DataFrame(expression))
        self.samples = _matched(samples, self.expression.columns, "samples")
        self.genes = _matched(genes, self.expression.index, "genes")
        self.name = name
        self.about = dict(about or {})
        ids = self.expression.index
        if "symbol" not in self.genes:
            self.genes.insert(0, "symbol", ids)
        self.genes["symbol"] = self.genes["symbol"].astype("string").fillna("").astype(str)
        if ids.has_duplicates:
            self.expression.index = self.genes.index = told_apart(ids)
            repeated = some(ids[ids.duplicated()].unique())
            self.about["repeated ids"] = f"{repeated}: later rows end in #2, #3 and so on"

    def copy(self) -> "Study":
        """A study that later changes to this one do not reach. Its tables are checked again."""
        return Study(self.expression, self.samples, self.genes, self.name, self.about)

    def gene_id(self, name: Hashable) -> Hashable:
        """The row id for an id or a symbol. Of several rows, the most variable is taken."""
        gene: Hashable = self.genes.index[find_gene(name, self.genes, self.expression.take)]
        return gene

    def _summary(self) -> tuple[str, dict[str, str]]:
        values = self.expression.to_numpy()
        missing = np.isnan(values)
        span = "none" if missing.all() else f"{np.nanmin(values):,.5g} to {np.nanmax(values):,.5g}"
        size = f"{counted(len(self.genes), 'gene')} × {counted(len(self.samples), 'sample')}"
        return f"{self.name or 'Study'}: {size}", {
            "values": span + (f"; {missing.mean():.1%} missing" if missing.any() else ""),
            "samples": some(self.samples.columns, 12),
            "genes": some(self.genes.columns, 12),
            **self.about,
        }


def _matched(table: pd.DataFrame | None, ids: "pd.Index[Any]", argument: str) -> pd.DataFrame:
    if table is None:
        return pd.DataFrame(index=ids)
    table = pd.DataFrame(table)
    if table.index.equals(ids):
        return table.copy()
    # Ids are compared as text, because a CSV's header gives "7" where its first column gives 7.
    have, wanted = table.index.astype(str), ids.astype(str)
    if have.has_duplicates:
        raise ValueError(f"`{argument}` has several rows for {some(have[have.duplicated()])}.")
    rows = have.get_indexer(wanted)
    if (rows < 0).any():
        raise ValueError(
            f"`{argument}` has no row for {some(wanted[rows < 0])}. Its index must hold the "
            f"matrix's ids, but holds {some(have, 3)}."
        )
    return table.iloc[rows].set_axis(ids).copy()


def as_study(data: Any) -> Study:
    """A Study from a Study, a DataFrame or array (genes × samples), one Series or an AnnData."""
    if isinstance(data, Study):
        return data
    if isinstance(data, pd.DataFrame | pd.Series):
        return Study(pd.DataFrame(data))
    if hasattr(data, "obs_names"):
        return Study(data.to_df().T, samples=data.obs, genes=data.var)
    if isinstance(data, np.ndarray | list) and np.ndim(data) in (1, 2):
        return Study(pd.DataFrame(data))
    raise TypeError(
        "Expected a Study, an AnnData, or a DataFrame or 2-D array of genes × samples, "
        f"not this {type(data).__name__}."
    )
