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

from poe_nb.model.gauss import gauss

Values: TypeAlias = Any
"""A number, an array, or the sampler's vector of genes."""

ROOT_2PI = math.sqrt(2 * math.pi)
ROOT_HALF = math.sqrt(0.5)
LOG2_E = math.log2(math.e)
ROOT_HALF_LOG2_E = math.sqrt(LOG2_E / 2)
# The uniforms' heights stop here, so that float32 products of four never underflow.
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
    narrowness: Values
    """The bell is 2^−(narrowness × r)²."""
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
        ROOT_HALF_LOG2_E / gene.sigma,
        np.maximum(gene.pi_under / (gene.kappa_under * unit), LEAST_HEIGHT),
        np.maximum(gene.pi_over / (gene.kappa_over * unit), LEAST_HEIGHT),
        gene.kappa_under,
        gene.kappa_over,
    )


def normal_only(curve: Curve) -> Curve:
    """The curve for a sample that is fitted as known normal: e = 0, so no uniforms."""
    none = 0.0 * curve.sigma
    return Curve(curve.mu, curve.sigma, curve.narrowness, none, none, none, none)


def as_known_normal(gene: Gene) -> Gene:
    """The gene as it scores a known normal, which is abnormal only if it is mislabelled."""
    under, over = MISLABELLED * gene.pi_under, MISLABELLED * gene.pi_over
    return Gene(gene.mu, gene.sigma, under, over, gene.kappa_under, gene.kappa_over)


def bell(r: Values, curve: Curve) -> Values:
    """exp(−r² / 2σ²)."""
    return gauss(curve.narrowness * r)


def bell_exponent(r: Values, curve: Curve) -> Values:
    """The bell's logarithm to base 2."""
    z = curve.narrowness * r
    return -z * z


def height(r: Values, curve: Curve) -> Values:
    """The height of the uniform on r's side of zero."""
    return np.where(np.signbit(r), curve.height_under, curve.height_over)


def reach(r: Values, curve: Curve) -> Values:
    """The κ on r's side of zero."""
    return np.where(np.signbit(r), curve.kappa_under, curve.kappa_over)


def inner_density(r: Values, curve: Curve) -> Values:
    """The mixture's density at an r between −κ⁻ and κ⁺."""
    return bell(r, curve) + height(r, curve)


def density(r: Values, curve: Curve) -> tuple[Values, Values]:
    """The mixture's density at any r, as (factor, exponent): factor × 2^exponent.

    Beyond κ only the bell is left, and it goes into the exponent because it may underflow.
    A missing r fails both comparisons, and so gives 1.
    """
    return (
        np.where(np.abs(r) < reach(r, curve), inner_density(r, curve), 1.0),
        np.where(np.abs(r) >= reach(r, curve), bell_exponent(r, curve), 0.0),
    )


class Tail(NamedTuple):
    """Each class's mass beyond a censored cell's limit."""

    own: Values
    """That of the uniform on the limit's side of zero."""
    normal: Values
    other: Values
    mills: Values
    """The normal's smaller tail divided by the bell at the limit: σ times Mills's ratio."""


def tail(r: Values, side: Values, curve: Curve) -> Tail:
    """The integrals of the three weighted densities from r towards `side`."""
    crosses_zero = np.signbit(side * r)
    inside = np.minimum(np.abs(r), reach(r, curve))
    whole_uniform = np.where(
        side < 0.0, curve.height_under * curve.kappa_under, curve.height_over * curve.kappa_over
    )
    whole_normal = ROOT_2PI * curve.sigma
    mills = 0.5 * whole_normal * erfcx(np.abs(r) * (ROOT_HALF / curve.sigma))
    smaller = mills * bell(r, curve)
    return Tail(
        height(r, curve) * np.where(crosses_zero, inside, reach(r, curve) - inside),
        np.where(crosses_zero, whole_normal - smaller, smaller),
        np.where(crosses_zero, whole_uniform, 0.0),
        mills,
    )


def tail_probability(r: Values, side: Values, curve: Curve) -> tuple[Values, Values]:
    """A censored cell's probability of lying beyond its limit, held like a `density`."""
    mass, only_bell = tail(r, side, curve), side * r > reach(r, curve)
    return (
        np.where(only_bell, mass.mills, mass.own + mass.other + mass.normal),
        np.where(only_bell, bell_exponent(r, curve), 0.0),
    )


def censored_density(r: Values, side: Values, curve: Curve) -> tuple[Values, Values]:
    """The likelihood of any cell: its `density` or its `tail_probability`."""
    measured, censored = density(r, curve), tail_probability(r, side, curve)
    return (
        np.where(side == 0.0, measured[0], censored[0]),
        np.where(side == 0.0, measured[1], censored[1]),
    )


def probabilities(r: Values, curve: Curve) -> tuple[Values, Values]:
    """(p⁻, p⁺) of a measured cell.

    The uniforms continue outwards past κ, so a more extreme value never scores as less abnormal.
    """
    abnormal = height(r, curve) / inner_density(r, curve)
    under = np.where(np.signbit(r), abnormal, 0.0)
    return under, abnormal - under


def censored_probabilities(r: Values, side: Values, curve: Curve) -> tuple[Values, Values]:
    """(p⁻, p⁺) of any cell. A censored one is at least as abnormal as a value at its limit."""
    under, over = probabilities(r, curve)
    mass = tail(r, side, curve)
    own = np.maximum(mass.own, np.where(np.signbit(side * r), 0.0, height(r, curve) * mass.mills))
    share = 1.0 / (own + mass.other + mass.normal)
    return (
        np.where(side == 0.0, under, np.where(np.signbit(r), own, mass.other) * share),
        np.where(side == 0.0, over, np.where(np.signbit(r), mass.other, own) * share),
    )
