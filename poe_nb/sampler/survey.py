"""First estimates of the sample effects and of the data's unit. Nothing here is random."""

from typing import NamedTuple

import numpy as np

from poe_nb.sampler.layout import Array
from poe_nb.study.ranks import row_quantile

SD_PER_MAD = 1.4826
_BIWEIGHT_REACH = 4.0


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
    alpha = np.nan_to_num(row_quantile((values - row_quantile(values)[:, None]).T))
    levels = row_quantile(values - alpha)
    residuals = values - alpha - levels[:, None]
    missing = np.isnan(residuals)
    residuals[missing] = 0
    spreads = np.sqrt(np.square(residuals).sum(axis=1) / np.count_nonzero(~missing, axis=1))
    # Rounding error is the least spread, for a matrix that μ + α explains entirely.
    spread = max(float(np.median(spreads)), 1e-5 * float(np.ptp(levels) + np.ptp(alpha)), 1e-30)
    spreads = np.maximum(spreads, spread / 4).astype(np.float32)[:, None]
    residuals /= spreads
    for _ in range(3):
        weights = np.square(np.maximum(1 - np.square(residuals / _BIWEIGHT_REACH), 0)) / spreads
        weights[missing] = 0
        pull = np.einsum("gt,gt->t", weights, residuals)
        step = pull / np.maximum(np.einsum("gt,g->t", weights, 1 / spreads[:, 0]), 1e-30)
        alpha += step
        residuals -= step / spreads
    return Unit(float(np.median(levels)), spread), (alpha - alpha.mean()) / spread
