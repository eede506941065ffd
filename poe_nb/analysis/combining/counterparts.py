"""Matching one study's samples with their likes in another, without labels."""

import numpy as np

from poe_nb.analysis.combining.landmarks import landmarks
from poe_nb.analysis.combining.reproducibility import unit_rows, z_scores
from poe_nb.analysis.states import Floats, Rows

_ROUNDS = 5
_MOST_COUNTERPARTS = 5


def nearest(likeness: Floats, count: int) -> Rows:
    """For each row, the columns of its `count` largest values."""
    return np.argpartition(-likeness, count - 1, axis=1)[:, :count]


def counterparts(study: Floats, reference: Floats) -> Rows:
    """For each sample of `study`, a few samples of `reference` that resemble it.

    Centring each study on its own mean would assume equal case mixes. So the reference is
    centred again on the counterparts found so far, which come to have the study's mix.
    """
    own = unit_rows(np.nan_to_num(z_scores(study)).T)
    pool = landmarks(reference.shape[1])
    theirs = np.nan_to_num(z_scores(reference[:, pool]))
    count = int(np.clip(theirs.shape[1] // 10, 1, _MOST_COUNTERPARTS))
    centred = theirs
    for _ in range(_ROUNDS):
        found = nearest(own @ unit_rows(centred.T).T, count)
        centred = theirs - (theirs @ weights(found, theirs.shape[1]))[:, None]
    return pool[found]


def weights(found: Rows, samples: int) -> Floats:
    """Weights that give the reference's samples the case mix of the other study."""
    return np.bincount(found.ravel(), minlength=samples) / found.size


def weighted_mean(values: Floats, weight: Floats) -> Floats:
    """The weighted mean over the last axis without its NaNs; NaN where nothing is left."""
    with np.errstate(invalid="ignore"):
        mean: Floats = np.nan_to_num(values) @ weight / (~np.isnan(values) @ weight)
    return mean
