"""Speeding the second stage on its way during warm-up."""

import numpy as np

from poe_nb.model.priors import SecondStage
from poe_nb.sampler.chains import Chains
from poe_nb.study.arrays import Array

_CARRIED_ON = 0.8
_LARGEST_PUSH = 0.1


def slow_part(s: SecondStage) -> tuple[Array, ...]:
    """The parameters of π and κ: the two centres, the two spreads and the two rates."""
    return (
        *(s.theta_pi_under, s.theta_pi_over),
        *(s.tau_pi_under, s.tau_pi_over),
        *(s.theta_kappa_under, s.theta_kappa_over),
    )


class Momentum:
    """Pushes the second stage on in the direction that it has been moving.

    Most genes say little about their own π and κ, so Gibbs draws only creep towards the
    equilibrium. This is not a valid move, and ends well before the warm-up does.
    """

    def __init__(self, chains: Chains) -> None:
        self._priors, slow = chains.priors, slow_part(chains.state.stage)
        self._centres, self._positive = slow[:2], slow[2:]
        self._last = self._read()
        self._velocity = np.zeros_like(self._last)

    def _read(self) -> Array:
        return np.concatenate([self._centres, np.log(self._positive)])

    def push(self) -> None:
        nudge = np.clip(_CARRIED_ON * self._velocity, -_LARGEST_PUSH, _LARGEST_PUSH)
        for centre, change in zip(self._centres, nudge[:2], strict=True):
            centre[:] = np.maximum(centre + change, self._priors.theta_pi.least)
        for value, change in zip(self._positive, nudge[2:], strict=True):
            value *= np.exp(change)
        for rate in self._positive[2:]:
            rate[:] = np.maximum(rate, self._priors.theta_kappa.least)
        now = self._read()
        self._velocity, self._last = now - self._last, now
