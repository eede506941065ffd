"""Metropolis moves of the sample effects, with e summed out.

Samples are paired at random, and one α of a pair rises by as much as the other falls, which
keeps their sum at zero. Given the genes, the pairs are independent.
"""

from collections.abc import Callable

import numpy as np

from poe_nb.study.arrays import Array

_TARGET_ACCEPTANCE = 0.4


class AlphaMove:
    """Holds each sample's step size."""

    def __init__(self, samples: int, genes: int, prior_sd: float) -> None:
        self._prior_sd = prior_sd
        self._steps = np.full(samples, genes**-0.5)

    def __call__(
        self,
        alpha: Array,
        log_likelihoods: Callable[[Array], Array],
        adapt: bool,
        rng: np.random.Generator,
    ) -> None:
        """Move `alpha`, chains × samples. `log_likelihoods` takes chains × trials × samples."""
        chains, samples = alpha.shape
        chain, pairs = np.arange(chains)[:, None], samples // 2
        shuffled = rng.permuted(np.tile(np.arange(samples), (chains, 1)), axis=1)
        up, down = shuffled[:, :pairs], shuffled[:, pairs : 2 * pairs]
        shifts = np.minimum(self._steps[up], self._steps[down]) * rng.normal(size=up.shape)
        proposed = alpha.copy()
        proposed[chain, up] += shifts
        proposed[chain, down] -= shifts

        trials = np.stack([alpha, proposed], axis=1)
        log_posterior = log_likelihoods(trials) - 0.5 * np.square(trials / self._prior_sd)
        gain = log_posterior[:, 1] - log_posterior[:, 0]
        accepted = -rng.exponential(size=up.shape) < gain[chain, up] + gain[chain, down]
        for half in (up, down):
            alpha[chain, half] = np.where(accepted, proposed[chain, half], alpha[chain, half])
            if adapt:
                np.multiply.at(self._steps, half, np.exp(0.3 * (accepted - _TARGET_ACCEPTANCE)))
