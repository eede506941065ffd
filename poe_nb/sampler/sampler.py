"""The whole run, a sweep at a time: warm-up, then draws. Results are in the input's unit."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage
from poe_nb.sampler.gene_move import Plan
from poe_nb.sampler.layout import Array, unblocked
from poe_nb.sampler.proposals import refit
from poe_nb.sampler.scoring import average_in, means_for
from poe_nb.sampler.survey import survey
from poe_nb.sampler.warmup import CHAINS, Momentum, start, T
from poe_nb.sampler.workers import Workers

_GENE_DRAWS = 50
"""Each chain keeps between this many and twice as many draws of the genes, evenly spaced."""


class Draws(NamedTuple):
    """Arrays of chains × draws × …"""

    genes: Gene
    alpha: Array
    stage: SecondStage
    thin: int
    """The genes' draws are every `thin`-th of the others, from the first on."""


class Sampler:
    """Takes log values and sides as genes × samples, with the known normals first."""

    def __init__(
        self,
        values: Array,
        sides: Array,
        normals: int,
        k: float,
        warmup: int,
        seed: int,
        workers: Workers,
    ) -> None:
        self.warmup, self.sweeps = warmup, 0
        self._unit, alpha = survey(values, sides)
        standard = (values - self._unit.level) / self._unit.spread
        rng = np.random.default_rng(seed)
        self.chains, order, self.halved = start(standard, sides, alpha, normals, k, rng, workers)
        self._lanes = np.argsort(order)
        self._means = means_for(self.chains.cells, CHAINS)
        self._momentum = Momentum(self.chains)
        self._moves = np.full(len(self.chains.cells.values), T("MOVES", 8))
        self._thin = 1
        self._genes: list[Array] = []
        self._alpha: list[Array] = []
        self._stage: list[Array] = []

    def sweep(self, workers: Workers) -> None:
        self.chains.workers = workers
        chains, kept = self.chains, self.sweeps - self.warmup
        chains.sweep(Plan(self._moves, T("WALK", 4), adapt=kept < 0))
        if kept < 0:
            self._adapt()
        if kept <= 0:
            # Only the latest state is kept from the warm-up.
            self._genes, self._alpha, self._stage = [], [], []
        self._record(weight=1 / (kept + 1) if kept >= 0 else max(0.1, 1 / (self.sweeps + 1)))
        self.sweeps += 1

    def _adapt(self) -> None:
        done = (self.sweeps + 1) / self.warmup
        if done < 0.7:
            self._momentum.push()
        if (self.sweeps + 1) % 4 == 0:
            memory = T("M0", 30.0) + T("M1", 150.0) * done**2
            self.chains.workers.run(refit, self.chains.proposal, memory)

    def _record(self, weight: float) -> None:
        chains = self.chains
        genes, alpha, stage = chains.state
        chains.workers.run(average_in, chains.cells, genes, alpha, self._means, weight)
        if len(self._alpha) % self._thin == 0:
            if len(self._genes) == 2 * _GENE_DRAWS:
                self._genes, self._thin = self._genes[::2], 2 * self._thin
            self._genes.append(np.array(genes))
        self._alpha.append(alpha.copy())
        self._stage.append(np.array(stage))

    def probabilities(self, rows: Array) -> tuple[Array, Array]:
        """Each chain's mean p⁻ and p⁺, as chains × rows × samples. Safe to call during a sweep."""
        lanes, means = self._lanes[rows], self._means
        under, over = (np.array([unblocked(chain, lanes) for chain in p]) for p in means[:2])
        return under, over

    def draws(self) -> Draws:
        level, spread = self._unit
        genes = Gene(*np.stack(self._genes, axis=2).take(self._lanes, axis=3))
        for length in (genes.mu, genes.sigma, genes.kappa_under, genes.kappa_over):
            length *= spread
        genes.mu[:] += level
        stage = SecondStage(*np.stack(self._stage, axis=2).astype(float))
        stage = stage._replace(
            theta_mu=stage.theta_mu * spread + level,
            tau_mu=stage.tau_mu * spread,
            lambda_=stage.lambda_ * spread**2,
            theta_kappa_under=stage.theta_kappa_under / spread,
            theta_kappa_over=stage.theta_kappa_over / spread,
        )
        return Draws(genes, np.stack(self._alpha, axis=1) * spread, stage, self._thin)
