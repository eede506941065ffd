"""Putting a study on a log scale, and marking the values on its floors and ceilings."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from poe_nb.fitting.limits import gene_floors, raised_to_detection, sample_floors, soft_floors
from poe_nb.fitting.scale import Scale, detect_scale, least_value, noise_offset, pseudo_count
from poe_nb.fitting.settings import Limit
from poe_nb.study import Study
from poe_nb.study.arrays import Array, row_pieces
from poe_nb.study.ranks import row_quantile


@dataclass(frozen=True)
class Preprocessing:
    """What a fit did to its values, so that it can do the same to new samples.

    Attributes:
        scale: What the input was. Intensities and counts are logged, to base 2.
        least, most: Values beyond these are moved to them.
        offset: What is added to an intensity before taking logs, or at most to a count.
        size_reference: Each gene's mean square root, against which a sample's depth or
            brightness is measured. NaN for a constant gene, or if sizes are not measured.
        floors, ceilings: Each gene's limits on the input's scale, infinite where it has none.
        own_floors, own_ceilings: Whether a sample's repeated extreme is a limit too.
    """

    scale: Scale
    least: float
    most: float
    offset: float
    size_reference: Array
    floors: Array
    ceilings: Array
    own_floors: bool
    own_ceilings: bool

    def apply(self, raw: Array) -> tuple[Array, Array]:
        """Log values and sides (−1 floor, 1 ceiling). Each sample is treated on its own."""
        values, sides = np.empty(raw.shape, np.float32), np.empty(raw.shape, np.int8)
        for samples in row_pieces(*raw.T.shape):
            values[:, samples], sides[:, samples] = self._apply(raw[:, samples].copy())
        return values, sides

    def _apply(self, raw: Array) -> tuple[Array, Array]:
        floor = raw <= self.floors[:, None].astype(raw.dtype)
        ceiling = raw >= self.ceilings[:, None].astype(raw.dtype)
        if self.own_floors:
            floor |= raw <= sample_floors(raw)
        if self.own_ceilings:
            ceiling |= raw >= -sample_floors(-raw)
        values = raw.clip(self.least, self.most)
        if self.scale != "log":
            values = np.log2(self._comparable(values))
        if self.scale != "counts":
            values = raised_to_detection(values, floor)
        return values, (ceiling & ~floor).astype(np.int8) - floor

    def _comparable(self, values: Array) -> Array:
        """Unlogged values freed of each sample's size, and of most of the noise near zero."""
        size = _size_factors(values, self.size_reference)
        if self.scale == "intensities":
            comparable: Array = values / size + self.offset
        else:
            # The mean of the gene's rate given its count, under a gamma prior at its typical rate.
            typical = np.nan_to_num(self.size_reference[:, None] ** 2, nan=self.least)
            pseudo = np.minimum(typical, self.offset)
            comparable = (values + pseudo) / (size + pseudo / typical)
        return comparable

    def describe(self, values: Array) -> str:
        if self.scale == "log":
            largest = max(np.nanmax(values), -np.nanmin(values))
            doubt = f", though no logarithm reaches {largest:,.0f}" if largest > 100 else ""
            return f"taken to be on a log scale already{doubt}, and used as they are"
        if self.scale == "counts":
            return (
                "taken to be raw counts: fitted as log2(count / sequencing depth), with a "
                f"pseudo-count of up to {self.offset:.2g}"
            )
        formula = f"log2(x / sample brightness + {self.offset:.3g})" if self.offset else "log2(x)"
        return f"taken to be unlogged intensities: fitted as {formula}"


def _size_factors(values: Array, reference: Array) -> Array:
    """Each sample's depth or brightness, or 1 where there is no reference.

    A mean of square roots is not upset by many zeros, as a median would be, and capping the
    ratios stops a few huge ones from swaying it.
    """
    # The weaker half of the genes is too often on the floor to measure a sample by.
    genes = reference >= row_quantile(reference[None])
    # With a sample to a row, each sum runs in the same order however many samples there are.
    ratios = np.sqrt(values[genes].T, dtype=float, order="C") / reference[genes]
    count, size = np.count_nonzero(ratios == ratios, axis=1), np.full(len(ratios), np.inf)
    for _ in range(3):
        size = np.nansum(np.minimum(ratios, 2 * size[:, None]), axis=1) / np.maximum(count, 1)
    return np.where(count, size**2, 1.0)


def varying(raw: Array) -> Array:
    """Which genes have at least two different values."""
    result: Array = np.fmax.reduce(raw, axis=1) > np.fmin.reduce(raw, axis=1)
    return result


def learn_preprocessing(
    raw: Array,
    scale: Scale | Literal["auto"] = "auto",
    floor: Limit = "auto",
    ceiling: Limit = "auto",
) -> Preprocessing:
    """Decide what to do. Constant and empty genes have no say."""
    live = varying(raw)
    live |= not live.any()
    values = raw if live.all() else raw[live]
    kind = detect_scale(values) if scale == "auto" else scale
    least = -np.inf if floor in ("auto", None) else float(floor)
    most = np.inf if ceiling in ("auto", None) else float(ceiling)

    floors, ceilings = np.full(len(raw), least), np.full(len(raw), most)
    own_floors = own_ceilings = False
    # Small counts are repeated by their nature, and only a zero is censored.
    if floor == "auto" and kind != "counts":
        floors[live] = gene_floors(values)
        if kind == "log":
            floors[live] = np.maximum(floors[live], soft_floors(values))
        own_floors = bool(np.isfinite(sample_floors(values)).mean() > 0.5)
    if ceiling == "auto" and kind != "counts":
        ceilings[live] = -gene_floors(-values)
        own_ceilings = bool(np.isfinite(sample_floors(-values)).mean() > 0.5)

    offset, reference = 0.0, np.full(len(raw), np.nan)
    if kind != "log":
        least = least_value(values, kind, float(floors[live].min()))
        floors, values = np.maximum(floors, least), values.clip(least, most)
    if kind == "counts" or (kind == "intensities" and (values <= least).any()):
        pieces = (np.sqrt(values[rows]) for rows in row_pieces(*values.shape))
        roots = np.concatenate([np.nanmean(piece, axis=1, dtype=float) for piece in pieces])
        sizes = [
            _size_factors(values[:, samples], roots) for samples in row_pieces(*values.T.shape)
        ]
        on_floor = values <= least
        values /= np.concatenate(sizes)
        if kind == "counts":
            # One count is twice `least`, in whatever unit the counts are given.
            offset = 2 * least * pseudo_count(values / (2 * least))
        else:
            offset = noise_offset(values, on_floor)
        if offset:
            reference[live] = roots
    limits = floors, ceilings, own_floors, own_ceilings
    return Preprocessing(kind, least, most, offset, reference, *limits)


def log_expression(study: Study) -> pd.DataFrame:
    """The study on the log scale that a default fit would use."""
    raw = study.expression.to_numpy()
    values, _ = learn_preprocessing(raw).apply(raw)
    return pd.DataFrame(values, study.expression.index, study.expression.columns, copy=False)
