"""Telling log values, unlogged intensities and counts apart."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from poe_nb.study.arrays import Array, row_pieces
from poe_nb.study.ranks import row_quantile

Scale: TypeAlias = Literal["log", "intensities", "counts"]

_CELLS_ENOUGH = 200_000
_BEYOND_ANY_LOG = 40.0


def detect_scale(raw: Array) -> Scale:
    """Unlogged data is mostly positive, and its genes' spread grows with their level."""
    rows = raw[:: max(1, min(raw.size // _CELLS_ENOUGH, len(raw) // 200))].astype(float)
    rows = rows[:, ~out_of_scale(rows)]
    values = rows[~np.isnan(rows)]
    if not (values > 0).any():
        return "log"
    bottom, top = np.quantile(values[values != 0], [0.005, 0.995])
    # Background subtraction makes some intensities negative, but only slightly so.
    if np.mean(values < 0) > 0.45 or bottom < -0.25 * top:
        return "log"
    counts = bool((values == np.round(values)).all()) and 0 <= values.min() <= 1
    gain = _gain_from_logs(rows)
    if counts or top > _BEYOND_ANY_LOG:
        unlogged = gain > (0.01 if counts or top > 25 * _BEYOND_ANY_LOG else 0.12)
    else:
        # log(1 + x) is nearly x for small x, so only its strongest genes give it away.
        strongest = np.argsort(-np.nansum(rows, axis=1))[: max(len(rows) // 10, 30)]
        unlogged = gain > 0.2 and _gain_from_logs(rows[strongest]) > 0.3
    return ("counts" if counts else "intensities") if unlogged else "log"


def out_of_scale(raw: Array) -> NDArray[np.bool_]:
    """The samples that spread far wider than most, as an unlogged one does among logged ones."""
    columns = raw[:: max(len(raw) // 1000, 1)].T
    spread = row_quantile(columns, 0.9) - row_quantile(columns, 0.1)
    usual = row_quantile(spread[None])[0]
    wide: NDArray[np.bool_] = (spread > 20 * usual) & (usual > 0) & (columns.shape[1] >= 50)
    return wide


def _gain_from_logs(rows: Array) -> float:
    """Box and Cox's log-likelihood ratio a cell, for genes with own means and one variance.

    It does not depend on the unit. The lowest values are left out, since they are mostly noise,
    and the very highest, since one slip of the keyboard would decide the matter.
    """
    low, high = np.quantile(rows[rows > 0], [0.1, 0.999], method="lower")
    used = (rows >= low) & (rows <= high)
    count = np.maximum(used.sum(axis=1, keepdims=True), 1)
    plain, logs = np.where(used, rows, 0), np.log(np.where(used, rows, 1))
    plain_variance, log_variance = (
        np.square(x - x.sum(axis=1, keepdims=True) / count)[used].mean() for x in (plain, logs)
    )
    if not log_variance > 1e-20:
        return 0.0
    return float(0.5 * np.log(plain_variance / log_variance) - logs[used].mean())


def least_value(raw: Array, scale: Scale, floor: float) -> float:
    """The smallest unlogged value that can be told from nothing."""
    if floor > 0:
        return floor
    positive = raw[raw > 0]
    if not positive.size:
        raise ValueError(f"No value is positive, so these cannot be {scale}. Pass scale='log'.")
    if scale == "counts":
        return max(float(positive.min()), 1.0) / 2
    if not (raw <= 0).any():
        # Nothing in the study is censored, and a new sample has room below its range.
        return float(positive.min()) / 1024
    # The very smallest positive values are noise, and would have wild logarithms.
    return float(np.quantile(positive, min(0.01, float(np.mean(raw <= 0)))))


def noise_offset(values: Array, on_floor: NDArray[np.bool_]) -> float:
    """The c for which log(x + c) makes the typical gene symmetric; 0 if log x does.

    Noise that is added to an intensity becomes a long left tail under a plain logarithm, and
    the model would call that tail under-expressed.
    """
    count = np.count_nonzero(values == values, axis=1)
    floored = np.count_nonzero(on_floor, axis=1) / np.maximum(count, 1)
    genes = (floored < 0.5) & (count >= 10)
    # Three quantiles above the floor that a normal distribution would space evenly.
    lowest, highest = ndtri(np.maximum(floored[genes] + 0.02, 0.1)), ndtri(0.9)
    ordered, last = values[genes], count[genes] - 1
    ordered.sort(axis=1)
    low, middle, high = (
        ordered[np.arange(len(ordered)), np.rint(ndtr(z) * last).astype(int)]
        for z in (lowest, (lowest + highest) / 2, highest)
    )

    def lean_left(c: float) -> float:
        """The share of genes whose lower step is the longer one."""
        return float(np.mean((middle + c) ** 2 > (low + c) * (high + c)))

    if not genes.any() or lean_left(0) < 0.6 + 1 / np.sqrt(genes.sum()):
        return 0.0
    candidates = np.median(middle) * 2 ** np.linspace(-6, 3, 181)
    return float(next((c for c in candidates if lean_left(c) <= 0.5), candidates[-1]))


def pseudo_count(normalised: Array) -> float:
    """1 / dispersion of the typical well-expressed gene: the count below which noise dominates."""
    means = np.concatenate(
        [np.nanmean(normalised[rows], 1) for rows in row_pieces(*normalised.shape)]
    )
    strong = means >= np.quantile(means, 0.75)
    excess = (np.nanvar(normalised[strong], axis=1) - means[strong]) / means[strong] ** 2
    return float(1 / np.clip(np.median(excess), 0.05, 1))
