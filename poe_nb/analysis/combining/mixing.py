"""How well the samples of several studies mix."""

import numpy as np

from poe_nb.analysis.combining.counterparts import nearest
from poe_nb.analysis.combining.landmarks import landmarks
from poe_nb.analysis.combining.reproducibility import FLAT
from poe_nb.analysis.states import Floats, Rows, observed_mean


def sample_correlations(values: Floats) -> Floats:
    """Samples × landmarks. A missing value counts as its gene's mean.

    A slider waits for this, so it stays in float32 and scales the result, not the values.
    """
    if (gaps := np.isnan(values)).any():
        values = np.where(gaps, np.nan_to_num(observed_mean(values))[:, None], values)
    centred = values - values.mean(axis=0, dtype=float).astype(values.dtype)
    norms = np.sqrt(np.einsum("gs,gs->s", centred, centred), dtype=float)
    norms[norms <= FLAT * np.sqrt(len(values))] = np.inf
    marks = landmarks(len(norms))
    # NumPy halves the work if it is given one matrix twice.
    others = centred if len(marks) == len(norms) else centred[:, marks]
    correlations: Floats = centred.T @ others / np.outer(norms, norms[marks])
    return correlations


def own_study_share(likeness: Floats, studies: Rows, neighbours: int) -> float:
    """The share of a landmark's nearest neighbours that come from its own study, on average."""
    marks, others = landmarks(len(studies)), likeness.T.copy()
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

    marks = landmarks(len(likeness))
    centred = likeness - likeness[marks].mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    variances, axes = eigh(centred[marks], subset_by_index=(len(marks) - 2, len(marks) - 1))
    points: Floats = (centred @ axes / np.sqrt(np.where(variances > FLAT, variances, np.inf)))[
        :, ::-1
    ]
    # An eigenvector's sign is arbitrary, and a picture should not flip from call to call.
    return points * np.where((points**3).sum(axis=0) < 0, -1.0, 1.0)
