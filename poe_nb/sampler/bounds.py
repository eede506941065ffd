"""Limits on μ, σ and π that say which samples are "normal", whatever the seed and the start.

They cut off the prior. They are set once, from the data, and for most genes they are far from
anything that the posterior reaches. docs/model.md gives the reason for each.
"""

import numpy as np

from poe_nb.model.priors import Support
from poe_nb.sampler.starts import Clusters
from poe_nb.sampler.survey import SD_PER_MAD
from poe_nb.study.arrays import Array, row_pieces
from poe_nb.study.ranks import row_quantile

HALF = 0.05
"""Two groups count as halves if each holds within this much of 50% of the samples."""
_OFTEN_CENSORED = 0.1
_HIDDEN_PI = 0.02
"""The most that π may be on a side where a limit hides that class."""
_FAR = 1e30


def support_of(
    values: Array, sides: Array, alpha: Array, normals: Array, clusters: Clusters, k: float
) -> tuple[Support, Array]:
    """The prior's support, and which genes split the samples in half."""
    reference = normals if normals.any() else slice(None)
    levels = values[:, reference] - alpha[reference]
    apart, count = _apartness(clusters), np.count_nonzero(values == values, axis=1)
    # Cutting a normal in two gives a D of 2.6 and a uniform 3.5, give or take the sample's luck.
    least, most, halved = _in_larger_group(clusters, apart > 3 + 3 / np.sqrt(count))
    distinct = apart > 3.5 + 9 / np.sqrt(count)
    if normals.any():
        anchored = ~np.isnan(levels).all(axis=1)
        least, most = np.where(anchored, _near_normals(levels, clusters), [least, most])
        halved &= ~anchored

    # Where most of the reference is censored, the normal level lies beyond the limit.
    observed = np.count_nonzero(levels == levels, axis=1)
    most_pi = {}
    for side in (1, -1):
        censored = sides[:, reference] == side
        share = np.count_nonzero(censored, axis=1) / np.maximum(observed, 1)
        rows = np.flatnonzero(share >= 0.5)
        hidden = _hidden(levels, share, side) if share.any() else share > 0
        most_pi[side] = np.where(hidden, _HIDDEN_PI, 1.0)
        limit = row_quantile(np.where(censored[rows], levels[rows], np.nan))
        least[rows], most[rows] = (limit, _FAR) if side == 1 else (-_FAR, limit)

    cap = float(np.quantile(clusters.whole.sd, 0.9))
    ties = [_above_ties(values[rows], sides[rows], cap) for rows in row_pieces(*values.shape)]
    least_sigma = np.maximum(np.concatenate(ties), _above_one_read(values, sides))
    most_sigma = np.maximum(_within_one_group(clusters, distinct, count), 1.5 * least_sigma)
    limits = (
        least,
        most,
        least_sigma,
        most_sigma,
        most_pi[-1],
        most_pi[1],
        *np.zeros((2, len(values))),
    )
    return Support(k, not normals.any(), *limits), halved


def _apartness(clusters: Clusters) -> Array:
    """Ashman's D: the gap between the two clusters, in units of their spread."""
    lower, upper = clusters.lower, clusters.upper
    apart: Array = (upper.mean - lower.mean) / (np.sqrt((lower.sd**2 + upper.sd**2) / 2) + 1e-9)
    return apart


def _within_one_group(clusters: Clusters, distinct: Array, count: Array) -> Array:
    """The largest σ, which stops one wide normal from covering two distinct groups."""
    lower, upper = clusters.lower, clusters.upper
    smaller = np.minimum(lower.above, upper.below)
    sigma = np.maximum((upper.mean - lower.mean) / 3.5, 1.3 * np.maximum(lower.sd, upper.sd))
    return np.where(distinct & (smaller >= 0.1) & (smaller * count > 4.5), sigma, _FAR)


