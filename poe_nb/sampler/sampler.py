"""The whole run, a sweep at a time: warm-up, then draws. Results are in the input's unit."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage
from poe_nb.sampler.layout import Array, unblocked
from poe_nb.sampler.scoring import Means, average_in, means_for, variance_of
from poe_nb.sampler.survey import survey
from poe_nb.sampler.warmup import CHAINS, Warmup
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
        self._warm = Warmup(standard, sides, alpha, normals, k, rng, workers)
        self.chains, self.halved = self._warm.chains, self._warm.halved
        self._begin_averages()

    def _begin_averages(self) -> None:
        # One assignment, so that a reader on another thread gets lanes and means that match.
        lanes = np.argsort(self._warm.rows)[: self.chains.genes]
        means = means_for(self.chains.cells, CHAINS)
        self._average(means, weight=1.0, workers=Workers(1))
        self._averages = lanes, means
        self._thin = 1
        self._genes: list[Array] = []
        self._alpha: list[Array] = []
        self._stage: list[Array] = []

    def sweep(self, workers: Workers) -> None:
        kept = self.sweeps - self.warmup
        if kept == 0:
            self._warm.finish(variance_of(self._averages[1]))
            self._begin_averages()
        self.chains.sweep(self._warm.plan(adapt=kept < 0), workers)
        self.sweeps += 1
        if kept < 0:
            self._warm.adapt(self.sweeps, self.warmup, workers)
            # Only the latest state is kept from the warm-up, and the means forget its past.
            self._genes, self._alpha, self._stage = [], [], []
        weight = 1 / (kept + 1) if kept >= 0 else max(0.08, 1 / self.sweeps)
        self._average(self._averages[1], weight, workers)
        self._record()

    def _average(self, means: Means, weight: float, workers: Workers) -> None:
        genes, alpha, _ = self.chains.state
        workers.run(average_in, self.chains.cells, genes, alpha, means, weight)

    def _record(self) -> None:
        genes, alpha, stage = self.chains.state
        if len(self._alpha) % self._thin == 0:
            if len(self._genes) == 2 * _GENE_DRAWS:
                self._genes, self._thin = self._genes[::2], 2 * self._thin
            self._genes.append(np.array(genes))
        self._alpha.append(alpha.copy())
        self._stage.append(np.array(stage))

    def probabilities(self, rows: Array) -> tuple[Array, Array]:
        """Each chain's mean p⁻ and p⁺, as chains × rows × samples. Safe to call during a sweep."""
        lanes, means = self._averages
        under, over = (np.array([unblocked(chain, lanes[rows]) for chain in p]) for p in means[:2])
        return under, over

    def draws(self) -> Draws:
        level, spread = self._unit
        genes = Gene(*np.stack(self._genes, axis=2).take(self._averages[0], axis=3))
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
