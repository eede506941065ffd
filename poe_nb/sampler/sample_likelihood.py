"""Each sample's log-likelihood as a function of its α, with the classes e summed out."""

import numpy as np

from poe_nb.model.mixture import Curve, Gene, censored_density, curve_of, density, normal_only
from poe_nb.sampler.compiling import kernel, subroutine
from poe_nb.sampler.lanes import SPAN, WIDTH, keep_apart, load_cells, next_task, scratch, store
from poe_nb.sampler.layout import Cells, by_column, curve_for_cells, load_gene, store_rows, zeros
from poe_nb.sampler.products import logarithm, rescaled, times
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array

_PIECES = 8
"""The genes are summed in a fixed number of pieces, whatever the number of threads."""


def sample_log_likelihoods(
    cells: Cells,
    rows: Array,
    genes: Gene,
    alpha: Array,
    workers: Workers,
    least_exponent: float = -np.inf,
) -> Array:
    """The log-likelihoods, less constants, at an `alpha` of chains × trials × samples.

    Args:
        rows: The row of the cells for each of the `genes`, which are chains × padded genes.
        least_exponent: A value beyond κ costs at most this many bits.
    """
    trials = by_column(cells, alpha)
    factors, exponents = zeros(2, _PIECES, *trials.shape)
    factors[:] = 1
    workers.run(_multiply, cells, rows, genes, trials, least_exponent, factors, exponents)
    totals: Array = logarithm((factors, exponents.astype(float))).sum(axis=0)[..., cells.columns]
    return totals


@kernel
def _multiply(
    counter: Array,
    cells: Cells,
    rows: Array,
    genes: Gene,
    alpha: Array,
    least_exponent: float,
    factors: Array,
    exponents: Array,
) -> None:
    pieces, chains = factors.shape[:2]
    while True:
        piece, chain = divmod(next_task(counter), chains)
        if piece >= pieces:
            return
        for g in range(piece * WIDTH, len(rows), pieces * WIDTH):
            _multiply_block(
                cells,
                rows[g : g + WIDTH],
                curve_of(load_gene(genes, (chain, g))),
                alpha[chain],
                least_exponent,
                factors[piece, chain],
                exponents[piece, chain],
            )


@subroutine
def _multiply_block(
    cells: Cells,
    rows: Array,
    curve: Curve,
    alpha: Array,
    least: float,
    factors: Array,
    exponents: Array,
) -> None:
    keep_apart()
    curves = scratch(7)
    store_rows(curves, normal_only(curve))
    for t in range(0, alpha.shape[1], SPAN):
        if t == cells.normals:
            store_rows(curves, curve)
        for trial in range(len(alpha)):
            at = trial, t
            total, shift = (
                (load_cells(factors, at), load_cells(exponents, at)),
                load_cells(alpha, at),
            )
            for lane in range(len(rows)):
                row, own = np.uint64(rows[lane]), curve_for_cells(curves, lane)
                r = load_cells(cells.values, (row, t)) - shift - own.mu
                if cells.censored[row]:
                    term = censored_density(r, load_cells(cells.sides, (row, t)), own)
                    total = rescaled(total)
                else:
                    term = density(r, own)
                total = times(total, (term[0], np.maximum(term[1], least)))
                if lane & 3 == 3:
                    total = rescaled(total)
            store(factors, at, total[0])
            store(exponents, at, total[1])
