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
import os
T = lambda name, default: type(default)(os.environ.get(name, default))


def scout(chains: Chains, scouts: Array, moves: Array, rounds: int, workers: Workers) -> Array:
    """Move the scouts (modes × parameters × genes), and return their mean log posteriors."""
    plan = Plan(moves, walk_every=T("SW", 1), adapt=True)
    _, alpha, stage = chains.state
    first_stage = type(stage)(*(values[0] for values in stage))
    heights = np.zeros((len(scouts), scouts.shape[2]))
    for mode, genes in enumerate(scouts):
        state = state_of(genes[:, None], alpha[0], first_stage)
        proposal = Proposal(*(array[mode : mode + 1] for array in chains.proposal))
        proposal.weight[:] = 1
        for number in range(rounds):
            chains.move_genes(plan, workers, state, proposal)
            workers.run(refit, proposal, T("SM0", 10.0) + T("SM1", 0.5) * moves)
            heights[mode] += (chains.tally.log_posterior - heights[mode]) / min(number + 1, 2)
    chains.proposal.weight[:] = 1 / len(scouts)
    return heights


def rivalry(scouts: Array, heights: Array) -> Array:
    """Roughly the variance of each gene's POE between the modes that could matter.

    Scouts measure a mode's height poorly, so differences in height count for little.
    """
    weights = np.exp((heights - heights.max(axis=0)) / T("TEMP", 4.0))
    weights /= weights.sum(axis=0)
    genes = Gene(*scouts.swapaxes(0, 1))
    variance: Array = sum(
        (weights * (pi - (weights * pi).sum(axis=0)) ** 2).sum(axis=0)
        for pi in (genes.pi_under, genes.pi_over)
    )
    return variance
