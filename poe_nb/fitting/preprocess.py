"""Putting a study on a log scale, and finding its floors and ceilings."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from poe_nb.fitting.scale import Scale, detect_scale, least_value, noise_offset
from poe_nb.fitting.settings import Limit
from poe_nb.study import Study
from poe_nb.study.ranks import row_quantile

Array: TypeAlias = NDArray[Any]

_TIES = 3
_TIED_IN_GENE = 0.02
_TIED_IN_SAMPLE = 0.002


@dataclass(frozen=True)
class Preprocessing:
    """What a fit did to its values, so that it can do the same to new samples.

    Attributes:
        scale: What the input was. Intensities and counts are logged, to base 2.
        least: Unlogged values at or below this are raised to it and censored.
        offset: What is added before taking logs.
        size_reference: The typical value of each gene that measures a sample's depth or
            brightness, and NaN for the others.
        floors, ceilings: Each gene's limits on the input's scale, infinite where it has none.
        own_floors, own_ceilings: Whether a sample's repeated extreme is a limit too.
    """

    scale: Scale
    least: float
    offset: float
    size_reference: Array
    floors: Array
    ceilings: Array
    own_floors: bool
    own_ceilings: bool

    def apply(self, raw: Array) -> tuple[Array, Array]:
        """Log values and sides (−1 floor, 1 ceiling). Each sample is treated on its own."""
        floor, ceiling = raw <= self.floors[:, None], raw >= self.ceilings[:, None]
        if self.own_floors:
            floor |= raw <= _tied_minimum(raw.T, _TIED_IN_SAMPLE)
        if self.own_ceilings:
            ceiling |= raw >= -_tied_minimum(-raw.T, _TIED_IN_SAMPLE)
        sides = (ceiling & ~floor).astype(np.int8) - floor
        if self.scale == "log":
            return raw.astype(np.float32), sides
        values = np.maximum(raw, self.least, dtype=float)
        values = values / _size_factors(values, self.size_reference) + self.offset
        return np.log2(values).astype(np.float32), sides

    def describe(self) -> str:
        if self.scale == "log":
            return "taken to be on a log scale already, and used as they are"
        if self.scale == "counts":
            return "taken to be raw counts: fitted as log2(count / sequencing depth)"
        formula = f"log2(x / sample brightness + {self.offset:.3g})" if self.offset else "log2(x)"
        return f"taken to be unlogged intensities: fitted as {formula}"


def _size_factors(values: Array, reference: Array) -> Array:
    """Each sample's median ratio to the reference, or 1 where there is none."""
    genes = ~np.isnan(reference)
    if not genes.any():
        return np.ones(values.shape[1])
    return np.nan_to_num(row_quantile((values[genes] / reference[genes, None]).T), nan=1)


def varying(raw: Array) -> Array:
    """Which genes have at least two different values."""
    result: Array = np.fmax.reduce(raw, axis=1) > np.fmin.reduce(raw, axis=1)
    return result


def learn_preprocessing(
    raw: Array, scale: Scale | Literal["auto"] = "auto", floor: Limit = "auto", ceiling: Limit = "auto"
) -> Preprocessing:
    """Decide what to do. Constant and empty genes have no say."""
    live = varying(raw)
    live |= not live.any()
    values = raw if live.all() else raw[live]
    kind = detect_scale(values) if scale == "auto" else scale
    floors, own_floors = _floors(raw, values, floor)
    negated = ceiling if ceiling is None or isinstance(ceiling, str) else -ceiling
    ceilings, own_ceilings = _floors(-raw, -values, negated)
    least, offset, reference = -np.inf, 0.0, np.full(len(raw), np.nan)
    if kind != "log":
        least = least_value(values, kind, float(floors.min()))
        floors = np.maximum(floors, least)
    if kind == "counts" or (kind == "intensities" and (values <= least).any()):
        values = np.maximum(values, least, dtype=float)
        # Well-expressed genes measure a sample's size, because they are seldom on the floor.
        means = np.exp(np.nanmean(np.log(values), axis=1))
        strong = np.where(means >= np.quantile(means, 0.75), means, np.nan)
        if kind == "intensities":
            offset = noise_offset(values / _size_factors(values, strong), values <= least)
        if kind == "counts" or offset:
            reference[live] = strong
    limits = floors, -ceilings, own_floors, own_ceilings
    return Preprocessing(kind, least, offset, reference, *limits)


def _floors(raw: Array, live: Array, floor: Limit) -> tuple[Array, bool]:
    """Each gene's floor, and whether samples have floors of their own, as log-CPM does."""
    if floor != "auto":
        return np.full(len(raw), -np.inf if floor is None else float(floor)), False
    shared = _tied_minimum(live.reshape(1, -1), 0)
    own = _tied_minimum(live.T, _TIED_IN_SAMPLE)
    floors = np.maximum(_tied_minimum(raw, _TIED_IN_GENE), shared).astype(float)
    return floors, bool(np.isfinite(own).mean() > 0.5)


def _tied_minimum(rows: Array, share: float) -> Array:
    """Each row's minimum if that many of its cells sit on it, and otherwise −∞."""
    lowest = np.fmin.reduce(rows, axis=1)
    ties = np.count_nonzero(rows == lowest[:, None], axis=1)
    return np.where(ties >= max(_TIES, share * rows.shape[1]), lowest, -np.inf)


def log_expression(study: Study) -> pd.DataFrame:
    """The study on the log scale that a default fit would use."""
    raw = study.expression.to_numpy()
    values, _ = learn_preprocessing(raw).apply(raw)
    return pd.DataFrame(values, study.expression.index, study.expression.columns, copy=False)
