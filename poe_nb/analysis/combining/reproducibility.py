"""Integrative correlation (Parmigiani et al. 2004, Clin Cancer Res 10:2922)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from poe_nb.analysis.states import Floats, observed_mean

_USUAL_THRESHOLD = 0.2
_LEAST_SHARE_KEPT = 0.25


def spread(values: Floats) -> Floats:
    """Each row's standard deviation, without its missing values."""
    return np.sqrt(observed_mean((values - observed_mean(values)[:, None]) ** 2))


def z_scores(values: Floats) -> Floats:
    """Each row with mean 0 and standard deviation 1. A gap stays NaN; a flat row is 0."""
    values = values.astype(np.float64)
    scale = spread(values)
    # In float32 a constant gene keeps rounding errors, which must not be blown up.
    return (values - observed_mean(values)[:, None]) / np.where(scale > 1e-5, scale, np.inf)[
        :, None
    ]


def unit_rows(values: Floats) -> Floats:
    """Rows whose dot products are correlations. A missing value counts as its row's mean."""
    z = np.nan_to_num(z_scores(values))
    unit: Floats = z / np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1e-12)
    return unit


def integrative_correlation(studies: Sequence[Floats]) -> Floats:
    """How alike each gene's correlations with the other genes are, averaged over study pairs.

    NaN for a gene that is flat or empty in any study.
    """
    units = [unit_rows(values) for values in studies]
    varies = np.all([unit.any(axis=1) for unit in units], axis=0)
    result = np.full(len(varies), np.nan)
    if varies.sum() > 3:
        pairs = combinations([unit[varies] for unit in units], 2)
        result[varies] = np.mean([_of_pair(a, b) for a, b in pairs], axis=0)
    return result


def default_threshold(correlation: Floats) -> float:
    """0.2, or lower if that would keep under a quarter of the genes."""
    known = correlation[~np.isnan(correlation)]
    if not known.size:
        return -1.0
    return min(_USUAL_THRESHOLD, float(np.quantile(known, 1 - _LEAST_SHARE_KEPT)))


def _of_pair(a: Floats, b: Floats) -> Floats:
    scale = np.sqrt(np.maximum(_covariance(a, a) * _covariance(b, b), 1e-24))
    return np.clip(_covariance(a, b) / scale, -1, 1)


def _covariance(a: Floats, b: Floats) -> Floats:
    """Between the rows of aaᵀ and bbᵀ without their diagonal of ones.

    Σₕ (aaᵀ)_gh (bbᵀ)_gh is a_g (aᵀb) b_g, so no genes × genes matrix is ever built.
    """
    others = len(a) - 1
    products = np.einsum("gt,gt->g", a @ (a.T @ b), b) - 1
    covariance: Floats = products - (a @ a.sum(axis=0) - 1) * (b @ b.sum(axis=0) - 1) / others
    return covariance
