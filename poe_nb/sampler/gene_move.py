"""Metropolis–Hastings moves of all six parameters of each gene, with e summed out.

Given α and the second stage, genes are independent. Jumps are drawn from the gene's proposal
whatever the current point, so they cross between modes; walks explore around the current point.
"""

from typing import Any, NamedTuple

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Links, SecondStage, Support, allowed, log_prior
from poe_nb.sampler.compiling import inlined, kernel
from poe_nb.sampler.coordinates import Side, gene_at, point_of
from poe_nb.sampler.lanes import WIDTH, chosen, load, next_task, splat, store, uniform
from poe_nb.sampler.layout import Cells, add_to, load_gene, store_fields
from poe_nb.sampler.likelihood import log_likelihood
from poe_nb.sampler.proposals import Proposal, observe, proposal_density, propose
from poe_nb.sampler.runs import Counts, Runs, Sorting, fill_runs, room_for_runs
from poe_nb.study.arrays import Array


class Target(NamedTuple):
    """All that is fixed in the genes' posteriors. The last three follow the genes' order."""

    cells: Cells
    sorting: Sorting
    rows: Array
    counts: Counts
    support: Support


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
    phase: int = 0
    """Shifts the walks among the moves, so that a block with few moves has its share in time."""


class Tally(NamedTuple):
    """What the warm-up wants to know of each gene."""

    jumps: Array
    jumps_taken: Array
    log_mass: Array
    """While adapting, the mean log of posterior over proposal: roughly the log mass of a mode."""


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
def _limits_of(target: Target, g: int) -> tuple[Counts, Support]:
    counts, support = target.counts, target.support
    return Counts(
        load(counts.observed, g),
        load(counts.unlabelled, g),
        load(counts.under, g),
        load(counts.over, g),
    ), Support(
        support.k,
        support.normal_is_largest,
        load(support.least_mu, g),
        load(support.most_mu, g),
        load(support.least_sigma, g),
        load(support.most_sigma, g),
        load(support.most_pi_under, g),
        load(support.most_pi_over, g),
        load(support.least_pi_under, g),
        load(support.least_pi_over, g),
    )


def move_genes(counter: Array, target: Target, *rest: Any) -> None:
    """One thread's share of moving every gene of every chain. α is laid out like the cells."""
    _move_genes(counter, room_for_runs(target.cells), target, *rest)


@kernel
def _move_genes(
    counter: Array,
    runs: Runs,
    target: Target,
    state: State,
    proposal: Proposal,
    plan: Plan,
    streams: Array,
    tally: Tally,
) -> None:
    while True:
        block = next_task(counter)
        if block >= len(plan.moves):
            return
        g, k = block * WIDTH, target.support.k
        rows, (counts, support) = target.rows[g:], _limits_of(target, g)
        for chain in range(len(state.alpha)):
            stage = _stage_of(state.stage, chain)
            extremes = fill_runs(runs, target.cells, target.sorting, rows, state.alpha[chain])
            under = Side(extremes[0], counts.under, splat(stage.theta_kappa_under))
            over = Side(extremes[1], counts.over, splat(stage.theta_kappa_over))
            gene = load_gene(state.genes, (chain, g))
            point = point_of(gene, under, over, k)
            log_posterior, jacobian, density = splat(0.0), splat(1.0), splat(1.0)
            log_mass = splat(0.0)

            # Move 0 only evaluates the current point, since α and the second stage have changed.
            for move in range(plan.moves[block] + 1):
                jump = (move + plan.phase) % plan.walk_every != 0
                new_point = propose(proposal, streams, block, point, jump) if move else point
                new_gene, new_jacobian = gene_at(new_point, under, over, k)
                new_gene = new_gene if move else gene
                new_density = proposal_density(proposal, block, new_point)
                links = Links(*new_point[1:4])
                new_log_posterior = log_prior(new_gene, links, stage, k) + log_likelihood(
                    runs, extremes, counts, new_gene, links.log_sigma
                )
                if not move:
                    log_posterior, jacobian, density = new_log_posterior, new_jacobian, new_density
                    continue

                threshold = uniform(streams, g) * (jacobian / new_jacobian)
                if jump:
                    threshold *= new_density / density
                accept = allowed(new_gene, support) & (
                    np.log(threshold) < new_log_posterior - log_posterior
                )
                gene, point = chosen(accept, new_gene, gene), chosen(accept, new_point, point)
                log_posterior, jacobian, density = chosen(
                    accept,
                    (new_log_posterior, new_jacobian, new_density),
                    (log_posterior, jacobian, density),
                )
                if jump:
                    add_to(tally.jumps, g, 1.0)
                    add_to(tally.jumps_taken, g, np.where(accept, 1.0, 0.0))
                if plan.adapt:
                    observe(proposal, block, point, density)
                    log_mass += log_posterior + np.log(jacobian / density)
            store_fields(state.genes, (chain, g), gene)
            store(tally.log_mass, g, log_mass / plan.moves[block])
