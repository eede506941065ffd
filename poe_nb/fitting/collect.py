"""Turning the sampler's arrays into a labelled Fit."""

from typing import TYPE_CHECKING

import numpy as np

from poe_nb.fitting.preprocess import Array
from poe_nb.fitting.problem import Problem
from poe_nb.fitting.result import Fit, Posterior

if TYPE_CHECKING:
    from poe_nb.sampler.sampler import Sampler

_CELLS_AT_ONCE = 250_000


def chain_probabilities(
    problem: Problem, sampler: "Sampler", rows: Array
) -> tuple[Array, Array, Array]:
    """p⁻ and p⁺ for these genes, and each gene's mean |POE| difference between the chains."""
    fitted = problem.status == "fitted"
    sampler_rows, columns = np.cumsum(fitted) - 1, np.argsort(problem.columns)
    under, over = (np.zeros((len(rows), len(columns)), np.float32) for _ in range(2))
    gap = np.full(len(rows), np.nan, np.float32)
    step = max(_CELLS_AT_ONCE // len(columns), 1)
    for first in range(0, len(rows), step):
        part = first + np.flatnonzero(fitted[rows[first : first + step]])
        unders, overs = sampler.probabilities(sampler_rows[rows[part]])
        gap[part] = np.ptp(overs - unders, axis=0).sum(axis=1)
        under[part], over[part] = (p.mean(axis=0).take(columns, axis=1) for p in (unders, overs))
    missing = np.isnan(problem.values[rows])
    under[missing] = over[missing] = np.nan
    return under, over, gap / np.maximum(len(columns) - missing.sum(axis=1), 1)


def collect(problem: Problem, sampler: "Sampler") -> Fit:
    """The fit so far. The sampler must be between sweeps."""
    genes, rows = len(problem.status), problem.rows
    under, over, gap = chain_probabilities(problem, sampler, np.arange(genes))
    drawn = sampler.draws()
    draws = {}
    for name, values in drawn.genes._asdict().items():
        if len(rows) < genes:
            draws[name] = np.full((*values.shape[:2], genes), np.nan, np.float32)
            draws[name][..., rows] = values
        else:
            draws[name] = values
    draws["alpha"] = drawn.alpha.take(np.argsort(problem.columns), axis=2)
    draws.update(drawn.stage._asdict())
    halved = np.zeros(genes, bool)
    halved[rows] = sampler.halved
    return Fit(problem, Posterior(under, over, gap, halved, draws, drawn.thin, sampler.sweeps))
