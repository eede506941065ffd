"""Metropolis–Hastings moves of all six parameters of each gene, with e summed out.

Given α and the second stage, genes are independent. Jumps are drawn from the gene's proposal
whatever the current point, so they cross between modes; walks explore around the current point.
"""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene, Values
from poe_nb.model.priors import SecondStage, Support, allowed, log_prior
from poe_nb.sampler.compiling import inlined, kernel
from poe_nb.sampler.coordinates import Side, gene_at, point_of
from poe_nb.sampler.lanes import WIDTH, chosen, load, next_task, splat, store, uniform
from poe_nb.sampler.layout import Array, Cells, Counts, load_gene, store_fields
from poe_nb.sampler.likelihood import log_likelihood
from poe_nb.sampler.proposals import Proposal, observe, proposal_density, propose


class State(NamedTuple):
    """Where the chains are. Every array has the chain as its first axis."""

    genes: Gene
    alpha: Array
    stage: SecondStage


class Plan(NamedTuple):
    """What each chain does in one sweep."""

    moves: Array
    """The number of moves, for each block."""
    walk_every: int
    adapt: bool


class Tally(NamedTuple):
    """What the warm-up wants to know of each gene."""

    jumps: Array
    jumps_taken: Array
    log_posterior: Array
    """Of the last chain, after its last move."""


@inlined
def _stage_of(stage: SecondStage, chain: int) -> SecondStage:
    return SecondStage(
        stage.theta_mu[chain],
        stage.tau_mu[chain],
        stage.gamma[chain],
        stage.lambda_[chain],
        stage.theta_pi_under[chain],
        stage.tau_pi_under[chain],
        stage.theta_pi_over[chain],
        stage.tau_pi_over[chain],
        stage.theta_kappa_under[chain],
        stage.theta_kappa_over[chain],
    )


@inlined
def _extremes(cells: Cells, alpha: Array, g: int) -> tuple[Values, Values]:
    lowest, highest = splat(1e30), splat(-1e30)
    for t in range(cells.normals, len(alpha)):
        value = load(cells.values, (g // WIDTH, t, 0)) - alpha[t]
        lowest, highest = np.minimum(lowest, value), np.maximum(highest, value)
    return lowest, highest


@kernel
def move_genes(
    counter: Array,
    cells: Cells,
    counts: Counts,
    support: Support,
    state: State,
    proposal: Proposal,
    plan: Plan,
    streams: Array,
    tally: Tally,
) -> None:
    """Move every gene of every chain."""
    while True:
        g = WIDTH * next_task(counter)
        if g >= len(counts.observed):
            return
        block, k = g // WIDTH, support.k
        bounds = Support(
            k,
            support.normal_is_largest,
            load(support.least_mu, g),
            load(support.most_mu, g),
            load(support.least_sigma, g),
            load(support.most_sigma, g),
            load(support.most_pi_under, g),
            load(support.most_pi_over, g),
        )
        for chain in range(len(state.alpha)):
            alpha, stage = state.alpha[chain], _stage_of(state.stage, chain)
            lowest, highest = _extremes(cells, alpha, g)
            under = Side(lowest, load(counts.under, g), splat(stage.theta_kappa_under))
            over = Side(highest, load(counts.over, g), splat(stage.theta_kappa_over))
            gene = load_gene(state.genes, (chain, g))
            point = point_of(gene, under, over, k)
            log_posterior, density = splat(0.0), splat(1.0)

            # Move 0 only evaluates the current point, since α and the second stage have changed.
            for move in range(plan.moves[block] + 1):
                jump = (move + 1) % plan.walk_every != 0
                new_point = propose(proposal, streams, block, point, jump) if move else point
                new_gene, log_jacobian = gene_at(new_point, under, over, k)
                new_gene = new_gene if move else gene
                new_density = proposal_density(proposal, block, new_point)
                new_log_posterior = (
                    log_likelihood(cells, counts, alpha, g, new_gene)
                    + log_prior(new_gene, stage, k)
                    + log_jacobian
                )
                if not move:
                    log_posterior, density = new_log_posterior, new_density
                    continue

                log_ratio = new_log_posterior - log_posterior
                if jump:
                    log_ratio += np.log(density) - np.log(new_density)
                accept = allowed(new_gene, bounds) & (np.log(uniform(streams, g)) < log_ratio)
                gene, point = chosen(accept, new_gene, gene), chosen(accept, new_point, point)
                log_posterior = np.where(accept, new_log_posterior, log_posterior)
                density = np.where(accept, new_density, density)
                if jump:
                    store(tally.jumps, g, load(tally.jumps, g) + 1.0)
                    taken = load(tally.jumps_taken, g) + np.where(accept, 1.0, 0.0)
                    store(tally.jumps_taken, g, taken)
                if plan.adapt and move % 2 == 0:
                    observe(proposal, block, point, density)
            store_fields(state.genes, (chain, g), gene)
            store(tally.log_posterior, g, log_posterior)
