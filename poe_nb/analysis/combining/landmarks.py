"""A bounded number of samples to compare the others with, so that no cost is quadratic in them."""

import numpy as np

from poe_nb.analysis.states import Rows

MOST_LANDMARKS = 1000


def landmarks(samples: int) -> Rows:
    """The positions of all samples or, of too many, those of a random choice that never changes."""
    return np.sort(np.random.default_rng(0).permutation(samples)[:MOST_LANDMARKS])
