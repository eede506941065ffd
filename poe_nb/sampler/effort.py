"""Sharing out the moves. Most genes are easy, and the few with rival modes need many more."""

import numpy as np

from poe_nb.sampler.chains import Chains
from poe_nb.sampler.lanes import WIDTH
from poe_nb.sampler.layout import Array

_MOST_OVER_MEAN = 25


def neediest_first(chains: Chains, need: Array) -> Array:
    """An order of the padded genes that puts like with like in a block, and the padding last.

    Censored genes share blocks too, so that the other blocks take the quick path.
    """
    censored = chains.cells.sides.any(axis=1).ravel()[: chains.genes]
    order = np.lexsort((-need[: chains.genes], ~censored))
    return np.concatenate([order, np.arange(chains.genes, len(need))])


def shared_out(need: Array, genes: int, mean: float, least: int) -> Array:
    """Moves for each block, about `mean` on average and rising with its neediest gene."""
    weights = np.where(np.arange(len(need)) < genes, need, 0).reshape(-1, WIDTH).max(axis=1)
    extra = (mean - least) * weights / max(weights.mean(), 1e-30)
    moves: Array = np.rint(least + np.minimum(extra, _MOST_OVER_MEAN * mean)).astype(np.int64)
    return moves
