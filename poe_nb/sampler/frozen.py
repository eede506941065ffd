"""The sample effects of new samples, given fixed genes. Each sample is treated on its own."""

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.sampler.layout import Cells, padded
from poe_nb.sampler.sample_likelihood import sample_log_likelihoods
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array
from poe_nb.study.ranks import row_quantile

_LEAST_EXPONENT = -10.0
"""A value beyond κ costs at most this many bits, so that one far out cannot drag its α along."""
_GRID = np.arange(-4, 5)
_MOST_GRIDS = 40


def sample_effects(cells: Cells, genes: Gene, clear: Array, workers: Workers) -> Array:
    """Each sample's most likely α, searched for from its median among the `clear` genes.

    The search takes finer and finer grids, since the uniforms' edges make the likelihood ragged.
    """
    residuals = cells.values[clear] - genes.mu[clear, None]
    alpha: Array = np.nan_to_num(row_quantile(residuals.T))[cells.columns]
    rows, sigma = np.arange(len(clear)), float(np.median(genes.sigma))
    chain = Gene(*(padded(parameter[None]) for parameter in genes))
    step = np.full(len(alpha), 0.5 * sigma)
    for _ in range(_MOST_GRIDS):
        grid = (alpha + _GRID[:, None] * step).astype(np.float32)
        heights = sample_log_likelihoods(cells, rows, chain, grid[None], workers, _LEAST_EXPONENT)
        best = heights[0].argmax(axis=0)
        alpha = grid[best, np.arange(len(alpha))]
        # At a grid's end the peak may lie further on.
        step[np.abs(_GRID[best]) < _GRID[-1]] /= 4
        step[step < 1e-3 * sigma] = 0
        if not step.any():
            break
    return alpha
