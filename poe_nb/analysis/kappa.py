"""Agreement between genes beyond chance: Cohen's kappa on state probabilities.

Raw agreement rewards two genes for both being normal nearly everywhere. Kappa is
(observed − chance) / (1 − chance), where chance is what their state frequencies alone would give.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from poe_nb.analysis.blas import one_blas_thread
from poe_nb.analysis.states import FLOOR, Floats, Rows
from poe_nb.fitting.scores import Scores
from poe_nb.study.arrays import row_pieces

# A sketch is folded to hold about this many numbers, but keeps at least this many for each gene.
_SKETCH_CELLS = 3_000_000
_LEAST_WIDTH = 256
_MOST_FOLDED_WIDTH = 384
"""Once a sketch cannot be exact, trying more seeds gains more than a little less noise."""
_WORTH_A_HELPER = 1e8
"""Multiplications, from which a product is shared with a second thread."""


def kappa(one: Floats, others: Floats) -> Floats:
    """Kappa of one gene (states × samples) with others (states × genes × samples).

    Each pair is compared on the samples that have both. It is NaN where those are fewer than
    half of the samples of `one`, because a few samples agree too easily.
    """
    has_one, has_other = ~np.isnan(one[0]), ~np.isnan(others[0])
    if has_one.all() and has_other.all():
        samples = np.full(len(has_other), len(has_one))
        mine, theirs = one.sum(axis=1, keepdims=True), others.sum(axis=2)
    else:
        one, others = np.where(has_one, one, 0), np.where(has_other, others, 0)
        samples = np.count_nonzero(has_one & has_other, axis=1)
        mine = np.einsum("et,gt->eg", one, has_other.astype(one.dtype))
        theirs = np.einsum("egt,t->eg", others, has_one.astype(one.dtype))
    with np.errstate(invalid="ignore"):
        observed = np.einsum("et,egt->g", one, others) / samples
        chance = (mine * theirs).sum(axis=0) / samples**2
    value = _beyond_chance(observed - chance, 1 - chance)
    return np.where(2 * samples >= has_one.sum(), value, np.nan)


def _beyond_chance(excess: Floats, room: Floats) -> Floats:
    """Kappa from observed − chance and 1 − chance. It overwrites both, which may be large."""
    excess /= np.maximum(room, FLOOR, out=room)
    return excess


class KappaSketch:
    """A short vector for each gene, from which one matrix product gives kappa with all others.

    With a = p⁺ + p⁻ and s = p⁺ − p⁻, observed − chance is 1.5 cov(a, a′) + 0.5 cov(s, s′): a dot
    product of centred vectors. That is exact for a complete study of moderate size. In a large
    one, samples are added together with random signs, which keeps dot products to about ±0.07 of
    the genes' coherence. So the sketch only draws up shortlists, and `kappa` decides.

    Attributes:
        coherence: Each gene's exact kappa with itself: 1 when all its calls are certain.
        observed: Each gene's number of values.
    """

    def __init__(self, scores: Scores) -> None:
        under, over = scores.p_under.to_numpy(np.float32), scores.p_over.to_numpy(np.float32)
        genes, samples = over.shape
        width = max(_LEAST_WIDTH, _SKETCH_CELLS // max(genes, 1))
        buckets = samples if 2 * samples <= width else min(width, _MOST_FOLDED_WIDTH) // 2
        signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (2, 1, samples))
        weights = signs * np.sqrt(np.array([1.5, 0.5], np.float32))[:, None, None]
        vectors = np.zeros((genes, 2, buckets), np.float32)
        means = np.empty((2, genes), np.float32)
        excess = np.empty(genes, np.float32)
        self.observed = np.empty(genes, np.intp)
        for rows in row_pieces(genes, samples):
            parts = np.stack([over[rows] + under[rows], over[rows] - under[rows]])
            missing = np.isnan(parts[0])
            self.observed[rows] = samples - missing.sum(axis=1)
            n = np.maximum(self.observed[rows], 1).astype(np.float32)
            np.copyto(parts, 0, where=missing)
            means[:, rows] = parts.sum(axis=2) / n
            parts -= means[:, rows, None]
            np.copyto(parts, 0, where=missing)
            parts *= weights
            excess[rows] = np.einsum("kgt,kgt->g", parts, parts) / n
            for start in range(0, samples, buckets):
                fold = parts[:, :, start : start + buckets]
                vectors[rows, :, : fold.shape[2]] += fold.swapaxes(0, 1)
            vectors[rows] /= np.sqrt(n)[:, None, None]
        # Products of smaller numbers are subnormal, which slows a matrix product many times over.
        vectors[np.abs(vectors) < 1e-12] = 0
        a, s = means
        self._vectors = vectors.reshape(genes, 2 * buckets)
        self._frequencies = np.stack([(a - s) / 2, 1 - a, (a + s) / 2], axis=1)
        chance = (self._frequencies**2).sum(axis=1)
        self.coherence = np.minimum(_beyond_chance(excess, 1 - chance), 1)
        self._last_pool: PoolSketch | None = None

    def among(self, pool: Rows) -> "PoolSketch":
        """The sketch of just these genes, to compare others with."""
        # Most sliders leave the pool as it is, and gathering it is a good part of a move.
        sketch = self._last_pool
        if sketch is None or not np.array_equal(sketch.pool, pool):
            sketch = self._last_pool = PoolSketch(self._vectors, self._frequencies, pool)
        return sketch


class PoolSketch:
    """Approximate kappa of any genes with a fixed pool of genes."""

    def __init__(self, vectors: Floats, frequencies: Floats, pool: Rows) -> None:
        self.pool, self._vectors, self._frequencies = pool, vectors, frequencies
        self._pool_vectors, self._pool_frequencies = vectors[pool].T, frequencies[pool].T
        self.cost = self._pool_vectors.size
        """Multiplications for each gene compared."""

    def kappa(self, rows: Rows) -> Floats:
        """These genes × the pool."""
        kappas = np.empty((len(rows), len(self.pool)), np.float32)
        # A gene's frequencies add up to 1, so their complement's product is 1 − chance.
        vectors, complements = self._vectors[rows], 1 - self._frequencies[rows]

        def fill(part: slice) -> None:
            excess = np.matmul(vectors, self._pool_vectors[:, part], out=kappas[:, part])
            _beyond_chance(excess, complements @ self._pool_frequencies[:, part])

        with one_blas_thread():
            if len(rows) * self.cost < _WORTH_A_HELPER:
                fill(slice(None))
                return kappas
            with ThreadPoolExecutor(1) as helper:
                half = len(self.pool) // 2
                other_half = helper.submit(fill, slice(half, None))
                fill(slice(half))
                other_half.result()
        return kappas
