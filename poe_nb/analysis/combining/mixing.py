"""How well the samples of several studies mix."""

import numpy as np

from poe_nb.analysis.combining.counterparts import nearest
from poe_nb.analysis.combining.reproducibility import unit_rows
from poe_nb.analysis.states import Floats, Rows, observed_mean


def sample_correlations(values: Floats) -> Floats:
    """Samples × samples. A missing value counts as its gene's mean."""
    unit = unit_rows(np.where(np.isnan(values), observed_mean(values)[:, None], values).T)
    return unit @ unit.T


def own_study_share(values: Floats, studies: Rows, neighbours: int) -> float:
    """The share of a sample's nearest neighbours that come from its own study, on average."""
    likeness = sample_correlations(values)
    np.fill_diagonal(likeness, -np.inf)
    found = nearest(likeness, min(neighbours, len(studies) - 1))
    return float(np.mean(studies[found] == studies[:, None]))


def perfect_share(studies: Rows) -> float:
    """That share if neighbours were drawn at random."""
    return float(np.mean(np.bincount(studies)[studies] - 1) / (len(studies) - 1))


def plane(values: Floats) -> Floats:
    """Samples × 2: the principal coordinates of the distances that the neighbours are found by."""
    likeness = sample_correlations(values)
    likeness -= likeness.mean(axis=0)
    likeness -= likeness.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(likeness)
    points: Floats = axes[:, :-3:-1] * np.sqrt(variances[:-3:-1].clip(0))
    # An eigenvector's sign is arbitrary, and a picture should not flip from call to call.
    return points * np.where((points**3).sum(axis=0) < 0, -1.0, 1.0)
