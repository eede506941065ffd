"""Finding floors from repeated minima. A ceiling is the floor of the negated values."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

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


def _tied_minimum(rows: Array, share: float) -> Array:
    """Each row's minimum, if that share of its cells sits on it and fewer on the next value."""
    lowest = np.fmin.reduce(rows, axis=1)
    on_it = rows == lowest[:, None]
    ties = np.count_nonzero(on_it, axis=1)
    tied = ties >= max(_TIES, share * rows.shape[1])
    if tied.any():
        above = np.fmin.reduce(rows, axis=1, where=~on_it, initial=np.inf)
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
