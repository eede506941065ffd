"""Turning the sampler's draws into probabilities, and into a labelled Fit."""

import numpy as np

from poe_nb.fitting.problem import Problem
from poe_nb.fitting.result import Fit, Posterior
from poe_nb.model.mixture import Gene
from poe_nb.sampler.layout import cells_of
from poe_nb.sampler.record import Record
from poe_nb.sampler.scoring import means_over
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array, row_pieces

_GLANCE_CELLS = 1_000_000
"""A glance scores about this many cells for each chain, summed over its draws."""


def glance(problem: Problem, record: Record, rows: Array) -> tuple[Array, Array]:
    """p⁻ and p⁺ for these genes from only as many draws as are quick to score."""
    few = record.thinned(max(_GLANCE_CELLS // max(len(rows) * len(problem.normals), 1), 1))
    places = np.cumsum(problem.status == "fitted")[rows] - 1
    with Workers(1) as workers:
        genes = few.genes(places, workers)
        return _probabilities(problem, rows, genes, record.alpha(), workers)[:2]


def collect(problem: Problem, record: Record, halved: Array, threads: int | None) -> Fit:
    """The fit so far."""
    fitted = problem.status == "fitted"
    alpha = record.alpha()
    with Workers(threads) as workers:
        genes = record.genes(np.cumsum(fitted) - 1, workers)
        for parameter in genes:
            parameter[..., np.flatnonzero(~fitted)] = np.nan
        under, over, gap = _probabilities(problem, np.arange(len(fitted)), genes, alpha, workers)
    draws = genes._asdict() | record.stage()._asdict()
    draws["alpha"] = alpha
    all_halved = np.zeros_like(fitted)
    all_halved[fitted] = halved
    return Fit(problem, Posterior(under, over, gap, all_halved, draws, record.thin, record.sweeps))


def _probabilities(
    problem: Problem, rows: Array, genes: Gene, alpha: Array, workers: Workers
) -> tuple[Array, Array, Array]:
    """p⁻ and p⁺ from these rows' draws, and each row's mean |POE| gap between the two chains."""
    under, over = (np.zeros((len(rows), len(problem.normals)), np.float32) for _ in range(2))
    gap = np.full(len(rows), np.nan, np.float32)
    mean_alpha = alpha.mean(axis=(0, 1), dtype=float)
    chains = [Gene(*(parameter[chain] for parameter in genes)) for chain in range(2)]

    def score(piece: slice) -> None:
        part = piece.start + np.flatnonzero(problem.status[rows[piece]] == "fitted")
        cells = cells_of(problem.values[rows[part]], problem.sides[rows[part]], problem.normals)
        a, b = (means_over(draws, part, cells, mean_alpha) for draws in chains)
        under[part], over[part] = (a.under + b.under) / 2, (a.over + b.over) / 2
        gap[part] = np.abs(a.over - a.under - b.over + b.under).sum(axis=1)
        missing = np.isnan(problem.values[rows[piece]])
        under[piece][missing] = over[piece][missing] = np.nan
        gap[piece] /= np.maximum(np.count_nonzero(~missing, axis=1), 1)

    workers.map(score, row_pieces(*under.shape))
    return under, over, gap
