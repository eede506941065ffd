"""Scoring samples against fixed draws of the genes. Each sample is treated on its own."""

import numpy as np

from poe_nb.model.mixture import Gene, censored_probabilities, curve_of, normal_pull
from poe_nb.sampler.layout import Array, cells_of, padded, unblocked
from poe_nb.sampler.scoring import average_in, means_for
from poe_nb.sampler.workers import Workers

_EM_STEPS = 12


def sample_effects(values: Array, sides: Array, genes: Gene) -> Array:
    """Each sample's α, by EM on the cells of the normal class."""
    curve = curve_of(genes)
    effects = np.empty(values.shape[1], np.float32)
    for t, (column, side) in enumerate(zip(values.T, sides.T, strict=True)):
        seen = ~np.isnan(column)
        own, side = type(curve)(*(field[seen] for field in curve)), side[seen]
        offsets = column[seen] - own.mu
        # The upper half of the genes by level is the half that floors disturb least.
        alpha = np.median(offsets[own.mu >= np.median(own.mu)])
        for _ in range(_EM_STEPS):
            under, over = censored_probabilities(offsets - alpha, side, own)
            weights = np.maximum(1 - under - over, 1e-9) / own.sigma**2
            alpha += (weights * normal_pull(offsets - alpha, side, own)).sum() / weights.sum()
        effects[t] = alpha
    return effects


def score(values: Array, sides: Array, alpha: Array, draws: Gene) -> tuple[Array, Array]:
    """The means of p⁻ and p⁺ over draws × genes of each parameter."""
    cells = cells_of(values, sides, normals=0)
    means, alphas = means_for(cells, chains=1), alpha[None].copy()
    with Workers() as workers:
        for number, draw in enumerate(padded(np.stack(draws, axis=1)), 1):
            workers.run(average_in, cells, Gene(*draw[:, None]), alphas, means, 1 / number)
    genes = np.arange(len(values))
    return unblocked(means.under[0], genes), unblocked(means.over[0], genes)
