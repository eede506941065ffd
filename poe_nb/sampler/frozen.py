"""Scoring samples against fixed draws of the genes. Each sample is treated on its own."""

import numpy as np

from poe_nb.model.mixture import Curve, Gene, curve_of
from poe_nb.sampler.compiling import kernel
from poe_nb.sampler.lanes import next_task
from poe_nb.sampler.layout import Array, Cells, cells_of, columns_of, padded, unblocked
from poe_nb.sampler.likelihood import column_log_likelihood
from poe_nb.sampler.scoring import means_over
from poe_nb.sampler.workers import Workers
from poe_nb.study.ranks import row_quantile

_LEAST_EXPONENT = -10.0
"""A value beyond κ costs at most this many bits, so that one far out cannot drag its α along."""


def score(
    values: Array, sides: Array, normals: int, alpha: Array, draws: Gene, workers: Workers
) -> tuple[Array, Array]:
    """The means of p⁻ and p⁺, as genes × samples, over draws × genes of each parameter."""
    cells = cells_of(values, sides, normals)
    means, genes = means_over(Gene(*map(padded, draws)), cells, alpha, workers), len(values)
    return unblocked(means.under, np.arange(genes)), unblocked(means.over, np.arange(genes))


def sample_effects(
    values: Array, sides: Array, genes: Gene, clear: Array, workers: Workers
) -> Array:
    """Each sample's most likely α, searched for from its median among the `clear` genes."""
    alpha: Array = np.nan_to_num(row_quantile((values[clear] - genes.mu[clear, None]).T)).astype(
        "f4"
    )
    curves = curve_of(Gene(*(padded(parameter[None]) for parameter in genes)))
    columns = columns_of(cells_of(values, sides, normals=0))
    workers.run(_search, columns, curves, alpha, float(np.median(genes.sigma)))
    return alpha


@kernel
def _search(counter: Array, columns: Cells, curves: Curve, alpha: Array, sigma: float) -> None:
    """Finer and finer grids, since the uniforms' edges make the likelihood ragged."""
    while True:
        t = next_task(counter)
        if t >= len(alpha):
            return
        step = 0.5 * sigma
        for _ in range(40):
            centre, best = alpha[t], -np.inf
            for offset in range(-4, 5):
                tried = np.float32(centre + offset * step)
                height = column_log_likelihood(columns, curves, 0, t, tried, _LEAST_EXPONENT)
                if height > best:
                    alpha[t], best = tried, height
            # At a grid's end the peak may lie further on.
            if abs(alpha[t] - centre) < 3.5 * step:
                step /= 4
            if step < 1e-3 * sigma:
                break
