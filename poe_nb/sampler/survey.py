"""First estimates of the sample effects and of the data's unit. Nothing here is random."""

from typing import NamedTuple

import numpy as np

from poe_nb.study.arrays import Array, row_pieces
from poe_nb.study.ranks import row_quantile

SD_PER_MAD = 1.4826
_BIWEIGHT_REACH = 4.0
_GENES_ENOUGH = 2000


class Unit(NamedTuple):
    """The typical gene's level and spread. The sampler sees (a − level) / spread."""

    level: float
    spread: float


def seldom_censored(sides: Array, least_share: float) -> Array:
    """The genes to judge a sample by: those under 10% censored, or else that share of the best."""
    censored = np.count_nonzero(sides, axis=1)
    seldom: Array = censored <= max(np.quantile(censored, least_share), 0.1 * sides.shape[1])
    return seldom


def survey(values: Array, sides: Array) -> tuple[Unit, Array]:
    """The unit, and α in that unit, by median polish and then weighted biweight steps."""
    clear = seldom_censored(sides, least_share=0.5)
    values = values if clear.all() else values[clear]
    some = values[:: max(len(values) // _GENES_ENOUGH, 1)]
    alpha = np.nan_to_num(row_quantile((some - row_quantile(some)[:, None]).T))
    residuals = values - alpha
    levels = row_quantile(residuals)
    residuals -= levels[:, None]
    missing = np.isnan(residuals)
    residuals[missing] = 0
    spreads = np.sqrt(np.einsum("gt,gt->g", residuals, residuals) / (~missing).sum(axis=1))
    # Rounding error is the least spread, for a matrix that μ + α explains entirely.
    spread = max(float(np.median(spreads)), 1e-5 * float(np.ptp(levels) + np.ptp(alpha)), 1e-30)
    spreads = np.maximum(spreads, spread / 4).astype(np.float32)[:, None]
    for _ in range(3):
        pull, stiffness = np.zeros((2, len(alpha)))
        for rows in row_pieces(*values.shape):
            z = residuals[rows] / spreads[rows]
            weights = np.square(np.maximum(1 - np.square(z / _BIWEIGHT_REACH), 0)) / spreads[rows]
            weights[missing[rows]] = 0
            pull += np.einsum("gt,gt->t", weights, z)
            stiffness += np.einsum("gt,g->t", weights, 1 / spreads[rows, 0])
        step = (pull / np.maximum(stiffness, 1e-30)).astype(np.float32)
        alpha += step
        residuals -= step
    return Unit(float(np.median(levels)), spread), (alpha - alpha.mean()) / spread
