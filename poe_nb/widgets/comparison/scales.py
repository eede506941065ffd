"""How the scales of combined studies are named and laid out, on screen and in charts."""

import numpy as np
from numpy.typing import NDArray

from poe_nb.analysis.combining.result import Combined

TITLES = {
    "original": "Original scale",
    "z_score": "Z-scores",
    "separate": "Separate POE",
    "combined": "Combined POE",
}
BEFORE = ["original", "z_score", "separate"]

_GOLDEN = (5**0.5 - 1) / 2


def require_combined(combined: object) -> None:
    """Refuse anything but combined studies."""
    if not isinstance(combined, Combined):
        raise TypeError(
            "Expected the result of poe.combine({'a': fit_a, 'b': fit_b}), "
            f"not this {type(combined).__name__}."
        )


def scatter(samples: int) -> NDArray[np.float64]:
    """Each sample's height within its study's row, from 0 to 1: evenly spread, and repeatable."""
    return 0.18 + 0.64 * (np.arange(samples) * _GOLDEN % 1)
