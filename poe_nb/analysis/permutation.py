"""Permutation p-values for many genes, with the effort spent where the p-value is small.

POE is near 0 in most samples and near ±1 in a few, so F and χ² tables are far too hopeful about
small groups. Shuffling the samples is exact whatever the shape.
"""

import numpy as np

from poe_nb.analysis.states import Floats

# A gene leaves once this many shuffles have matched it (Besag and Clifford's sequential test).
_ENOUGH_MATCHES = 20
_LEAST_SHUFFLES, _MOST_SHUFFLES = 10_000, 1_000_000
_BATCH_CELLS = 4_000_000


def explained_squares(centred: Floats, present: Floats | None, design: Floats) -> Floats:
    """Genes × design columns: the sum of squares that each column (a group or a trend) explains.

    `centred` is 0 where a value is missing, and `present` marks the values if any is missing.
    """
    squares = design**2
    sizes = squares.sum(axis=0) if present is None else present @ squares
    return (centred @ design) ** 2 / np.maximum(sizes, 1e-12)


def permutation_p_values(
    centred: Floats, present: Floats | None, design: Floats, fdr: float, seed: int
) -> Floats:
    """For each gene, how often shuffled samples explain as much as the real ones."""
    genes, (samples, columns) = len(centred), design.shape
    rng = np.random.default_rng(seed)
    # The margin lets a shuffle that ties, but for rounding, count as a match.
    target = explained_squares(centred, present, design).sum(axis=1) * (1 - 1e-4)
    p = np.ones(genes)
    active = np.flatnonzero(target > 0)
    matches = np.zeros(genes, np.intp)
    done = 0
    while active.size and done < _shuffles_needed(genes, active.size, fdr):
        room = _BATCH_CELLS // (columns * max(active.size, samples))
        batch = max(min(room, max(done, 64)), 1)
        orders = rng.permuted(np.tile(np.arange(samples), (batch, 1)), axis=1)
        shuffled = design.T[:, orders].reshape(columns * batch, samples).T
        parts = explained_squares(
            centred[active], None if present is None else present[active], shuffled
        )
        hits = parts.reshape(-1, columns, batch).sum(axis=1) >= target[active, None]
        before = matches[active]
        matches[active] += hits.sum(axis=1)
        leaves = matches[active] >= _ENOUGH_MATCHES
        running = before[leaves, None] + hits[leaves].cumsum(axis=1)
        shuffles = done + 1 + np.argmax(running >= _ENOUGH_MATCHES, axis=1)
        p[active[leaves]] = _ENOUGH_MATCHES / shuffles
        active, done = active[~leaves], done + batch
    p[active] = (matches[active] + 1) / (done + 1)
    return p


def _shuffles_needed(genes: int, active: int, fdr: float) -> float:
    """Enough for the genes still in play to pass Benjamini and Hochberg's bar twice over."""
    return min(max(2 * genes / (fdr * active), _LEAST_SHUFFLES), _MOST_SHUFFLES)
