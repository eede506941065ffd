"""Metropolis moves of the sample effects, with e summed out.

Half of the α are on their way up and half on their way down. They are paired at random, and one
of a pair rises by as much as the other falls, which keeps their sum at zero. Given the genes, the
pairs are independent. A pair turns round only when its move is refused. That is Gustafson's guided
walk, which crosses the posterior in half as many moves as a random one.
"""

from collections.abc import Callable

import numpy as np

from poe_nb.study.arrays import Array

_TARGET_ACCEPTANCE = 0.42


class AlphaMove:
    """Holds each sample's step size, and its direction in each chain."""

    def __init__(self, shape: tuple[int, ...], genes: int, prior_sd: float) -> None:
        chains, samples = shape
        self._prior_sd = prior_sd
        self._steps = np.full(samples, genes**-0.5)
        self._queue = np.tile(np.arange(samples), (chains, 1))
        """The rising samples, then the falling ones, then any odd one out."""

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
        # The falling samples are shuffled with the odd one out, so that it has its turn.
        for part in np.split(self._queue, [pairs], axis=1):
            rng.permuted(part, axis=1, out=part)
        up, down = self._queue[:, :pairs], self._queue[:, pairs : 2 * pairs]
        shifts = np.minimum(self._steps[up], self._steps[down]) * rng.uniform(0.4, 1.2, up.shape)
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
        up[:], down[:] = np.where(accepted, [up, down], [down, up])
