"""Drawing from the model."""

import numpy as np
from numpy.typing import NDArray

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage, expit
from poe_nb.study.arrays import Array


def draw_genes(stage: SecondStage, k: float, genes: int, rng: np.random.Generator) -> Gene:
    """Genes from the second stage, before it is cut off to leave π⁰ positive."""
    sigma = rng.gamma(stage.gamma, 1 / stage.lambda_, genes) ** -0.5
    return Gene(
        rng.normal(stage.theta_mu, stage.tau_mu, genes),
        sigma,
        expit(rng.normal(stage.theta_pi_under, stage.tau_pi_under, genes)),
        expit(rng.normal(stage.theta_pi_over, stage.tau_pi_over, genes)),
        k * sigma + rng.exponential(1 / stage.theta_kappa_under, genes),
        k * sigma + rng.exponential(1 / stage.theta_kappa_over, genes),
    )


def draw_cells(
    genes: Gene, samples: int, rng: np.random.Generator
) -> tuple[Array, NDArray[np.int8]]:
    """Residuals and their classes, each as genes × samples."""
    shape = samples, len(genes.mu)
    pick = rng.random(shape)
    classes = (pick > 1 - genes.pi_over).astype(np.int8) - (pick < genes.pi_under)
    reach = np.where(classes < 0, -genes.kappa_under, genes.kappa_over)
    residuals = np.where(classes, reach * rng.random(shape), genes.sigma * rng.normal(size=shape))
    return residuals.T, classes.T
