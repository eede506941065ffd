"""Sharing out the moves. Most genes are easy, and the few with rival modes need many more."""

from typing import NamedTuple

import numpy as np

from poe_nb.sampler.chains import Chains
from poe_nb.sampler.lanes import WIDTH
from poe_nb.sampler.layout import Cells
from poe_nb.study.arrays import Array

_MOST_OVER_MEAN = 25


class Budget(NamedTuple):
    """Mean moves for each gene: in a round of scouting, and in a chain's sweep."""

    care: float
    scouting: float
    warmup: float
    least: int

    def sampling(self, needs: Array) -> float:
        """A study whose genes are hard takes longer, so that its answer is as steady."""
        return max(self.care * min(2.5 + 27 * float(needs.mean()), 12), self.least + 0.5)


def budget_for(cells: Cells, rivalry: float = 1.0) -> Budget:
    """With more samples the modes are narrower and further apart, so each gene gets more moves.

    Args:
        rivalry: The genes' mean, once the scouts have had a first look.
    """
    samples = len(cells.columns)
    care = 2 * (samples + 20) / (samples + 168)
    # Under a floor, scouts miss a rival mode more easily.
    care *= 1 + min(45 * rivalry, 0.4) * float(cells.censored.mean())
    return Budget(care, 18 * care, 5 * care, max(round(3 * care), 2))


def alpha_moves(cells: Cells, sweep: int, warmup: int) -> int:
    """How often α moves in this sweep. The more genes pin it down, the less it matters to POE."""
    genes = len(cells.values)
    if genes >= 5000 and 2 * sweep >= warmup:
        return sweep % (2 if sweep < warmup else 3) == 0
    if sweep < warmup:
        return 1
    # Censored cells make the move more than twice as dear.
    if cells.censored.mean() > 0.5:
        return genes < 1000 or sweep % 2 == 0
    return 2 if cells.values.size < 400_000 else 1


def neediest_first(chains: Chains, need: Array) -> Array:
    """An order of the padded genes that puts like with like in a block, and the padding last."""
    order = np.argsort(-need[: chains.genes], kind="stable")
    return np.concatenate([order, np.arange(chains.genes, len(need))])


def block_needs(need: Array, genes: int) -> Array:
    """Each block needs as much as its neediest gene."""
    needs: Array = np.where(np.arange(len(need)) < genes, need, 0).reshape(-1, WIDTH).max(axis=1)
    return needs


def shared_out(needs: Array, mean: float, least: int) -> Array:
    """Moves for each block, about `mean` on average and rising with its need."""
    extra = (mean - least) * needs / max(needs.mean(), 1e-30)
    moves: Array = np.rint(least + np.minimum(extra, _MOST_OVER_MEAN * mean)).astype(np.int64)
    return moves
