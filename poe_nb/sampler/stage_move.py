"""Gibbs draws of the second stage, given the genes."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Gamma, Hyperpriors, Normal, SecondStage, logit
from poe_nb.study.arrays import Array


def draw_stage(
    genes: Gene, stage: SecondStage, k: float, priors: Hyperpriors, rng: np.random.Generator
) -> SecondStage:
    """The next second stage of one chain."""
    under, over = logit(genes.pi_under), logit(genes.pi_over)
    least_kappa = k * genes.sigma
    return SecondStage(
        *_normal(genes.mu, stage.tau_mu, priors.theta_mu, priors.precision_mu, rng),
        *_gamma(1 / np.square(genes.sigma), stage.gamma, priors, rng),
        *_normal(under, stage.tau_pi_under, priors.theta_pi, priors.precision_pi, rng),
        *_normal(over, stage.tau_pi_over, priors.theta_pi, priors.precision_pi, rng),
        _rate(genes.kappa_under - least_kappa, stage.theta_kappa_under, priors.theta_kappa, rng),
        _rate(genes.kappa_over - least_kappa, stage.theta_kappa_over, priors.theta_kappa, rng),
    )


def _normal(
    values: Array, tau: float, mean_prior: Normal, precision_prior: Gamma, rng: np.random.Generator
) -> tuple[float, float]:
    """θ given τ, then τ given θ."""
    data_weight, prior_weight = len(values) / float(tau) ** 2, mean_prior.sd**-2
    weight = data_weight + prior_weight
    mean = (data_weight * float(values.mean()) + prior_weight * mean_prior.mean) / weight
    # The inverse distribution function, in logarithms, draws from a tail however far out.
    log_mass = log_ndtr((mean - mean_prior.least) * weight**0.5)
    theta = mean - float(ndtri_exp(log_mass - rng.exponential())) * weight**-0.5
    rate = precision_prior.rate + float(np.square(values - theta).sum()) / 2
    return theta, rng.gamma(precision_prior.shape + len(values) / 2, 1 / rate) ** -0.5


def _rate(values: Array, rate: float, prior: Gamma, rng: np.random.Generator) -> float:
    """An exponential's rate. A conjugate draw that falls below the prior's cut is rejected."""
    drawn = rng.gamma(prior.shape + len(values), 1 / (prior.rate + float(values.sum())))
    return drawn if drawn >= prior.least else rate


def _gamma(
    precisions: Array, gamma: float, priors: Hyperpriors, rng: np.random.Generator
) -> tuple[float, float]:
    """γ with λ integrated out, because the two are closely tied, then λ given γ."""
    genes = len(precisions)
    log_sum = float(np.log(precisions).sum(dtype=np.float64))
    rate = priors.lambda_.rate + float(precisions.sum(dtype=np.float64))

    def log_density(log_gamma: float) -> float:
        value = math.exp(log_gamma)
        shape = priors.lambda_.shape + genes * value
        return (
            priors.gamma.shape * log_gamma
            - priors.gamma.rate * value
            + value * log_sum
            - genes * math.lgamma(value)
            + math.lgamma(shape)
            - shape * math.log(rate)
        )

    gamma = math.exp(_slice(log_density, math.log(gamma), rng))
    return gamma, rng.gamma(priors.lambda_.shape + genes * gamma, 1 / rate)


def _slice(log_density: Callable[[float], float], x: float, rng: np.random.Generator) -> float:
    """One slice-sampling step, from a window of width 2 that shrinks towards x."""
    level = log_density(x) - rng.exponential()
    low = x - 2 * rng.random()
    high = low + 2
    while True:
        candidate = low + (high - low) * rng.random()
        if log_density(candidate) >= level:
            return candidate
        low, high = (candidate, high) if candidate < x else (low, candidate)
