"""Metropolis moves of the sample effects, with e summed out.

Samples are paired at random, and one α of a pair rises by as much as the other falls, which
keeps their sum at zero. Given the genes, the pairs are independent.
"""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Curve, Gene, curve_of
from poe_nb.sampler.compiling import kernel
from poe_nb.sampler.lanes import next_task
from poe_nb.sampler.layout import Array, Cells, columns_of
from poe_nb.sampler.likelihood import column_log_likelihood
from poe_nb.sampler.workers import Workers

_TARGET_ACCEPTANCE = 0.4
_TRIES = 1


class _Tries(NamedTuple):
    """Arrays of chains × pairs × …"""

    samples: Array
    shifts: Array
    log_uniforms: Array
    accepted: Array


@kernel
def _move_pairs(
    counter: Array, columns: Cells, curves: Curve, alpha: Array, prior_sd: float, tries: _Tries
) -> None:
    chains, pairs, attempts = tries.shifts.shape
    while True:
        task = next_task(counter)
        if task >= chains * pairs:
            return
        chain, pair = divmod(task, pairs)
        up, down = tries.samples[chain, pair, 0], tries.samples[chain, pair, 1]
        current = 0.0
        # Attempt −1 only evaluates the current values.
        for attempt in range(-1, attempts):
            shift = tries.shifts[chain, pair, attempt] if attempt >= 0 else np.float32(0)
            raised, lowered = alpha[chain, up] + shift, alpha[chain, down] - shift
            proposed = (
                column_log_likelihood(columns, curves, chain, up, raised, -np.inf)
                + column_log_likelihood(columns, curves, chain, down, lowered, -np.inf)
                - 0.5 * (raised * raised + lowered * lowered) / (prior_sd * prior_sd)
            )
            if attempt < 0 or tries.log_uniforms[chain, pair, attempt] < proposed - current:
                alpha[chain, up], alpha[chain, down], current = raised, lowered, proposed
                tries.accepted[chain, pair] += attempt >= 0


class AlphaMove:
    """Holds the matrix sample by sample, and each sample's step size."""

    def __init__(self, samples: int, genes: int, prior_sd: float) -> None:
        self._prior_sd = prior_sd
        self._steps = np.full(samples, genes**-0.5)

    def read(self, cells: Cells) -> None:
        """Take the matrix to work on."""
        self._columns = columns_of(cells)

    def __call__(
        self, genes: Gene, alpha: Array, adapt: bool, rng: np.random.Generator, workers: Workers
    ) -> None:
        chains, samples = alpha.shape
        pairs = samples // 2
        shuffled = rng.permuted(np.tile(np.arange(samples), (chains, 1)), axis=1)
        paired = shuffled[:, : 2 * pairs].reshape(chains, pairs, 2).copy()
        shifts = self._steps[paired].min(axis=2, keepdims=True) * rng.normal(
            size=(chains, pairs, _TRIES)
        )
        tries = _Tries(
            paired,
            shifts.astype(np.float32),
            -rng.exponential(size=shifts.shape),
            np.zeros((chains, pairs)),
        )
        workers.run(_move_pairs, self._columns, curve_of(genes), alpha, self._prior_sd, tries)
        if adapt:
            change = np.exp(0.3 * (tries.accepted / _TRIES - _TARGET_ACCEPTANCE))
            np.multiply.at(self._steps, paired, change[..., None])
