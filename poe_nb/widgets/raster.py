"""Matrices at the precision and the size of a screen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FULL = 127
MISSING_LEVEL = -128

Values = NDArray[np.float32]
Levels = NDArray[np.int8]


def colour_limit(values: Values) -> float:
    """Where the colours of centred values saturate: about 2% of them lie beyond."""
    sizes = np.abs(values[:: max(1, len(values) // 1000)])
    sizes = sizes[sizes > 0]
    return float(f"{np.quantile(sizes, 0.98):.2g}") if sizes.size else 1.0


def fractions(values: Values, limit: float) -> Values:
    """Values as a share of the colour limit, between −1 and 1."""
    shares = np.asarray(values / limit, np.float32)
    return np.clip(shares, -1, 1, out=shares)


def levels(shares: Values) -> Levels:
    """Fractions as one byte each, with a level of its own for NaN."""
    # Unlike `maximum`, `fmax` passes over NaN.
    return np.asarray(np.fmax(np.rint(shares * FULL), MISSING_LEVEL), np.int8)


def pooled(shares: Values, rows: int) -> Values:
    """At most this many rows, each the signed root mean square of those that it stands for.

    A mean would wash out a small block of strong calls, and a maximum would let scattered
    calls fill the picture. widgets/src/shared/matrix.ts pools by the same rule.
    """
    if len(shares) <= rows:
        return shares
    edges = np.arange(rows + 1) * len(shares) // rows
    total, count = np.zeros((2, rows, shares.shape[1]), np.float32)
    # One row of every pool at a time, so that nothing as large as the matrix is made.
    for offset in range(np.diff(edges).max()):
        part = shares.take(edges[:-1] + offset, axis=0, mode="clip")
        part[offset >= np.diff(edges)] = np.nan
        missing = np.isnan(part)
        part[missing] = 0
        total += part * np.abs(part)
        count += ~missing
    with np.errstate(invalid="ignore"):
        mean = total / count
    return np.asarray(np.copysign(np.sqrt(np.abs(mean)), mean), np.float32)


def packed(shares: Values) -> dict[str, Any]:
    """Fractions as the browser's `Matrix` takes them."""
    return packed_levels(levels(shares))


def packed_levels(cells: Levels) -> dict[str, Any]:
    return {"levels": cells.tobytes(), "rows": cells.shape[0], "columns": cells.shape[1]}


def packed_positions(positions: NDArray[np.intp]) -> bytes:
    """As the browser's `unpacked` takes them."""
    return positions.astype("<i4").tobytes()
