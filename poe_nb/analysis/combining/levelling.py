"""Taking out what is left of the study effect, while the values stay probabilities."""

from collections.abc import Sequence

import numpy as np

from poe_nb.analysis.combining.orientation import Block
from poe_nb.analysis.states import Floats
from poe_nb.study.arrays import row_pieces

MOST_MOVE = 0.2
"""How far a POE of 0 may move, so that no call is made up. A surer call may move less."""


def levelled(studies: Sequence[Block]) -> list[Block]:
    """Move each POE towards the studies' mean POE at the same quantile of that gene."""
    results = [Block(s.under.copy(), s.over.copy(), s.residuals) for s in studies]
    for rows in row_pieces(len(studies[0].under), max(s.under.shape[1] for s in studies)):
        poes = [s.over[rows] - s.under[rows] for s in studies]
        ordered = [np.sort(poe, axis=1) for poe in poes]
        for poe, result in zip(poes, results, strict=True):
            room = MOST_MOVE * (1 - poe**2)
            moved = poe + np.clip(_target(poe, ordered) - poe, -room, room)
            # What both sides had in common cancels in POE, and is kept where there is room.
            common = np.minimum(result.under[rows], result.over[rows])
            common = np.minimum(common, (1 - np.abs(moved)) / 2)
            result.under[rows] = np.clip(np.maximum(-moved, 0) + common, 0, 1)
            result.over[rows] = np.clip(np.maximum(moved, 0) + common, 0, 1)
    return results


def _target(poe: Floats, ordered: Sequence[Floats]) -> Floats:
    from scipy.stats import rankdata

    # Gaps rank last, so that they leave the ranks of the values alone. Ties share a rank.
    ranks = rankdata(np.nan_to_num(poe, nan=2), axis=1)
    quantile = np.minimum((ranks - 0.5) / np.maximum(_present(poe), 1), 1)
    total, cells = np.zeros(poe.shape), np.zeros((len(poe), 1))
    for values in ordered:
        present = _present(values)
        at = np.clip(quantile * present, 0, np.maximum(present - 1, 0)).astype(np.intp)
        total += present * np.nan_to_num(np.take_along_axis(values, at, axis=1))
        cells += present
    return total / np.maximum(cells, 1)


def _present(values: Floats) -> Floats:
    counts: Floats = np.sum(~np.isnan(values), axis=1, keepdims=True, dtype=float)
    return counts
