"""Giving "normal" the same meaning in a study as it has in the reference study."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poe_nb.analysis.combining.counterparts import weighted_mean, weights
from poe_nb.analysis.combining.reproducibility import spread, unit_rows
from poe_nb.analysis.states import Floats, Rows, observed_mean

_LACKING = 0.2
"""A class is lacking if its share falls this far below that among the counterparts..."""
_STANDARD_ERRORS = 3.0
"""...and by more than chance."""
_OPPOSITE = 0.15
"""The surplus of the opposite class that shows the same split, read from its other side."""
_DECIDED = 0.8
"""A class is clear-cut if its members, weighted by their probability, have this much of it."""
_FOLLOWS = 0.5
"""The least correlation of a gene's values with the counterparts', for it to be rescored."""
_SPREAD = 0.7
"""Its least spread, as a share of what the counterparts' spread leads one to expect."""


class Block(NamedTuple):
    """One study's shared genes × samples."""

    under: Floats
    over: Floats
    residuals: Floats


class Turns(NamedTuple):
    """By gene: the `step` (−1 if calls moved towards under, 1 towards over, or 0), and how."""

    step: NDArray[np.int_]
    rescored: NDArray[np.bool_]


def aligned(study: Block, reference: Block, found: Rows) -> tuple[Block, Turns]:
    """The study with its genes turned to the reference's orientation, given its counterparts."""
    weight = weights(found, reference.under.shape[1])
    centre = weighted_mean(reference.residuals, weight)
    scale = np.sqrt(weighted_mean((reference.residuals - centre[:, None]) ** 2, weight))
    turns = _turns(study, reference, found, scale)
    under, over, residuals = (values.copy() for values in study)
    for gene in np.flatnonzero(turns.step).tolist():
        own = study.residuals[gene]
        if turns.rescored[gene]:
            there = centre[gene] + scale[gene] * (own - np.nanmean(own)) / np.nanstd(own)
            under[gene], over[gene] = _read_off(reference, gene, there)
        elif turns.step[gene] < 0:
            under[gene], over[gene] = 1 - study.over[gene], 0 * study.over[gene]
        else:
            under[gene], over[gene] = 0 * study.under[gene], 1 - study.under[gene]
        normal = np.nan_to_num(1 - under[gene] - over[gene]).clip(1e-6)
        residuals[gene] -= weighted_mean(own, normal)
    return Block(under, over, residuals), turns


def _turns(study: Block, reference: Block, found: Rows, scale: Floats) -> Turns:
    weight = weights(found, reference.under.shape[1])
    own = np.stack([observed_mean(p) for p in study[:2]])
    expected = np.stack([weighted_mean(p, weight) for p in reference[:2]])
    pooled = (own + expected) / 2
    variance = (pooled * (1 - pooled)).clip(0) * (weight @ weight + 1 / len(found))
    deficit = np.nan_to_num(expected - own)
    genes, side = np.arange(own.shape[1]), deficit.argmax(axis=0)
    bar = np.maximum(_LACKING, _STANDARD_ERRORS * np.sqrt(variance[side, genes]))
    lacking = deficit[side, genes] > bar

    mirrored = -deficit[1 - side, genes] > _OPPOSITE
    squares = np.stack([observed_mean(p**2) for p in study[:2]])
    shifted = lacking & mirrored & (squares > _DECIDED * own)[1 - side, genes]
    rescored = lacking & ~shifted & _spreads_enough(study.residuals, scale)
    rescored[rescored] = _follows(study.residuals[rescored], reference.residuals[rescored], found)
    return Turns(np.where(shifted | rescored, 2 * side - 1, 0), rescored)


def _spreads_enough(residuals: Floats, scale: Floats) -> NDArray[np.bool_]:
    """A study that has no sample of a class lacks it too, and must not have it made up."""
    ratio = np.nan_to_num(spread(residuals) / np.where(scale > 0, scale, np.inf))
    # The platforms' units differ, and the typical gene tells by how much.
    usual = np.median(ratio[ratio > 0]) if ratio.any() else np.inf
    enough: NDArray[np.bool_] = ratio > _SPREAD * usual
    return enough


def _follows(residuals: Floats, reference: Floats, found: Rows) -> NDArray[np.bool_]:
    """Whether the values vary as the counterparts' do, though the fit drew no line among them."""
    theirs = unit_rows(reference)
    predicted = np.add.reduce([theirs[:, columns] for columns in found.T])
    correlation: Floats = np.einsum("gt,gt->g", unit_rows(residuals), unit_rows(predicted))
    return correlation > _FOLLOWS


def _read_off(reference: Block, gene: int, residuals: Floats) -> tuple[Floats, Floats]:
    """The probabilities that the reference study gives to these residuals."""
    known = reference.residuals[gene]
    order = np.argsort(known)[: np.count_nonzero(~np.isnan(known))]
    under, over = (np.interp(residuals, known[order], p[gene, order]) for p in reference[:2])
    return under, over
