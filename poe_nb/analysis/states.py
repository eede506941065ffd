"""The three states of a gene in a sample, and their probabilities as plain arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from poe_nb.fitting.scores import Scores

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]

STATES = (-1, 0, 1)
"""Under, normal and over: the order of the first axis of every array of state probabilities."""

FLOOR = 1e-6
"""The least that a probability counts for in a logarithm. In float32 some are exactly 0."""


def state_probabilities(scores: Scores, rows: Rows | slice) -> Floats:
    """States × genes × samples in float64, with NaN for a missing value."""
    under = scores.p_under.to_numpy()[rows].astype(np.float64)
    over = scores.p_over.to_numpy()[rows].astype(np.float64)
    return np.stack([under, np.maximum(1 - under - over, 0), over])


def observed_mean(values: Floats) -> Floats:
    """The mean over the last axis without its NaNs; NaN, and no warning, where all are NaN."""
    with np.errstate(invalid="ignore"):
        mean: Floats = np.nansum(values, axis=-1) / np.sum(~np.isnan(values), axis=-1)
    return mean


def filled(states: Floats, frequencies: Floats | None = None) -> Floats:
    """The probabilities with each missing value given its gene's state frequencies."""
    if frequencies is None:
        frequencies = observed_mean(states)
    return np.where(np.isnan(states), frequencies[..., None], states)


def blocks(genes: int, samples: int) -> list[slice]:
    """Runs of rows that are small enough for their temporaries to stay in the cache."""
    step = max(2**16 // max(samples, 1), 1)
    return [slice(start, start + step) for start in range(0, genes, step)]
