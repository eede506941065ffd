"""Growing seeds into sets that share no gene and repeat no pattern."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poe_nb.analysis.kappa import KappaSketch, kappa
from poe_nb.analysis.states import Floats, Rows, observed_mean, state_probabilities
from poe_nb.fitting.scores import Scores

COMPANY = 3
"""Seeds with this many agreeing rows go first. Other probes of the same gene do not count."""

CLOSE = 0.4
"""Company at this kappa goes before looser company, however low the threshold for members."""

REPEAT, FAINT_REPEAT = 0.35, 0.7
"""A pattern repeats another above this kappa, or this share of what their coherences allow."""

_BATCH = 64
_SKETCH_SLACK = 0.2
_SHORTLIST_EXTRA = 30
_PATIENCE = 8


class _Candidate(NamedTuple):
    seed: int
    company: int
    """About how many free genes agree with it."""
    close_company: int
    rough: Floats
    """Its sketched kappa with the pool."""


class _Pattern(NamedTuple):
    states: Floats
    """The mean over a set's genes, states × 1 × samples."""
    coherence: Floats

    def is_repeated(self, kappas: Floats, coherences: Floats) -> NDArray[np.bool_]:
        # Two faint copies of one pattern have a low kappa, but no lower than their coherences.
        most = np.sqrt(np.abs(self.coherence * coherences))
        return kappas > np.minimum(REPEAT, FAINT_REPEAT * most)


class Grower:
    """One round of mining over a pool of genes. Each set that is taken narrows the pool."""

    def __init__(
        self,
        scores: Scores,
        sketch: KappaSketch,
        symbols: Rows,
        pool: Rows,
        agreement: float,
        size: int,
    ) -> None:
        """`symbols` holds one number for each row, the same for rows of the same symbol."""
        self._symbols = symbols.astype(np.int32)
        self._scores, self._pool, self._agreement, self._size = scores, pool, agreement, size
        self._sketch, self._coherence = sketch.among(pool), sketch.coherence[pool]
        self._free = np.ones(len(scores.genes), bool)
        self._may_seed = self._free.copy()
        self._disappointments = 0
        self._taken: list[_Pattern] = []
        self._patterns: dict[bytes, _Pattern] = {}

    def reserve(self, rows: Rows) -> None:
        """Keep these genes from joining or seeding any set."""
        self._free[rows] = self._may_seed[rows] = False

    def unused(self, rows: Rows) -> Rows:
        """Those of these genes that are not reserved, and repeat no pattern that was taken."""
        return rows[self._may_seed[rows]]

    def take(self, rows: Rows) -> None:
        """Record a set, seed first, so that neither its genes nor its pattern come up again."""
        self.reserve(rows)
        near, pattern = self._sketch.kappa(rows), self._pattern(rows)
        self._free[self._pool[near[0] >= max(self._agreement, CLOSE)]] = False
        self._may_seed[self._pool[pattern.is_repeated(near.mean(axis=0), self._coherence)]] = False
        self._may_seed &= self._free
        self._taken.append(pattern)

    def grow(self, seed: int, rough: Floats | None = None) -> Rows:
        """The seed, then the free genes that agree with it best."""
        if rough is None:
            rough = self._sketch.kappa(np.array([seed]))[0]
        eligible = self._free[self._pool] & (self._pool != seed)
        near = np.flatnonzero(eligible & (rough >= self._agreement - _SKETCH_SLACK))
        if len(near) > (most := 2 * self._size + _SHORTLIST_EXTRA):
            near = near[np.argpartition(-rough[near], most)[:most]]
        shortlist = np.sort(self._pool[near])
        states = state_probabilities(self._scores, np.append(seed, shortlist))
        exact = kappa(states[:, 0], states[:, 1:])
        # A mirror image is normal in the same samples, which alone earns a kappa of up to 0.5.
        poe = states[2] - states[0]
        exact[np.nansum(poe[1:] * poe[0], axis=1) < 0] = np.nan
        order = np.argsort(-exact, kind="stable")[: self._size - 1]
        order = order[exact[order] >= self._agreement]
        if order.size:
            # Among thousands of genes some pass by luck. In a tight set they trail far behind.
            order = order[exact[order] >= np.median(exact[order]) / 2]
        return np.append(seed, shortlist[order])

    def discover(self, ranked: Rows) -> Iterator[Rows]:
        """Take set after set from the ranked seeds: those with company first, then the rest."""
        for rows in self._untaken_sets(ranked):
            yield rows
            # Only now, since the last set that is wanted need not narrow the pool.
            self.take(rows)

    def _untaken_sets(self, ranked: Rows) -> Iterator[Rows]:
        wanted = min(COMPANY, self._size - 1)
        waiting = []
        for candidate in self._candidates(ranked):
            close = candidate.close_company >= wanted
            if close and (rows := self._new_set(candidate, wanted)) is not None:
                yield rows
            else:
                waiting.append(candidate)
        for fewer in reversed(range(wanted + 1)):
            for candidate in waiting:
                if (rows := self._new_set(candidate, fewer)) is not None:
                    yield rows

    def _candidates(self, ranked: Rows) -> Iterator[_Candidate]:
        """Seeds in order.

        The search stops after a fixed amount of arithmetic, not of time, so that it is both
        quick and repeatable. That covers every coherent gene of a small study.
        """
        work = 6e8 + 50 * self._scores.p_over.size
        batches = max(int(work / max(self._sketch.cost * _BATCH, 1)), 2)
        for _ in range(batches):
            ranked = ranked[self._may_seed[ranked]]
            batch, ranked = ranked[:_BATCH], ranked[_BATCH:]
            if not batch.size:
                return
            rough = self._sketch.kappa(batch)
            agrees = rough >= self._agreement
            agrees &= self._free[self._pool]
            agrees &= self._symbols[batch, None] != self._symbols[self._pool]
            company, close = (
                [int(np.count_nonzero(row)) for row in flags]
                for flags in (agrees, agrees & (rough >= CLOSE))
            )
            yield from map(_Candidate, batch.tolist(), company, close, rough)

    def _new_set(self, candidate: _Candidate, company: int) -> Rows | None:
        if candidate.company < company or not self._may_seed[candidate.seed]:
            return None
        rows = self.grow(candidate.seed, candidate.rough)
        others = np.count_nonzero(self._symbols[rows] != self._symbols[candidate.seed])
        # A threshold as low as the sketch's noise promises company to every seed. Checking them
        # all would take seconds, so after a few disappointments a small set is accepted.
        if others < company and self._disappointments < _PATIENCE:
            self._disappointments += 1
            return None
        new = self._pattern(rows)
        if any(
            old.is_repeated(kappa(new.states[:, 0], old.states), new.coherence).item()
            for old in self._taken
        ):
            # Its members would only lead back to the same pattern.
            self._may_seed[rows] = False
            return None
        return rows

    def _pattern(self, rows: Rows) -> _Pattern:
        """A set's pattern is wanted twice: to check that it is new, and to take it."""
        if (key := rows.tobytes()) not in self._patterns:
            mean = observed_mean(state_probabilities(self._scores, rows).swapaxes(1, 2))[:, None]
            self._patterns[key] = _Pattern(mean, kappa(mean[:, 0], mean))
        return self._patterns[key]
