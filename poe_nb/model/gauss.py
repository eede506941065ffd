"""The one function that the sampler works out for every cell, and so has its own code for."""

from typing import Any

import numpy as np


def gauss(z: Any) -> Any:
    """2^(−z²)."""
    return np.exp2(-z * z)
