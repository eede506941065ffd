"""Checks that turn a user's table into a matrix of numbers with unique labels."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from poe_nb.study.summary import some


def numeric_matrix(table: pd.DataFrame) -> pd.DataFrame:
    """A copy of the table as floats, or an error that names the first bad cell."""
    if table.index.nlevels > 1 or table.columns.nlevels > 1:
        raise ValueError(
            "The matrix has several levels of labels. Keep one id for each gene and each sample "
            "(DataFrame.droplevel), and pass the rest as Study(..., genes=, samples=)."
        )
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()].unique()
        raise ValueError(
            f"Sample ids must be unique. Rename or drop the repeats of {some(repeated)}."
        )
    other = [sample for sample, dtype in table.dtypes.items() if dtype.kind not in "fiu"]
    if other:
        table = table.copy(deep=False)
        for sample in other:
            table[sample] = _numbers(table[sample])
    dtype = np.float32 if (table.dtypes == np.float32).all() else np.float64
    nullable = not all(isinstance(kind, np.dtype) for kind in table.dtypes)
    values = np.array(
        table.to_numpy(dtype, na_value=np.nan) if nullable else table, dtype, order="C"
    )
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"Gene '{table.index[row]}' is infinite in sample '{table.columns[column]}'. If that "
            "is the logarithm of zero, pass the unlogged values; otherwise replace it with NaN."
        )
    return pd.DataFrame(values, index=table.index, columns=table.columns, copy=False)


def _numbers(column: "pd.Series[str]") -> "pd.Series[float]":
    cells = column.astype("string").str.strip().replace("", None)
    numbers = pd.to_numeric(cells, errors="coerce")
    bad = np.flatnonzero(numbers.isna() & cells.notna())
    if bad.size:
        raise ValueError(
            f"Gene '{column.index[bad[0]]}' has {cells.iloc[bad[0]]!r} in sample '{column.name}', "
            "which is not a number. Use NaN for a missing value. If that column is not a sample, "
            "drop it or make it the index."
        )
    return numbers


def told_apart(ids: "pd.Index[str]") -> "pd.Index[str]":
    """The ids, with '#2', '#3' and so on after the second and later rows of the same name."""
    while ids.has_duplicates:
        text = pd.Series(ids.astype(str))
        turn = text.groupby(text, dropna=False).cumcount()
        ids = pd.Index(text.where(turn == 0, text + "#" + (turn + 1).astype(str)), name=ids.name)
    return ids


def clear_of(names: Iterable[Hashable], annotations: pd.DataFrame) -> pd.DataFrame:
    """The annotations, with "_given" added to each column that has one of these names."""
    return annotations.rename(columns={name: f"{name}_given" for name in names})
