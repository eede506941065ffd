"""Warm-up: find each gene's modes, learn its proposal, and bring the chains to equilibrium."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.priors import Support
from poe_nb.sampler.bounds import support_of
from poe_nb.sampler.chains import Chains, state_of
from poe_nb.sampler.gene_move import Plan
from poe_nb.sampler.layout import Array, cells_of, padded
from poe_nb.sampler.proposals import Proposal, proposal_around, refit
from poe_nb.sampler.starts import first_mode, first_stage, k_means, start_from
from poe_nb.sampler.workers import Workers

CHAINS = 2
import os
T = lambda name, default: type(default)(os.environ.get(name, default))


class Started(NamedTuple):
    chains: Chains
    order: Array
    """The input's row of each of the chains' genes."""
    halved: Array


def start(
    values: Array,
    sides: Array,
    alpha: Array,
    normals: int,
    k: float,
    rng: np.random.Generator,
    workers: Workers,
) -> Started:
    """Chains on standardised values, which begin in different modes of each gene."""
    # Censored genes share blocks, so that the other blocks take the quick path.
    order = np.argsort(sides.any(axis=1), kind="stable")
    values, sides = values[order], sides[order]
    genes, samples = values.shape
    clusters = k_means(values - alpha)
    support, halved = support_of(values, sides, alpha, normals, clusters, k)
    candidates = clusters.whole, clusters.lower, clusters.upper, clusters.middle
    starts = [start_from(normal, clusters, support, samples) for normal in candidates]
    stage = first_stage(starts[0])
    scouts = padded(np.array(starts))
    centres, spreads = zip(*(first_mode(gene, samples) for gene in starts), strict=True)
    chains = Chains(
        cells_of(values, sides, normals),
        genes,
        Support(support.k, support.normal_is_largest, *map(padded, support[2:])),
        state_of(padded(scouts[:CHAINS].swapaxes(0, 1)), alpha, stage),
        proposal_around(np.array(centres), np.array(spreads)),
        rng,
        workers,
    )

    # A scout explores the mode around each start, and shapes that mode's part of the proposal.
    plan = Plan(np.full(len(chains.cells.values), T("SM", 20)), T("SW", 2), True)
    for mode, scout in enumerate(scouts):
        proposal = Proposal(*(array[mode : mode + 1] for array in chains.proposal))
        proposal.weight[:] = 1
        for _ in range(T("SR", 4)):
            chains.move_genes(plan, state_of(scout[:, None], alpha, stage), proposal)
            workers.run(refit, proposal, T("SMEM", 20.0))
    chains.proposal.weight[:] = 1 / len(scouts)

    picks = rng.permuted(np.tile(np.arange(len(scouts))[:, None], scouts.shape[2]), axis=0)
    for parameter, array in enumerate(chains.state.genes):
        array[:] = np.take_along_axis(scouts[:, parameter], picks[:CHAINS], axis=0)
    return Started(chains, order, halved[np.argsort(order)])


class Momentum:
    """Pushes the second stage on in the direction that it has been moving.

    Most genes say little about their own π and κ, so Gibbs draws only creep towards the
    equilibrium. This is not a valid move, and ends well before the warm-up does.
    """

    def __init__(self, chains: Chains) -> None:
        self._chains = chains
        self._last = self._read()
        self._velocity = np.zeros_like(self._last)

    def _positive(self) -> list[Array]:
        s = self._chains.state.stage
        return [s.tau_pi_under, s.tau_pi_over, s.theta_kappa_under, s.theta_kappa_over]

    def _centres(self) -> list[Array]:
        stage = self._chains.state.stage
        return [stage.theta_pi_under, stage.theta_pi_over]

    def _read(self) -> Array:
        return np.concatenate([self._centres(), np.log(self._positive())])

    def push(self) -> None:
        nudge = np.clip(T("MOM", 0.8) * self._velocity, -0.1, 0.1)
        for centre, change in zip(self._centres(), nudge[:2], strict=True):
            centre[:] = np.maximum(centre + change, self._chains.priors.theta_pi.least)
        for value, change in zip(self._positive(), nudge[2:], strict=True):
            value *= np.exp(change)
        for rate in self._positive()[2:]:
            rate[:] = np.maximum(rate, self._chains.priors.theta_kappa.least)
        now = self._read()
        self._velocity, self._last = now - self._last, now
