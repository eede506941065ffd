"""Metropolis moves of the sample effects, with e summed out.

Samples are paired at random, and one α of a pair rises by as much as the other falls, which
keeps their sum at zero. Given the genes, the pairs are independent.
"""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Curve, Gene, censored_density, curve_of, density, normal_only
from poe_nb.sampler.compiling import kernel, subroutine
from poe_nb.sampler.lanes import WIDTH, lane_sum, load, next_task, splat
from poe_nb.sampler.layout import Array, Cells, zeros
from poe_nb.sampler.likelihood import logarithm, rescaled, times
from poe_nb.sampler.workers import Workers

_TARGET_ACCEPTANCE = 0.4
TRIES = 2


class _Tries(NamedTuple):
    """Arrays of chains × pairs × …"""

    samples: Array
    shifts: Array
    log_uniforms: Array
    accepted: Array


@subroutine
def _log_likelihood(columns: Cells, curves: Curve, chain: int, t: int, alpha: float) -> float:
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
        total = rescaled(times(total, term))
    return float(lane_sum(logarithm(total)))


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
                _log_likelihood(columns, curves, chain, up, raised)
                + _log_likelihood(columns, curves, chain, down, lowered)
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
        blocks, samples, _ = cells.values.shape
        values = zeros(samples, blocks, WIDTH)
        values[:] = cells.values.swapaxes(0, 1)
        self._columns = cells._replace(values=values, sides=cells.sides.swapaxes(0, 1).copy())

    def __call__(
        self, genes: Gene, alpha: Array, adapt: bool, rng: np.random.Generator, workers: Workers
    ) -> None:
        chains, samples = alpha.shape
        pairs = samples // 2
        shuffled = rng.permuted(np.tile(np.arange(samples), (chains, 1)), axis=1)
        paired = shuffled[:, : 2 * pairs].reshape(chains, pairs, 2).copy()
        shifts = self._steps[paired].min(axis=2, keepdims=True) * rng.normal(
            size=(chains, pairs, TRIES)
        )
        tries = _Tries(
            paired,
            shifts.astype(np.float32),
            -rng.exponential(size=shifts.shape),
            np.zeros((chains, pairs)),
        )
        workers.run(_move_pairs, self._columns, curve_of(genes), alpha, self._prior_sd, tries)
        if adapt:
            change = np.exp(0.3 * (tries.accepted / TRIES - _TARGET_ACCEPTANCE))
            np.multiply.at(self._steps, paired, change[..., None])
