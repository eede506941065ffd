"""Growing seeds into sets that share no gene and repeat no pattern."""

from collections.abc import Iterator

import numpy as np

from poe_nb.analysis.kappa import KappaSketch, kappa
from poe_nb.analysis.states import Floats, Rows, observed_mean, state_probabilities
from poe_nb.fitting.scores import Scores

COMPANY = 3
"""Seeds with this many agreeing genes go first. One or two are often probes of the same gene."""

REPEAT = 0.35
"""A pattern repeats another when their kappa reaches this."""

_BATCH = 64
_SKETCH_SLACK = 0.2
_SHORTLIST_EXTRA = 30


class Grower:
    """One round of mining over a pool of genes. Each set that is taken narrows the pool."""

    def __init__(
        self, scores: Scores, sketch: KappaSketch, pool: Rows, agreement: float, size: int
    ) -> None:
        self._scores, self._pool, self._agreement, self._size = scores, pool, agreement, size
        self._sketch = sketch.among(pool)
        self._free = np.ones(len(scores.genes), bool)
        self._may_seed = self._free.copy()
        self._taken = np.empty((3, 0, len(scores.samples)))

    def reserve(self, rows: Rows) -> None:
        """Keep these genes from joining or seeding any set."""
        self._free[rows] = self._may_seed[rows] = False

    def take(self, rows: Rows) -> Rows:
        """Record a set, seed first, so that neither its genes nor its pattern come up again."""
        self.reserve(rows)
        near = self._sketch.kappa(rows)
        self._free[self._pool[near[0] >= max(self._agreement, REPEAT)]] = False
        self._may_seed[self._pool[near.mean(axis=0) >= REPEAT]] = False
        self._may_seed &= self._free
        self._taken = np.concatenate([self._taken, self._pattern(rows)[:, None]], axis=1)
        return rows

    def grow(self, seed: int) -> Rows:
        """The seed, then the free genes that agree with it best."""
        rough = self._sketch.kappa(np.array([seed]))[0]
        near = np.flatnonzero(self._eligible(seed) & (rough >= self._agreement - _SKETCH_SLACK))
        best_first = near[np.argsort(-rough[near], kind="stable")]
        shortlist = self._pool[best_first[: 2 * self._size + _SHORTLIST_EXTRA]]
        states = state_probabilities(self._scores, np.append(seed, shortlist))
        exact = kappa(states[:, 0], states[:, 1:])
        order = np.argsort(-exact, kind="stable")[: self._size - 1]
        return np.append(seed, shortlist[order[exact[order] >= self._agreement]])

    def discover(self, ranked: Rows) -> Iterator[Rows]:
        """Take set after set from the ranked seeds: those with company first, then the rest."""
        wanted = min(COMPANY, self._size - 1)
        waiting: list[tuple[int, int]] = []
        for seed, company in self._with_company(ranked):
            if company >= wanted and (rows := self._new_set(seed, wanted)) is not None:
                yield self.take(rows)
            else:
                waiting.append((seed, company))
        for fewer in reversed(range(wanted)):
            for seed, company in waiting:
                if company >= fewer and (rows := self._new_set(seed, fewer)) is not None:
                    yield self.take(rows)

    def _with_company(self, ranked: Rows) -> Iterator[tuple[int, int]]:
        """Seeds in order, each with about how many free genes agree with it.

        The search stops after a fixed amount of arithmetic, not of time, so that it is both
        quick and repeatable. That covers every gene of a small study.
        """
        work = 1e9 + 75 * self._scores.p_over.size
        batches = max(int(work / max(self._sketch.cost * _BATCH, 1)), 2)
        for _ in range(batches):
            ranked = ranked[self._may_seed[ranked]]
            batch, ranked = ranked[:_BATCH], ranked[_BATCH:]
            if not batch.size:
                return
            agrees = (self._sketch.kappa(batch) >= self._agreement) & self._free[self._pool]
            agrees[np.arange(len(batch)), np.searchsorted(self._pool, batch)] = False
            yield from zip(batch.tolist(), agrees.sum(axis=1).tolist(), strict=True)

    def _new_set(self, seed: int, company: int) -> Rows | None:
        if not self._may_seed[seed]:
            return None
        rows = self.grow(seed)
        if len(rows) <= company:
            return None
        if (kappa(self._pattern(rows), self._taken) >= REPEAT).any():
            # Its members would only lead back to the same pattern.
            self._may_seed[rows] = False
            return None
        return rows

    def _eligible(self, seed: int) -> np.ndarray:
        eligible: np.ndarray = self._free[self._pool] & (self._pool != seed)
        return eligible

    def _pattern(self, rows: Rows) -> Floats:
        return observed_mean(state_probabilities(self._scores, rows).swapaxes(1, 2))
