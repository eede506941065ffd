"""Averaging p⁻ and p⁺ over draws of the genes.

α is held at one value, its posterior mean. Each gene's POE is then a mean of rising functions of
one and the same residual, so it rises too, exactly.
"""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import (
    Gene,
    as_known_normal,
    censored_probabilities,
    curve_of,
    probabilities,
)
from poe_nb.sampler.compiling import kernel
from poe_nb.sampler.lanes import WIDTH, load, next_task, splat, store
from poe_nb.sampler.layout import Array, Cells, load_gene, zeros
from poe_nb.sampler.workers import Workers


class Means(NamedTuple):
    """Blocked like the cells. A missing cell has zeros."""

    under: Array
    over: Array
    variance: Array
    """For each gene, the variance of a cell's POE between the draws."""


def means_over(draws: Gene, cells: Cells, alpha: Array, workers: Workers) -> Means:
    """The means over draws × padded genes of each parameter."""
    shape = cells.values.shape
    means = Means(zeros(*shape), zeros(*shape), zeros(shape[0] * WIDTH))
    workers.run(_average, cells, draws, alpha.astype(np.float32), means)
    return means


@kernel
def _average(counter: Array, cells: Cells, genes: Gene, alpha: Array, means: Means) -> None:
    draws, samples = len(genes.mu), len(alpha)
    while True:
        block = next_task(counter)
        if block >= len(cells.values):
            return
        squares = splat(0.0)
        for draw in range(draws):
            gene = load_gene(genes, (draw, block * WIDTH))
            curve = curve_of(as_known_normal(gene))
            for t in range(samples):
                if t == cells.normals:
                    curve = curve_of(gene)
                at = (block, t, 0)
                r = load(cells.values, at) - alpha[t] - curve.mu
                if cells.censored[block]:
                    under, over = censored_probabilities(r, load(cells.sides, at), curve)
                else:
                    under, over = probabilities(r, curve)
                under, over = np.where(r == r, under, 0.0), np.where(r == r, over, 0.0)
                store(means.under, at, load(means.under, at) + under)
                store(means.over, at, load(means.over, at) + over)
                squares += (over - under) * (over - under)
        squares = squares / draws
        for t in range(samples):
            at = (block, t, 0)
            under, over = load(means.under, at) / draws, load(means.over, at) / draws
            store(means.under, at, under)
            store(means.over, at, over)
            squares -= (over - under) * (over - under)
        store(means.variance, block * WIDTH, np.maximum(squares / samples, 0.0))
