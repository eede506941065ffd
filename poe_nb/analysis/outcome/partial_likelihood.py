"""Cox's partial likelihood for one covariate, maximised for many genes at once."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from poe_nb.analysis.states import Floats

_LEAST_RANGE = 0.1
"""A hazard ratio is for a step of 1 in POE, and means nothing for a gene that hardly moves."""
_MOST_STEPS = 15


class RiskSets:
    """Who is at risk at each event.

    Within a stratum the samples run from the last time to the first, so that a sum over those at
    risk is a running sum.
    """

    def __init__(self, time: Floats, event: Floats, stratum: Floats) -> None:
        self._order = np.lexsort((-time, stratum))
        new_stratum = np.diff(stratum[self._order], prepend=np.nan) != 0
        new_time = new_stratum | (np.diff(time[self._order], prepend=np.nan) != 0)
        self._strata = list(pairwise([*np.flatnonzero(new_stratum), len(time)]))
        self._events = np.flatnonzero(event[self._order])
        moment = np.cumsum(new_time)
        self._last_at_risk = np.searchsorted(moment, moment[self._events], "right") - 1
        _, self._first_of_tie, self._tie = np.unique(
            self._last_at_risk, return_index=True, return_inverse=True
        )

    def estimate(self, poe: Floats) -> Floats:
        """Each gene's log hazard ratio and its standard error, 2 × genes, by Newton's method.

        A missing value leaves its sample out. Both are NaN for a gene that is flat or diverges.
        """
        values = poe.take(self._order, axis=1).astype(np.float64)
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        present = ~np.isnan(values)
        values = np.where(present, values - (low + high)[:, None] / 2, 0)
        gone = self._share_gone(present.take(self._events, axis=1))

        result = np.full((2, len(poe)), np.nan)
        slope = np.zeros(len(poe))
        # Whole steps overshoot when a gene is called in only a few samples.
        longest = 2 / np.maximum(high - low, _LEAST_RANGE)
        active = np.flatnonzero(high - low >= _LEAST_RANGE)
        for _ in range(_MOST_STEPS):
            if not active.size:
                break
            score, information = self._derivatives(
                slope[active], values[active], present[active], gone[active]
            )
            informed = information > 1e-9
            active, score, information = active[informed], score[informed], information[informed]
            step = score / information
            slope[active] += np.clip(step, -longest[active], longest[active])
            # Full steps of one length could swing to and fro for ever.
            longest[active[np.abs(step) > longest[active]]] *= 0.9
            done = np.abs(step) < 1e-3
            result[:, active[done]] = slope[active[done]], information[done] ** -0.5
            active = active[~done]
        return result

    def _over_ties(self, at_events: Floats) -> Floats:
        """For each event, the sum over the events at its time."""
        return np.add.reduceat(at_events, self._first_of_tie, axis=-1).take(self._tie, axis=-1)

    def _share_gone(self, counted: NDArray[np.bool_]) -> Floats:
        """Efron's rule: at the l-th of d tied events, l / d of each has left the risk set."""
        ones = counted.astype(np.float64)
        earlier = ones.cumsum(axis=1) - ones
        earlier -= earlier.take(self._first_of_tie[self._tie], axis=1)
        share: Floats = earlier / np.maximum(self._over_ties(ones), 1)
        return share

    def _derivatives(
        self, slope: Floats, values: Floats, present: NDArray[np.bool_], gone: Floats
    ) -> tuple[Floats, Floats]:
        """The score and the information, from the covariate's mean and variance among those at
        risk, each weighed by its hazard."""
        sums = np.empty((3, *values.shape))
        np.multiply(np.exp(slope[:, None] * values), present, out=sums[0])
        np.multiply(sums[0], values, out=sums[1])
        np.multiply(sums[1], values, out=sums[2])
        left = gone * self._over_ties(sums.take(self._events, axis=2))
        for start, stop in self._strata:
            np.cumsum(sums[..., start:stop], axis=2, out=sums[..., start:stop])
        hazard, first, second = sums.take(self._last_at_risk, axis=2) - left
        hazard[~present.take(self._events, axis=1)] = np.inf
        mean = first / hazard
        score = (values.take(self._events, axis=1) - mean).sum(axis=1)
        return score, (second / hazard - mean**2).sum(axis=1)