def _hidden(levels: Array, share: Array, side: int) -> Array:
    """The genes so near a limit that being abnormal on that side cannot be seen.

    They are those mostly on the limit, and those at a level where most genes often reach it.
    """
    often = share >= _OFTEN_CENSORED
    inwards = np.argsort(-side * row_quantile(levels), kind="stable")
    lead = np.concatenate([[0], np.cumsum(np.where(often[inwards], 1, -1))])
    hidden: Array = share >= 0.5
    hidden[inwards[: np.argmax(lead)]] = True
    return hidden


def _in_larger_group(clusters: Clusters, apart: Array) -> tuple[Array, Array, Array]:
    """Keep μ out of the smaller of two clear groups, or out of the upper of two halves."""
    lower, upper = clusters.lower, clusters.upper
    gap = upper.mean - lower.mean
    lower_is_normal = upper.below > 0.5 - HALF + 1e-9
    return (
        np.where(apart & ~lower_is_normal, lower.mean + gap / 3, -_FAR),
        np.where(apart & lower_is_normal, upper.mean - gap / 3, _FAR),
        apart & (np.abs(upper.below - 0.5) < HALF - 1e-9),
    )


def _near_normals(normals: Array, clusters: Clusters) -> tuple[Array, Array]:
    """Keep μ within four standard errors of the known normals' median."""
    count = np.count_nonzero(normals == normals, axis=1)
    median = row_quantile(normals)
    sd = SD_PER_MAD * row_quantile(np.abs(normals - median[:, None]))
    # A few normals give a poor sd, so it leans on that of all the samples. For two groups that
    # is too large, and their own spread serves: each half of a normal has 0.6 of its sd.
    within = np.maximum(clusters.lower.sd, clusters.upper.sd)
    guess = np.minimum(clusters.whole.sd, within / 0.6)
    variance = ((count - 1) * sd**2 + 3 * guess**2) / (count + 2)
    reach = 4 * np.sqrt(variance / np.maximum(count, 1)) + 0.01
    return median - reach, median + reach


def _above_ties(values: Array, sides: Array, cap: float) -> Array:
    """The least σ of each gene, which keeps the normal from collapsing on one repeated value."""
    least = np.full(len(values), 1e-3)
    ordered = np.where(sides == 0, values, np.nan)
    ordered.sort(axis=1)
    run = max(2, values.shape[1] // 10)
    repeats = ordered[:, run:] == ordered[:, :-run]
    rows = np.flatnonzero(repeats.any(axis=1))
    ordered = ordered[rows]
    tied = row_quantile(np.where(repeats[rows], ordered[:, run:], np.nan))
    nearest = np.nanargmin(np.abs(ordered - tied[:, None]), axis=1) if rows.size else rows
    distance = np.abs(ordered - ordered[np.arange(len(rows)), nearest, None])
    ties = np.count_nonzero(distance == 0, axis=1)
    distance[distance == 0] = np.nan
    step = row_quantile(distance, 0)
    # Rounding gives the neighbouring values many ties too. A fill-in value stands alone,
    # and then the other values show σ: a quarter of a normal lies within 0.32 σ of its mean.
    rounded = 2 * np.count_nonzero(distance < 1.01 * step[:, None], axis=1) >= ties
    bound = np.where(rounded, 0.8 * step, 0.8 * row_quantile(distance, 0.25) / 0.32)
    least[rows] = np.maximum(np.fmin(bound, cap), least[rows])
    return least


def _above_one_read(values: Array, sides: Array) -> Array:
    """The least σ of genes on a floor that lies a clear step below every measured value.

    Such values come from counts, and a normal narrower than the step would call single reads.
    """
    floor = sides < 0
    often = floor.mean(axis=1) >= _OFTEN_CENSORED
    if often.sum() < 50:
        return np.zeros(len(values))
    lowest = np.fmin.reduce(values, axis=0, where=~floor, initial=np.nan)
    gaps = lowest - np.fmax.reduce(values, axis=0, where=floor, initial=np.nan)
    least: Array = often * 1.5 * np.fmax(row_quantile(gaps[None]), 0)
    return least
