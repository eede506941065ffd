"""Correlations between samples, over however many genes a threshold keeps."""

from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from poe_nb.analysis.blas import one_blas_thread
from poe_nb.analysis.combining.landmarks import landmarks
from poe_nb.analysis.combining.reproducibility import FLAT
from poe_nb.analysis.states import Floats, Rows, observed_mean

_LEAST_BAND = 512
_WORTH_THREADS = 1e9
"""Multiplications, from which a product is left to all of BLAS's threads."""


class _Sums(NamedTuple):
    """Over some genes: each sample's mean, and sums of the deviations from it."""

    genes: int
    mean: Floats
    squares: Floats
    products: Floats
    """Landmarks × samples."""


class Likeness:
    """One scale's genes × samples, with the order in which a falling threshold takes the genes.

    The sums are kept after each whole band of genes, so a slider's move adds up less than one band,
    and its result does not depend on earlier moves. They take at most half the values' memory.
    """

    def __init__(self, values: Floats, order: Rows) -> None:
        self._values, self._order = values, order
        self._marks = landmarks(values.shape[1])
        self._band = max(2 * len(self._marks), _LEAST_BAND)
        none = np.zeros(values.shape[1], np.float32)
        self._sums = {0: _Sums(0, none, none, none[:1])}

    def over(self, genes: int) -> Floats:
        """Landmarks × samples, over the first so many genes. A gap counts as its gene's mean."""
        sums = self._sums[0]
        for end in range(self._band, genes + 1, self._band):
            sums = self._sums[end] = self._sums.get(end) or self._extended(sums, end)
        if sums.genes < genes:
            sums = self._extended(sums, genes)
        norms = np.sqrt(sums.squares)
        norms[norms <= FLAT * np.sqrt(genes)] = np.inf
        correlations: Floats = sums.products / norms
        correlations /= norms[self._marks, None]
        return correlations

    def _extended(self, sums: _Sums, genes: int) -> _Sums:
        """Chan, Golub and LeVeque's update, which centres each band on its own mean."""
        band = self._values[self._order[sums.genes : genes]]
        if (gaps := np.isnan(band)).any():
            np.copyto(band, np.nan_to_num(observed_mean(band))[:, None], where=gaps)
        mean, share = band.mean(axis=0, dtype=float), len(band) / genes
        # The last row makes up for the gap between the old mean and the band's.
        rows = np.empty((len(band) + 1, len(mean)), np.float32)
        np.subtract(band, mean.astype(np.float32), out=rows[:-1])
        rows[-1] = np.sqrt(sums.genes * share) * (mean - sums.mean)
        # NumPy halves the work if it is given one matrix twice.
        marked = rows if len(self._marks) == len(mean) else rows.take(self._marks, axis=1)
        with one_blas_thread() if marked.size * len(mean) < _WORTH_THREADS else nullcontext():
            products = marked.T @ rows
        products += sums.products
        squares = sums.squares + np.einsum("gs,gs->s", rows, rows)
        return _Sums(genes, sums.mean + share * (mean - sums.mean), squares, products)
