"""Turning what users pass (a fit, gene names, values by sample) into checked positions."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.states import Rows
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import some

Genes = Iterable[Hashable] | Hashable
"""Row ids or symbols, or just one."""


def require_scores(fit: object) -> Scores:
    """The argument, if it is on the probability scale."""
    if not isinstance(fit, Scores):
        raise TypeError(
            "Expected the result of poe.fit(data) or fit.transform(new), "
            f"not this {type(fit).__name__}."
        )
    return fit


def proportion(name: str, value: float) -> float:
    """The argument, if it is a number from 0 to 1."""
    if not (isinstance(value, Real) and 0 <= value <= 1):
        raise ValueError(f"`{name}` must be from 0 to 1 (15% is 0.15), not {value!r}.")
    return float(value)


def count(name: str, value: object) -> int:
    """The argument, if it is a whole number of at least 1."""
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"`{name}` must be a whole number of at least 1, not {value!r}.")
    return int(value)


def listed(values: Any) -> list[Any]:
    """A list of the values. A lone text or number is one value."""
    return list(values) if pd.api.types.is_list_like(values) else [values]


def named_rows(scores: Scores, genes: Genes) -> Rows:
    """One row for each name, in order. Every name must be found, and no row named twice."""
    ids = pd.Index([scores.gene_id(name) for name in listed(genes)])
    if ids.has_duplicates:
        raise ValueError(f"Name each gene once: {some(ids[ids.duplicated()])} is repeated.")
    return scores.genes.index.get_indexer(ids)


def matching_rows(scores: Scores, genes: Genes | None) -> tuple[Rows, list[Hashable]]:
    """Every row whose id or symbol is on a gene list (all, for None), and the unmatched names."""
    if genes is None:
        return np.arange(len(scores.genes)), []
    names = listed(genes)
    text = pd.Index([str(name).strip() for name in names], dtype=object)
    ids = scores.genes.index.astype(str)
    is_id = text.isin(ids)
    matches, found = ids.isin(text), is_id
    if not is_id.all():
        symbols, wanted = scores.genes["symbol"].str.upper(), text.str.upper()
        is_symbol = ~is_id & (text != "") & wanted.isin(symbols)
        matches, found = matches | symbols.isin(wanted[is_symbol]).to_numpy(), is_id | is_symbol
    if not found.any():
        raise ValueError(
            f"Nothing in `genes` ({some(names) or 'empty'}) is a row id or a symbol of this fit. "
            f"Its row ids look like {some(ids[:3])}."
        )
    return np.flatnonzero(matches), [names[position] for position in np.flatnonzero(~found)]


def described(scores: Scores, rows: Rows) -> pd.DataFrame:
    """The symbol and description of these rows, by row id."""
    genes, columns = scores.genes, {}
    for name in ("symbol", "description"):
        values = genes[name].array.take(rows) if name in genes else [""] * len(rows)
        columns[name] = ["" if pd.isna(value) else str(value) for value in values]
    return pd.DataFrame(columns, genes.index[rows].rename("gene"), dtype=str)


def by_sample(scores: Scores, values: Any, name: str) -> "pd.Series[Any]":
    """A Series or dict matched by sample id (NaN for the others), or a list in sample order."""
    samples = scores.samples.index
    if not isinstance(values, pd.Series | Mapping):
        if np.ndim(values) != 1 or len(values) != len(samples):
            raise ValueError(
                f"`{name}` needs one value for each of the {len(samples)} samples, "
                "or a Series indexed by sample id."
            )
        return pd.Series(values).set_axis(samples)
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    ids, wanted = series.index.astype(str), samples.astype(str)
    if ids.has_duplicates:
        raise ValueError(f"`{name}` has several values for {some(ids[ids.duplicated()])}.")
    if not ids.isin(wanted).any():
        raise ValueError(
            f"`{name}` must be indexed by sample id ({some(samples, 3)}), not by {some(ids, 3)}."
        )
    return series.set_axis(ids).reindex(wanted).set_axis(samples)


def sample_annotation(scores: Scores, annotation: Any) -> "pd.Series[Any]":
    """A column of the samples' table by its name, or values given as for `by_sample`."""
    if pd.api.types.is_list_like(annotation):
        return by_sample(scores, annotation, "annotation")
    if annotation not in scores.samples:
        raise ValueError(
            f"The samples have no annotation {annotation!r}. "
            f"They have {some(scores.samples.columns, 20) or 'none'}."
        )
    column: pd.Series[Any] = scores.samples[annotation]
    return column


def class_names(values: "pd.Series[Any]") -> list[str]:
    """For the labels that a classifier gave, all its classes with the rest last. Otherwise none."""
    names = list(values.attrs.get("classes", []))
    # pandas hands attrs on to a Series of other values, as after `map` or `==`.
    return names if values.dropna().isin(names).all() else []
