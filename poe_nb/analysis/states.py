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
    under, over = scores.p_under.to_numpy()[rows], scores.p_over.to_numpy()[rows]
    states = np.empty((3, *under.shape))
    states[0], states[2] = under, over
    np.maximum(1 - states[0] - states[2], 0, out=states[1])
    return states


def poe_of(scores: Scores, rows: Rows | slice) -> Floats:
    """These rows of `scores.poe`, which would compute them all."""
    poe: Floats = scores.p_over.to_numpy()[rows] - scores.p_under.to_numpy()[rows]
    return poe


def observed_mean(values: Floats) -> Floats:
    """The mean over the last axis without its NaNs; NaN, and no warning, where all are NaN."""
    missing = np.isnan(values)
    counts = np.full(values.shape[:-1], values.shape[-1])
    if missing.any():
        values, counts = np.where(missing, 0, values), counts - missing.sum(axis=-1)
    with np.errstate(invalid="ignore"):
        mean: Floats = values.sum(axis=-1) / counts
    return mean


def filled(states: Floats, frequencies: Floats | None = None) -> Floats:
    """The probabilities with each missing value given its gene's state frequencies."""
    if frequencies is None:
        frequencies = observed_mean(states)
    return np.where(np.isnan(states), frequencies[..., None], states)
