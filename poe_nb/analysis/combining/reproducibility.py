"""Integrative correlation (Parmigiani et al. 2004, Clin Cancer Res 10:2922)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from poe_nb.analysis.states import Floats, observed_mean

_USUAL_THRESHOLD = 0.2
_LEAST_SHARE_KEPT = 0.25
_AT_ONCE = 256
FLAT = 1e-5
"""In float32 a constant row keeps rounding errors of this size, which must not be blown up."""


def _centred(values: Floats) -> tuple[Floats, Floats]:
    """Each row less its mean, and its standard deviation, both without the missing values."""
    values = values.astype(np.float64)
    values -= observed_mean(values)[:, None]
    return values, np.sqrt(observed_mean(values**2))


def spread(values: Floats) -> Floats:
    """Each row's standard deviation, without its missing values."""
    return _centred(values)[1]


def z_scores(values: Floats) -> Floats:
    """Each row with mean 0 and standard deviation 1. A gap stays NaN; a flat row is 0."""
    centred, scale = _centred(values)
    centred /= np.where(scale > FLAT, scale, np.inf)[:, None]
    return centred


def unit_rows(values: Floats) -> Floats:
    """Rows whose dot products are correlations. A missing value counts as its row's mean."""
    z = z_scores(values)
    z[np.isnan(z)] = 0
    z /= np.maximum(np.sqrt(np.einsum("gt,gt->g", z, z)), 1e-12)[:, None]
    return z


def correlation_products(some_a: Floats, a: Floats, some_b: Floats, b: Floats) -> Floats:
    """For each pair of rows of `some_a` and `some_b`, Σₕ (some_a · a_h) (some_b · b_h).

    It is summed in whichever order is cheaper, and neither holds a genes × genes matrix.
    """
    if len(a) > min(a.shape[1], b.shape[1]):
        products: Floats = np.einsum("gt,gt->g", some_a @ (a.T @ b), some_b)
        return products
    runs = [slice(start, start + _AT_ONCE) for start in range(0, len(some_a), _AT_ONCE)]
    return np.concatenate([np.einsum("gh,gh->g", some_a[r] @ a.T, some_b[r] @ b.T) for r in runs])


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
    """Between the rows of aaᵀ and bbᵀ without their diagonal of ones."""
    others = len(a) - 1
    products = correlation_products(a, a, b, b) - 1
    covariance: Floats = products - (a @ a.sum(axis=0) - 1) * (b @ b.sum(axis=0) - 1) / others
    return covariance
