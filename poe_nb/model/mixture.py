"""One gene's mixture of a normal and two uniforms.

Every function works elementwise on arrays that broadcast. The sampler compiles these same
functions for its vectors, so they use only arithmetic and the few NumPy calls that it knows.

A cell has the residual r = a − μ − α and a `side`: 0 where a was measured, −1 where the true
value is at most a (a floor), and 1 where it is at least a (a ceiling).
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.special import erfcx

Values: TypeAlias = Any
"""A number, an array, or the sampler's vector of genes."""

ROOT_2PI = math.sqrt(2 * math.pi)
ROOT_HALF = math.sqrt(0.5)
LOG2_E = math.log2(math.e)
# The bell and the uniforms' heights stop here, so that float32 products of four never underflow.
LEAST_BELL_EXPONENT = -60.0
LEAST_HEIGHT = 2.0**-30

MISLABELLED = 0.05
"""The prior probability, when scoring, that a sample known as normal is like the others."""


class Gene(NamedTuple):
    """A gene's parameters: μ, σ, π⁻, π⁺, κ⁻ and κ⁺."""

    mu: Values
    sigma: Values
    pi_under: Values
    pi_over: Values
    kappa_under: Values
    kappa_over: Values


class Curve(NamedTuple):
    """A gene's weighted densities, in units of the normal class's peak π⁰ / (σ √2π)."""

    mu: Values
    sigma: Values
    curvature: Values
    height_under: Values
    height_over: Values
    kappa_under: Values
    kappa_over: Values


def pi_normal(gene: Gene) -> Values:
    """π⁰."""
    return 1.0 - gene.pi_under - gene.pi_over


def peak(gene: Gene) -> Values:
    """π⁰ f₀(0), the unit in which a Curve is measured."""
    return pi_normal(gene) / (gene.sigma * ROOT_2PI)


def curve_of(gene: Gene) -> Curve:
    """The constants that every cell of the gene needs."""
    unit = peak(gene)
    return Curve(
        gene.mu,
        gene.sigma,
        -0.5 * LOG2_E / (gene.sigma * gene.sigma),
        np.maximum(gene.pi_under / (gene.kappa_under * unit), LEAST_HEIGHT),
        np.maximum(gene.pi_over / (gene.kappa_over * unit), LEAST_HEIGHT),
        gene.kappa_under,
        gene.kappa_over,
    )


def normal_only(curve: Curve) -> Curve:
    """The curve for a sample that is fitted as known normal: e = 0, so no uniforms."""
    none = 0.0 * curve.sigma
    return Curve(curve.mu, curve.sigma, curve.curvature, none, none, none, none)


def as_known_normal(gene: Gene) -> Gene:
    """The gene as it scores a known normal, which is abnormal only if it is mislabelled."""
    under, over = MISLABELLED * gene.pi_under, MISLABELLED * gene.pi_over
    return Gene(gene.mu, gene.sigma, under, over, gene.kappa_under, gene.kappa_over)


def bell(r: Values, curve: Curve) -> Values:
    """exp(−r² / 2σ²)."""
    return np.exp2(np.maximum(curve.curvature * r * r, LEAST_BELL_EXPONENT))


def height(r: Values, curve: Curve) -> Values:
    """The height of the uniform on r's side of zero."""
    return np.where(r < 0.0, curve.height_under, curve.height_over)


def density(r: Values, curve: Curve) -> tuple[Values, Values]:
    """The mixture's density at r, as (factor, exponent): factor × 2^exponent.

    Beyond κ only the bell is left, and it goes into the exponent because it may underflow.
    A missing r fails both comparisons, and so gives 1.
    """
    kappa = np.where(r < 0.0, curve.kappa_under, curve.kappa_over)
    return (
        np.where(np.abs(r) < kappa, bell(r, curve) + height(r, curve), 1.0),
        np.where(np.abs(r) >= kappa, curve.curvature * r * r, 0.0),
    )


class Tail(NamedTuple):
    """Each class's mass beyond a censored cell's limit. "Near" is the uniform on that side."""

    near: Values
    normal: Values
    far: Values
    mills: Values
    """The normal's smaller tail divided by the bell at the limit: σ times Mills's ratio."""


def tail(r: Values, side: Values, curve: Curve) -> Tail:
    """The integrals of the three weighted densities from r outwards."""
    floor = side < 0.0
    outward = side * r
    near_kappa = np.where(floor, curve.kappa_under, curve.kappa_over)
    far_kappa = np.where(floor, curve.kappa_over, curve.kappa_under)
    near_width = np.maximum(near_kappa - np.maximum(outward, 0.0), 0.0)
    far_width = np.minimum(np.maximum(-outward, 0.0), far_kappa)
    whole = ROOT_2PI * curve.sigma
    mills = 0.5 * whole * erfcx(np.abs(r) * (ROOT_HALF / curve.sigma))
    smaller = mills * bell(r, curve)
    return Tail(
        np.where(floor, curve.height_under, curve.height_over) * near_width,
        np.where(outward > 0.0, smaller, whole - smaller),
        np.where(floor, curve.height_over, curve.height_under) * far_width,
        mills,
    )


def censored_density(r: Values, side: Values, curve: Curve) -> tuple[Values, Values]:
    """Like `density`, but a censored cell gives the probability of lying beyond its limit."""
    factor, exponent = density(r, curve)
    mass = tail(r, side, curve)
    only_bell = (side * r > 0.0) & (mass.near == 0.0)
    measured = side == 0.0
    return (
        np.where(
            measured, factor, np.where(only_bell, mass.mills, mass.near + mass.normal + mass.far)
        ),
        np.where(measured | only_bell, exponent, 0.0),
    )


def probabilities(r: Values, curve: Curve) -> tuple[Values, Values]:
    """(p⁻, p⁺) of a measured cell.

    The uniforms continue outwards past κ, so a more extreme value never scores as less abnormal.
    """
    uniform = height(r, curve)
    abnormal = uniform / (uniform + bell(r, curve))
    under = np.where(r < 0.0, abnormal, 0.0)
    return under, abnormal - under


def censored_probabilities(r: Values, side: Values, curve: Curve) -> tuple[Values, Values]:
    """(p⁻, p⁺) of any cell. A censored one is at least as abnormal as a value at its limit."""
    under, over = probabilities(r, curve)
    mass = tail(r, side, curve)
    near = np.maximum(mass.near, np.where(side * r > 0.0, height(r, curve) * mass.mills, 0.0))
    share = 1.0 / (near + mass.normal + mass.far)
    return (
        np.where(side == 0.0, under, np.where(side < 0.0, near, mass.far) * share),
        np.where(side == 0.0, over, np.where(side < 0.0, mass.far, near) * share),
    )
