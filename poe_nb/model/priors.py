"""The second stage, which genes share, and the priors above it."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene, Values, pi_normal

LEAST_PI_NORMAL = 1e-4


class SecondStage(NamedTuple):
    """The distribution of the genes' parameters.

    μ ~ Normal(θ_μ, τ_μ); σ⁻² ~ Gamma(γ, rate λ); logit π ~ Normal(θ_π, τ_π);
    κ = kσ + Exponential(rate θ_κ).
    """

    theta_mu: Values
    tau_mu: Values
    gamma: Values
    lambda_: Values
    theta_pi_under: Values
    tau_pi_under: Values
    theta_pi_over: Values
    tau_pi_over: Values
    theta_kappa_under: Values
    theta_kappa_over: Values


class Normal(NamedTuple):
    mean: float
    sd: float
    least: float = -np.inf


class Gamma(NamedTuple):
    shape: float
    rate: float
    least: float = 0.0


class Hyperpriors(NamedTuple):
    """Weak, proper priors, in units of a typical gene's spread about the typical level."""

    alpha_sd: float = 10.0
    theta_mu: Normal = Normal(0.0, 100.0)
    precision_mu: Gamma = Gamma(1.0, 0.1)
    gamma: Gamma = Gamma(2.0, 0.2)
    lambda_: Gamma = Gamma(1.0, 0.1)
    theta_pi: Normal = Normal(-5.0, 1.5, least=-7.0)
    precision_pi: Gamma = Gamma(3.0, 3.0)
    theta_kappa: Gamma = Gamma(2.0, 2.0, least=0.1)


class Support(NamedTuple):
    """Where the prior is cut off. The arrays have one entry a gene."""

    k: float
    normal_is_largest: bool
    least_mu: Values
    most_mu: Values
    least_sigma: Values
    most_sigma: Values
    most_pi_under: Values
    most_pi_over: Values
    least_pi_under: Values = 0.0
    least_pi_over: Values = 0.0
    """These two hold only the warm-up's scouts."""


def logit(p: Values) -> Values:
    return np.log(p / (1.0 - p))


def expit(x: Values) -> Values:
    return 1.0 / (1.0 + np.exp(-x))


def allowed(gene: Gene, support: Support) -> Values:
    """Whether the gene lies in the support. κ > kσ is left to κ's own prior."""
    rival = np.maximum(gene.pi_under, gene.pi_over) * support.normal_is_largest
    return (
        (pi_normal(gene) > np.maximum(rival, LEAST_PI_NORMAL))
        & (gene.mu >= support.least_mu)
        & (gene.mu <= support.most_mu)
        & (gene.sigma >= support.least_sigma)
        & (gene.sigma <= support.most_sigma)
        & (gene.pi_under <= support.most_pi_under)
        & (gene.pi_over <= support.most_pi_over)
        & (gene.pi_under >= support.least_pi_under)
        & (gene.pi_over >= support.least_pi_over)
    )


class Links(NamedTuple):
    """σ and the two π on the scales of their priors."""

    log_sigma: Values
    logit_pi_under: Values
    logit_pi_over: Values


def log_prior(gene: Gene, links: Links, stage: SecondStage, k: float) -> Values:
    """The log density of (μ, log σ, logit π⁻, logit π⁺, κ⁻, κ⁺), less a constant."""
    z_mu = (gene.mu - stage.theta_mu) / stage.tau_mu
    z_under = (links.logit_pi_under - stage.theta_pi_under) / stage.tau_pi_under
    z_over = (links.logit_pi_over - stage.theta_pi_over) / stage.tau_pi_over
    return (
        -0.5 * (z_mu * z_mu + z_under * z_under + z_over * z_over)
        - 2.0 * links.log_sigma * stage.gamma
        - stage.lambda_ / (gene.sigma * gene.sigma)
        - stage.theta_kappa_under * (gene.kappa_under - k * gene.sigma)
        - stage.theta_kappa_over * (gene.kappa_over - k * gene.sigma)
    )
