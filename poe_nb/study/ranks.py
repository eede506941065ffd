"""Quantiles of rows with missing values. NumPy's nanquantile loops over the rows in Python."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def row_quantile(matrix: NDArray[Any], q: float = 0.5) -> NDArray[Any]:
    """Each row's quantile, ignoring NaN. An empty row gives NaN."""
    ordered = np.sort(np.ascontiguousarray(matrix), axis=1)
    position = q * np.maximum(np.count_nonzero(ordered == ordered, axis=1) - 1, 0)
    rows = np.arange(len(ordered))
    below, above = (ordered[rows, end(position).astype(int)] for end in (np.floor, np.ceil))
    quantile: NDArray[Any] = below + (above - below) * (position % 1).astype(ordered.dtype)
    return quantile
