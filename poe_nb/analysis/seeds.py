"""How well each gene fits given proportions of under- and over-expressed samples."""

import numpy as np

from poe_nb.analysis.states import FLOOR, Floats
from poe_nb.fitting.scores import CALL, Scores
from poe_nb.study.arrays import row_pieces


class SeedTable:
    """The log-probability of each gene's best single pattern, for any counts of calls.

    That pattern calls the gene's lowest samples under and its highest over, so its
    log-probability is that of "normal everywhere" plus two running sums of sorted log-odds.
    A cell's probabilities are read off its POE, which spares an indirect sort. The two differ
    only where a cell could be both under and over.

    Attributes:
        calls: The numbers of samples that are called under and over, 2 × genes.
    """

    def __init__(self, scores: Scores) -> None:
        under, over = scores.p_under.to_numpy(np.float32), scores.p_over.to_numpy(np.float32)
        genes, self._samples = over.shape
        self._all_normal = np.empty(genes, np.float32)
        self._gains = np.zeros((2, genes, self._samples + 1), np.float32)
        self.calls = np.empty((2, genes), np.intp)
        for rows in row_pieces(genes, self._samples):
            poe = np.subtract(over[rows], under[rows], order="C")
            np.copyto(poe, 0, where=np.isnan(poe))
            poe.sort(axis=1)
            normal = np.log(np.maximum(1 - np.abs(poe), FLOOR))
            self._all_normal[rows] = normal.sum(axis=1)
            for side, (p, step) in enumerate([(-poe, 1), (poe, -1)]):
                log_odds = np.log(np.maximum(p, FLOOR)) - normal
                np.cumsum(log_odds[:, ::step], axis=1, out=self._gains[side, rows, 1:])
                self.calls[side, rows] = np.count_nonzero(p > CALL, axis=1)

    def scores(self, under: float, over: float, observed: np.ndarray) -> Floats:
        """Each gene's log-probability at these proportions of its `observed` samples.

        It is scaled up to all the samples, so that missing values are no advantage.
        """
        genes = np.arange(len(observed))
        low = np.floor(under * observed + 0.5).astype(np.intp)
        high = np.minimum(np.floor(over * observed + 0.5).astype(np.intp), observed - low)
        total = self._all_normal + self._gains[0, genes, low] + self._gains[1, genes, high]
        scaled = np.minimum(total, 0) * self._samples / np.maximum(observed, 1)
        return np.where(observed > 0, scaled, np.nan)
