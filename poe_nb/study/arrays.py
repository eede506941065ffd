"""The type of a plain array, and going through a matrix a few rows at a time."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_CELLS_AT_ONCE = 100_000


def row_pieces(rows: int, columns: int) -> list[slice]:
    """Runs of rows so short that their temporary arrays stay in the cache."""
    step = max(_CELLS_AT_ONCE // max(columns, 1), 1)
    return [slice(first, first + step) for first in range(0, rows, step)]
