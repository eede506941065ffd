"""Finding floors from repeated minima. A ceiling is the floor of the negated values."""

import numpy as np

from poe_nb.study.arrays import Array
from poe_nb.study.ranks import row_quantile

_TIES = 3
_TIED_IN_GENE = 0.02
_TIED_IN_SAMPLE = 0.002


def gene_floors(raw: Array) -> Array:
    """The floor that the whole study shares, or a gene's own where that is higher; else −∞."""
    floors = np.repeat(_tied_minimum(raw.reshape(1, -1), 0), len(raw)).astype(float)
    own = _tied_minimum(raw, _TIED_IN_GENE)
    return floors if (own <= floors).all() or _coarse(raw) else np.maximum(floors, own)


def sample_floors(raw: Array) -> Array:
    """Each sample's own floor, such as the zeros in log counts a million; else −∞."""
    return _tied_minimum(raw.T, _TIED_IN_SAMPLE)


def soft_floors(logs: Array) -> Array:
    """Floors on which values pile up without quite repeating, as after GCRMA; else −∞.

    Many genes then have their lowest fifth in a sliver, and the study has nothing far below.
    """
    some = logs[:: max(len(logs) // 1000, 1)]
    spread = float(np.quantile(np.nanstd(some, axis=1), 0.75))

    def piles(rows: Array) -> tuple[Array, Array, Array]:
        lowest = np.fmin.reduce(rows, axis=1)
        sliver = row_quantile(rows, 0.2) - lowest
        top = lowest + np.minimum(12 * sliver, 0.16 * spread)
        return (sliver > 0) & (sliver < 0.04 * spread), lowest, top

    piled, lowest, tops = piles(some)
    if logs.shape[1] < 20 or piled.mean() < 0.05:
        return np.full(len(logs), -np.inf)
    level, shared = np.median(lowest[piled]), np.median(tops[piled])
    if np.mean(some < level - spread / 2) > 0.01:
        return np.full(len(logs), -np.inf)
    piled, lowest, tops = piles(logs)
    floors: Array = np.where(piled & (lowest < level + spread), np.maximum(tops, shared), shared)
    return floors


def raised_to_detection(logs: Array, floor: Array) -> Array:
    """The values, with each sample's floor moved up to just under the least that it can measure.

    In values made from counts, one read lies far above the floor, by an amount that depends on
    the sample's depth. A zero says only that the value is less than that.
    """
    if not floor.any():
        return logs
    measured = np.where(floor, np.nan, logs).T
    one, next_up, ties = _lowest_two(measured)
    stepped = (ties >= max(_TIES, _TIED_IN_SAMPLE * len(logs))) & np.isfinite(next_up)
    limit = np.where(stepped, one - 0.75 * (np.where(stepped, next_up, one) - one), -np.inf)
    return np.where(floor, np.maximum(logs, limit), logs)


def _lowest_two(rows: Array) -> tuple[Array, Array, Array]:
    """Each row's minimum, its next value or else ∞, and the number of cells on the minimum."""
    lowest = np.fmin.reduce(rows, axis=1)
    on_it = rows == lowest[:, None]
    above = np.fmin.reduce(rows, axis=1, where=~on_it, initial=np.inf)
    return lowest, above, np.count_nonzero(on_it, axis=1)


def _tied_minimum(rows: Array, share: float) -> Array:
    """Each row's minimum, if that share of its cells sits on it and fewer on the next value."""
    lowest = np.fmin.reduce(rows, axis=1)
    tied = np.count_nonzero(rows == lowest[:, None], axis=1) >= max(_TIES, share * rows.shape[1])
    if tied.any():
        _, above, ties = _lowest_two(rows)
        tied &= ties > np.count_nonzero(rows == above[:, None], axis=1)
    return np.where(tied, lowest, -np.inf)


def _coarse(raw: Array) -> bool:
    """Whether rounding repeats most values, so that a gene's repeated minimum means nothing."""
    ordered = np.sort(raw[:: max(len(raw) // 500, 1), :200], axis=1)
    inside = (ordered[:, 1:] > ordered[:, :1]) & (
        ordered[:, 1:] < np.fmax.reduce(ordered, 1)[:, None]
    )
    repeats = inside & (ordered[:, 1:] == ordered[:, :-1])
    return bool(2 * repeats.sum() > inside.sum())
