"""Matrices at the precision and the size of a screen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FULL = 127
MISSING_LEVEL = -128

Values = NDArray[np.float32]


def colour_limit(values: Values) -> float:
    """Where the colours of centred values saturate: about 2% of them lie beyond."""
    sizes = np.abs(values[:: max(1, len(values) // 1000)])
    sizes = sizes[sizes > 0]
    return float(f"{np.quantile(sizes, 0.98):.2g}") if sizes.size else 1.0


def fractions(values: Values, limit: float) -> Values:
    """Values as a share of the colour limit, between −1 and 1."""
    return np.asarray(np.clip(values / limit, -1, 1), np.float32)


def levels(shares: Values) -> NDArray[np.int8]:
    """Fractions as one byte each, with a level of its own for NaN."""
    scaled = np.rint(shares * FULL)
    scaled[np.isnan(scaled)] = MISSING_LEVEL
    return scaled.astype(np.int8)


def pooled(shares: Values, rows: int) -> Values:
    """At most this many rows, each the signed root mean square of those that it stands for.

    A mean would wash out a small block of strong calls, and a maximum would let scattered
    calls fill the picture. widgets/src/shared/matrix.ts pools by the same rule.
    """
    if len(shares) <= rows:
        return shares
    starts = np.arange(rows) * len(shares) // rows
    present = ~np.isnan(shares)
    total = np.add.reduceat(np.where(present, shares * np.abs(shares), 0), starts)
    with np.errstate(invalid="ignore"):
        mean = total / np.add.reduceat(present, starts, dtype=np.float32)
    return np.asarray(np.copysign(np.sqrt(np.abs(mean)), mean), np.float32)


def packed(shares: Values) -> dict[str, Any]:
    """Fractions as the browser's `Matrix` takes them."""
    return {"levels": levels(shares).tobytes(), "rows": shares.shape[0], "columns": shares.shape[1]}
