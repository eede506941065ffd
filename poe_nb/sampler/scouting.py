"""Finding each gene's modes before the chains begin.

A scout is a short chain from one k-means start. It shapes its own part of the gene's proposal,
so the chains can later jump to any mode that a scout found.
"""

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.sampler.chains import Chains, state_of
from poe_nb.sampler.gene_move import Plan
from poe_nb.sampler.layout import Array
from poe_nb.sampler.proposals import Proposal, refit
from poe_nb.sampler.workers import Workers

_TEMPERATURE = 5.0


def scout(chains: Chains, scouts: Array, moves: Array, rounds: int, workers: Workers) -> Array:
    """Move the scouts (modes × parameters × genes), and return their mean log posteriors."""
    plan = Plan(moves, walk_every=2, adapt=True)
    _, alpha, stage = chains.state
    first_stage = type(stage)(*(values[0] for values in stage))
    heights = np.zeros((len(scouts), scouts.shape[2]))
    for mode, genes in enumerate(scouts):
        state = state_of(genes[:, None], alpha[0], first_stage)
        proposal = Proposal(*(array[mode : mode + 1] for array in chains.proposal))
        proposal.weight[:] = 1
        for number in range(rounds):
            chains.move_genes(plan, workers, state, proposal)
            # A short walk understates the spread, so with less memory the proposal would shrink.
            workers.run(refit, proposal, 10.0 + 2 * moves)
            heights[mode] += (chains.tally.log_posterior - heights[mode]) / min(number + 1, 2)
    chains.proposal.weight[:] = 1 / len(scouts)
    return heights


def rivalry(scouts: Array, heights: Array) -> Array:
    """Roughly the variance of each gene's POE between the modes that could matter.

    Scouts measure a mode's height poorly, so differences in height count for little.
    """
    weights = np.exp((heights - heights.max(axis=0)) / _TEMPERATURE)
    weights /= weights.sum(axis=0)
    genes = Gene(*scouts.swapaxes(0, 1))
    pi = np.array([genes.pi_under, genes.pi_over])
    offsets = pi - (weights * pi).sum(axis=1, keepdims=True)
    variance: Array = (weights * offsets**2).sum(axis=(0, 1))
    return variance
