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
from poe_nb.sampler.lanes import SPAN, lane_sum, load_cells, splat_cells, store
from poe_nb.sampler.layout import Cells, by_column, gene_for_cells, zeros
from poe_nb.study.arrays import Array


class Means(NamedTuple):
    """Genes × samples. A missing cell has zeros."""

    under: Array
    over: Array
    variance: Array
    """For each gene, the variance of a cell's POE between the draws."""


def means_over(draws: Gene, places: Array, cells: Cells, alpha: Array) -> Means:
    """The means over draws × genes of each parameter, where row i of the cells is at places[i]."""
    shape, count = cells.values.shape, len(draws.mu)
    sums = Means(zeros(*shape), zeros(*shape), zeros(shape[0]))
    _add_up(cells, draws, places, by_column(cells, alpha), sums)
    under, over = (total.take(cells.columns, axis=1) / np.float32(count) for total in sums[:2])
    poe = over - under
    variance = (sums.variance / count - np.einsum("gt,gt->g", poe, poe)) / len(alpha)
    return Means(under, over, np.maximum(variance, 0))


@kernel
def _add_up(cells: Cells, draws: Gene, places: Array, alpha: Array, sums: Means) -> None:
    """The sums of p⁻, of p⁺ and of POE²."""
    genes, width = cells.values.shape
    for row in range(genes):
        squares, censored = splat_cells(0.0), cells.censored[row]
        for first, last in ((0, cells.normals), (cells.normals, width)):
            for draw in range(len(draws.mu) if first < last else 0):
                gene = gene_for_cells(draws, (draw, places[row]))
                curve = curve_of(as_known_normal(gene) if last < width else gene)
                for t in range(first, last, SPAN):
                    at = (row, t)
                    r = load_cells(cells.values, at) - load_cells(alpha, t) - curve.mu
                    if censored:
                        under, over = censored_probabilities(r, load_cells(cells.sides, at), curve)
                    else:
                        under, over = probabilities(r, curve)
                    under, over = np.where(r == r, under, 0.0), np.where(r == r, over, 0.0)
                    store(sums.under, at, load_cells(sums.under, at) + under)
                    store(sums.over, at, load_cells(sums.over, at) + over)
                    squares += (over - under) * (over - under)
        sums.variance[row] = lane_sum(squares)
