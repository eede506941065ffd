"""Log-likelihoods with the classes e summed out. Nearly all the time is spent here."""

import math

import numpy as np

from poe_nb.model.mixture import (
    Curve,
    Gene,
    Values,
    censored_density,
    curve_of,
    density,
    normal_only,
    pi_normal,
)
from poe_nb.sampler.compiling import inlined, subroutine
from poe_nb.sampler.lanes import WIDTH, frexp, lane_sum, load, splat
from poe_nb.sampler.layout import Array, Cells, Counts

_LOG_2 = math.log(2)


@inlined
def _times(total: tuple[Values, Values], term: tuple[Values, Values]) -> tuple[Values, Values]:
    """The product of two numbers that are each held as factor × 2^exponent."""
    return total[0] * term[0], total[1] + term[1]


@inlined
def _rescaled(total: tuple[Values, Values]) -> tuple[Values, Values]:
    """The same number with its factor near 1. Needed after at most four densities."""
    factor, exponent = frexp(total[0])
    return factor, total[1] + exponent


@inlined
def _logarithm(total: tuple[Values, Values]) -> Values:
    return np.log(total[0]) + _LOG_2 * total[1]


@subroutine
def _log_density(
    cells: Cells, alpha: Array, block: int, first: int, last: int, curve: Curve
) -> Values:
    total = splat(1.0), splat(0.0)
    if cells.censored[block]:
        for t in range(np.uint64(first), np.uint64(last)):
            r = load(cells.values, (block, t, 0)) - alpha[t] - curve.mu
            total = _times(total, censored_density(r, load(cells.sides, (block, t, 0)), curve))
            if t & 1:
                total = _rescaled(total)
    else:
        for t in range(np.uint64(first), np.uint64(last)):
            r = load(cells.values, (block, t, 0)) - alpha[t] - curve.mu
            total = _times(total, density(r, curve))
            if t & 3 == 0:
                total = _rescaled(total)
    return _logarithm(total)


@inlined
def log_likelihood(cells: Cells, counts: Counts, alpha: Array, g: int, gene: Gene) -> Values:
    """Σ_t log(π⁻f₋ + π⁰f₀ + π⁺f₊), with f₀ alone for known normals, less a constant."""
    block, curve = g // WIDTH, curve_of(gene)
    total = _log_density(cells, alpha, block, cells.normals, len(alpha), curve)
    if cells.normals:
        total += _log_density(cells, alpha, block, 0, cells.normals, normal_only(curve))
    # Densities were measured in units of the peak, π⁰ / (σ √2π).
    return (
        total
        + load(counts.unlabelled, g) * np.log(pi_normal(gene))
        - load(counts.observed, g) * np.log(gene.sigma)
    )


@subroutine
def column_log_likelihood(
    columns: Cells, curves: Curve, chain: int, t: int, alpha: Values, least_exponent: float
) -> float:
    """One sample's log-likelihood as a function of its α, less a constant."""
    total = splat(1.0), splat(0.0)
    for block in range(len(columns.censored)):
        at = (chain, block * WIDTH)
        curve = Curve(
            load(curves.mu, at),
            load(curves.sigma, at),
            load(curves.curvature, at),
            load(curves.height_under, at),
            load(curves.height_over, at),
            load(curves.kappa_under, at),
            load(curves.kappa_over, at),
        )
        if t < columns.normals:
            curve = normal_only(curve)
        r = load(columns.values, (t, block, 0)) - alpha - curve.mu
        if columns.censored[block]:
            term = censored_density(r, load(columns.sides, (t, block, 0)), curve)
        else:
            term = density(r, curve)
        total = _rescaled(_times(total, (term[0], np.maximum(term[1], least_exponent))))
    return float(lane_sum(_logarithm(total)))
