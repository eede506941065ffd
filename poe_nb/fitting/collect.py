"""Turning the sampler's draws into probabilities, and into a labelled Fit."""

import numpy as np

from poe_nb.fitting.preprocess import Array
from poe_nb.fitting.problem import Problem
from poe_nb.fitting.result import Fit, Posterior
from poe_nb.model.mixture import Gene
from poe_nb.sampler.frozen import score
from poe_nb.sampler.record import Record
from poe_nb.sampler.workers import Workers

_CELLS_AT_ONCE = 500_000
_GENES_AT_ONCE = 1024
_GLANCE_CELLS = 2_000_000
"""A glance scores about this many cells for each chain, summed over its draws."""


def glance(problem: Problem, record: Record, rows: Array) -> tuple[Array, Array]:
    """p⁻ and p⁺ for these genes from only as many draws as are quick to score."""
    few = record.thinned(max(_GLANCE_CELLS // max(len(rows) * len(problem.normals), 1), 1))
    places = np.cumsum(problem.status == "fitted")[rows] - 1
    with Workers(1) as workers:
        return _probabilities(problem, rows, few.genes(places), record.alpha(), workers)[:2]


def collect(problem: Problem, record: Record, halved: Array, threads: int | None) -> Fit:
    """The fit so far."""
    fitted = problem.status == "fitted"
    genes, alpha = record.genes(np.cumsum(fitted) - 1), record.alpha()
    for parameter in genes:
        parameter[..., np.flatnonzero(~fitted)] = np.nan
    with Workers(threads) as workers:
        under, over, gap = _probabilities(problem, np.arange(len(fitted)), genes, alpha, workers)
    draws = genes._asdict() | record.stage()._asdict()
    draws["alpha"] = alpha.take(np.argsort(problem.columns), axis=2)
    all_halved = np.zeros_like(fitted)
    all_halved[fitted] = halved
    return Fit(problem, Posterior(under, over, gap, all_halved, draws, record.thin, record.sweeps))


def _probabilities(
    problem: Problem, rows: Array, genes: Gene, alpha: Array, workers: Workers
) -> tuple[Array, Array, Array]:
    """p⁻ and p⁺ from these rows' draws, and each row's mean |POE| gap between the two chains."""
    samples, normals = len(problem.normals), int(problem.normals.sum())
    under, over = (np.zeros((len(rows), samples), np.float32) for _ in range(2))
    gap = np.full(len(rows), np.nan, np.float32)
    fitted = np.flatnonzero(problem.status[rows] == "fitted")
    mean_alpha, restore = alpha.mean(axis=(0, 1), dtype=float), np.argsort(problem.columns)
    step = min(max(_CELLS_AT_ONCE // samples, 128), _GENES_AT_ONCE)
    for first in range(0, len(fitted), step):
        part = fitted[first : first + step]
        cells = problem.cells(rows[part])
        (under_a, over_a), (under_b, over_b) = (
            score(*cells, normals, mean_alpha, Gene(*(p[c][:, part] for p in genes)), workers)
            for c in range(2)
        )
        gap[part] = np.abs(over_a - under_a - over_b + under_b).sum(axis=1)
        under[part] = (under_a + under_b).take(restore, axis=1) / 2
        over[part] = (over_a + over_b).take(restore, axis=1) / 2
    missing = np.isnan(problem.values[rows])
    under[missing] = over[missing] = np.nan
    return under, over, gap / np.maximum(samples - missing.sum(axis=1), 1).astype(np.float32)
