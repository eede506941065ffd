"""Unbounded coordinates in which a gene's posterior is nearly elliptical.

The hard part is κ. Its posterior jumps where κ passes the gene's most extreme residual, and
falls off quickly from there, so it is tied closely to μ, σ and π. Its coordinate is therefore
the logit of its quantile under a rough version of that posterior. The roughness costs only
speed, because the moves include the Jacobian.
"""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import ROOT_2PI, Gene, Values
from poe_nb.model.priors import expit, logit
from poe_nb.sampler.compiling import inlined

DIMENSIONS = 6
_LEAST_DROP = 2e-5
"""Keeps every κ within reach. Any more, and thousands of samples would waste proposals there."""
_TINY = 1e-7


class Point(NamedTuple):
    mu: Values
    log_sigma: Values
    logit_pi_under: Values
    logit_pi_over: Values
    logit_quantile_under: Values
    logit_quantile_over: Values


class Side(NamedTuple):
    """What shapes one κ's posterior, apart from the gene's other parameters."""

    extreme: Values
    """The outermost a − α on this side."""
    cells: Values
    theta_kappa: Values


class _Guide(NamedTuple):
    """κ's rough posterior: flat from kσ up to `edge`, then exponential."""

    least: Values
    edge: Values
    rate: Values
    drop: Values
    """The density just short of the edge, relative to that just past it."""
    short: Values
    """The probability of falling short of the edge."""


@inlined
def _guide(reach: Values, sigma: Values, pi: Values, side: Side, k: float) -> _Guide:
    least = k * sigma
    edge = np.maximum(least, reach)
    # Each of the about nπ cells in the class has the density 1 / κ.
    rate = side.theta_kappa + 0.8 * side.cells * pi / edge
    z = edge / sigma
    normal = np.exp(-0.5 * z * z) * z
    # Falling short loses the outermost cell, but raises the density of all the others.
    gain = np.exp(np.minimum(rate * np.minimum(edge - least, 0.5 * sigma), 4.0))
    drop = np.minimum(np.maximum(gain * normal / (normal + ROOT_2PI * pi), _LEAST_DROP), 1.0)
    odds = drop * rate * (edge - least)
    return _Guide(least, edge, rate, drop, odds / (1.0 + odds))


@inlined
def _kappa(logit_quantile: Values, guide: _Guide) -> tuple[Values, Values]:
    """κ, and its derivative by its coordinate."""
    odds = np.exp(logit_quantile)
    quantile = odds / (1.0 + odds)
    beyond = 1.0 - guide.short
    flat = guide.drop * beyond
    is_short = quantile < guide.short
    kappa = np.where(
        is_short,
        guide.least + quantile / (flat * guide.rate),
        guide.edge + np.maximum(np.log(beyond * (1.0 + odds)), 0.0) / guide.rate,
    )
    return kappa, np.where(is_short, (1.0 - quantile) / flat, 1.0) * quantile / guide.rate


@inlined
def _logit_quantile(kappa: Values, guide: _Guide) -> Values:
    beyond = 1.0 - guide.short
    short_quantile = (kappa - guide.least) * guide.drop * beyond * guide.rate
    log_survival = np.log(beyond) - guide.rate * (kappa - guide.edge)
    is_short = kappa < guide.edge
    quantile = np.maximum(np.where(is_short, short_quantile, 1.0 - np.exp(log_survival)), _TINY)
    return np.log(quantile) - np.where(is_short, np.log(1.0 - quantile), log_survival)


@inlined
def gene_at(point: Point, under: Side, over: Side, k: float) -> tuple[Gene, Values]:
    """The gene at a point, and the Jacobian from the last two coordinates to κ."""
    sigma = np.exp(point.log_sigma)
    pi_under, pi_over = expit(point.logit_pi_under), expit(point.logit_pi_over)
    kappa_under, slope_under = _kappa(
        point.logit_quantile_under, _guide(point.mu - under.extreme, sigma, pi_under, under, k)
    )
    kappa_over, slope_over = _kappa(
        point.logit_quantile_over, _guide(over.extreme - point.mu, sigma, pi_over, over, k)
    )
    gene = Gene(point.mu, sigma, pi_under, pi_over, kappa_under, kappa_over)
    return gene, slope_under * slope_over


@inlined
def point_of(gene: Gene, under: Side, over: Side, k: float) -> Point:
    """The inverse of `gene_at`."""
    guide_under = _guide(gene.mu - under.extreme, gene.sigma, gene.pi_under, under, k)
    guide_over = _guide(over.extreme - gene.mu, gene.sigma, gene.pi_over, over, k)
    return Point(
        gene.mu,
        np.log(gene.sigma),
        logit(gene.pi_under),
        logit(gene.pi_over),
        _logit_quantile(gene.kappa_under, guide_under),
        _logit_quantile(gene.kappa_over, guide_over),
    )
