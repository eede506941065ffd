"""The draws that a run keeps."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage
from poe_nb.sampler.gene_move import State
from poe_nb.sampler.survey import Unit
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array

_WARMUP_DRAWS = 10


class Record(NamedTuple):
    """Never changed once made, so that any thread can read it while the sampler goes on."""

    unit: Unit
    lanes: Array
    """Where each of the input's genes lies in the states."""
    states: tuple[State, ...] = ()
    thin: int = 1
    sweeps: int = 0

    def after_warming(self, state: State) -> "Record":
        """Only the latest few sweeps of the warm-up are kept."""
        states = (*self.states[1 - _WARMUP_DRAWS :], _copy(state))
        return self._replace(states=states, sweeps=self.sweeps + 1)

    def after_sampling(self, state: State, number: int) -> "Record":
        """Every `thin`-th draw is kept, and `thin` doubles whenever there are too many."""
        states, thin = self.states, self.thin
        if number % thin == 0:
            if len(states) == (200 if len(self.lanes) < 5000 else 120):
                states, thin = states[::2], 2 * thin
            states = (*states, _copy(state))
        return self._replace(states=states, thin=thin, sweeps=self.sweeps + 1)

    def thinned(self, most: int) -> "Record":
        """At most so many draws, evenly spaced and ending on the latest."""
        return self._replace(states=self.states[:: len(self.states) // -most][::-1])

    def genes(self, rows: Array, workers: Workers) -> Gene:
        """These genes' draws in the input's unit, as chains × draws × rows."""
        lanes, chains = self.lanes[rows], len(self.states[0].alpha)
        level, spread = self.unit

        def gathered(name: str) -> Array:
            draws = np.empty((chains, len(self.states), len(rows)), np.float32)
            for chain, number in np.ndindex(draws.shape[:2]):
                drawn = getattr(self.states[number].genes, name)[chain]
                # The default mode would check each lane, and fill a buffer first.
                drawn.take(lanes, out=draws[chain, number], mode="clip")
            if not name.startswith("pi"):
                draws *= spread
            if name == "mu":
                draws += level
            return draws

        return Gene(*workers.map(gathered, Gene._fields))

    def alpha(self) -> Array:
        """Chains × draws × samples, in the input's unit."""
        alpha: Array = np.stack([state.alpha for state in self.states], axis=1) * self.unit.spread
        return alpha

    def stage(self) -> SecondStage:
        """Chains × draws, in the input's unit."""
        level, spread = self.unit
        stage = SecondStage(*np.stack([s.stage for s in self.states], axis=2).astype(float))
        return stage._replace(
            theta_mu=stage.theta_mu * spread + level,
            tau_mu=stage.tau_mu * spread,
            lambda_=stage.lambda_ * spread**2,
            theta_kappa_under=stage.theta_kappa_under / spread,
            theta_kappa_over=stage.theta_kappa_over / spread,
        )


def _copy(state: State) -> State:
    genes, alpha, stage = state
    return State(Gene(*np.array(genes)), alpha.copy(), SecondStage(*np.array(stage)))
