"""How well the samples of several studies mix, from their likeness: landmarks × samples."""

import numpy as np

from poe_nb.analysis.blas import one_blas_thread
from poe_nb.analysis.combining.counterparts import nearest
from poe_nb.analysis.combining.landmarks import landmarks
from poe_nb.analysis.combining.reproducibility import FLAT
from poe_nb.analysis.states import Floats, Rows


def own_study_share(likeness: Floats, studies: Rows, neighbours: int) -> float:
    """The share of a landmark's nearest neighbours that come from its own study, on average."""
    marks, others = landmarks(len(studies)), likeness.copy()
    others[np.arange(len(marks)), marks] = -np.inf
    found = nearest(others, min(neighbours, len(studies) - 1))
    return float(np.mean(studies[found] == studies[marks, None]))


def perfect_share(studies: Rows) -> float:
    """That share if neighbours were drawn at random."""
    sizes = np.bincount(studies)[studies[landmarks(len(studies))]]
    return float(np.mean(sizes - 1) / (len(studies) - 1))


def plane(likeness: Floats) -> Floats:
    """Samples × 2: the landmarks' principal coordinates, with the other samples projected in."""
    from scipy.linalg import eigh

    marks = landmarks(likeness.shape[1])
    centred = likeness - likeness.take(marks, axis=1).mean(axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    with one_blas_thread():
        last_two = len(marks) - 2, len(marks) - 1
        variances, axes = eigh(centred.take(marks, axis=1), subset_by_index=last_two)
        projected = axes.T @ centred
    points: Floats = (projected.T / np.sqrt(np.where(variances > FLAT, variances, np.inf)))[:, ::-1]
    # An eigenvector's sign is arbitrary, and a picture should not flip from call to call.
    return points * np.where((points**3).sum(axis=0) < 0, -1.0, 1.0)
