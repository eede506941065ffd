"""Split R-hat and effective sample size, for arrays of chains × draws × …

The formulas are those of Gelman et al., Bayesian Data Analysis, 3rd edition, with Geyer's
initial monotone sequence. They are applied to ranks' normal scores, so heavy tails do no harm.
"""

import numpy as np
from scipy.special import ndtri

from poe_nb.study.arrays import Array

LEAST_DRAWS = 8


def r_hat_and_ess(draws: Array) -> tuple[Array, Array]:
    """Both for each quantity. They are NaN where there are too few draws, or any is NaN."""
    shape, half = draws.shape[2:], draws.shape[1] // 2
    if 2 * half < LEAST_DRAWS:
        return np.full(shape, np.nan), np.full(shape, np.nan)
    halves = np.concatenate([draws[:, :half], draws[:, -half:]])
    total = len(halves) * half
    pooled = np.ascontiguousarray(halves.reshape(total, -1).T)
    scores: Array = np.empty(pooled.shape, np.float32)
    normal_scores = ndtri((np.arange(total) + 5 / 8) / (total + 1 / 4))
    np.put_along_axis(scores, np.argsort(pooled, axis=1, kind="stable"), normal_scores, axis=1)
    scores = scores.reshape(len(pooled), len(halves), half)

    means = scores.mean(axis=2, keepdims=True)
    power = np.abs(np.fft.rfft(scores - means, 2 * half)) ** 2
    covariance = np.fft.irfft(power.mean(axis=1))[:, :half] / half
    within = covariance[:, :1] * half / (half - 1)
    variance = covariance[:, :1] + means.var(axis=1, ddof=1)
    correlation = 1 - (within - covariance) / variance
    correlation[:, 0] = 1
    pairs = correlation[:, : half // 2 * 2].reshape(len(pooled), -1, 2).sum(axis=2)
    time = 2 * np.maximum(np.minimum.accumulate(pairs, axis=1), 0).sum(axis=1) - 1
    r_hat, ess = np.sqrt(variance / within)[:, 0], total / np.maximum(time, 1 / np.log10(total))
    known = np.where(np.isnan(pooled).any(axis=1), np.nan, 1.0)
    return (r_hat * known).reshape(shape), (ess * known).reshape(shape)
