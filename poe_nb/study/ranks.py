"""Quantiles of rows with missing values. NumPy's nanquantile loops over the rows in Python."""

import numpy as np

from poe_nb.study.arrays import Array


def row_quantile(matrix: Array, q: float = 0.5) -> Array:
    """Each row's quantile, ignoring NaN. An empty row gives NaN."""
    ordered = np.sort(np.ascontiguousarray(matrix), axis=1)
    position = q * np.maximum(np.count_nonzero(ordered == ordered, axis=1) - 1, 0)
    rows = np.arange(len(ordered))
    below, above = (ordered[rows, end(position).astype(int)] for end in (np.floor, np.ceil))
    quantile: Array = below + (above - below) * (position % 1).astype(ordered.dtype)
    return quantile
