"""One sweep of every chain: the genes, then α, then the second stage."""

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Hyperpriors, SecondStage, Support
from poe_nb.sampler.alpha_move import AlphaMove
from poe_nb.sampler.gene_move import Plan, State, Tally, move_genes
from poe_nb.sampler.layout import Array, Cells, blocked, counts_of, unblocked, zeros
from poe_nb.sampler.proposals import Proposal, reorder_proposal
from poe_nb.sampler.stage_move import draw_stage
from poe_nb.sampler.workers import Workers


class Chains:
    """Chains that share their data and proposals. With `adapt` off, every move is exact.

    Only the first `genes` genes are real. The padding after them has no data and no effect.
    """

    def __init__(
        self,
        cells: Cells,
        genes: int,
        support: Support,
        state: State,
        proposal: Proposal,
        priors: Hyperpriors,
        rng: np.random.Generator,
    ) -> None:
        self.genes, self.support, self.state, self.proposal = genes, support, state, proposal
        self.priors, self.rng = priors, rng
        width = proposal.weight[0].size
        self.tally = Tally(zeros(width), zeros(width), zeros(width))
        self._streams = zeros(4, width, dtype=np.uint32)
        self._streams[:] = rng.integers(1, 2**32, (4, width))
        self._alpha_move = AlphaMove(state.alpha.shape[1], genes, priors.alpha_sd)
        self.read(cells)

    def read(self, cells: Cells) -> None:
        """Take the matrix to work on."""
        self.cells, self._counts = cells, counts_of(cells)
        self._alpha_move.read(cells)

    def reorder(self, order: Array) -> None:
        """Put the padded genes in a new order."""
        for array in (*self.support[2:], *self.state.genes, *self.tally):
            array[:] = array.take(order, axis=-1)
        reorder_proposal(self.proposal, order)
        values, sides = (blocked(unblocked(blocks, order), 0) for blocks in self.cells[:2])
        self.read(Cells(values, sides, np.asarray(sides.any(axis=(1, 2))), self.cells.normals))

    def move_genes(
        self,
        plan: Plan,
        workers: Workers,
        state: State | None = None,
        proposal: Proposal | None = None,
    ) -> None:
        """Move the chains' genes, or those of another state under another proposal."""
        data = self.cells, self._counts, self.support
        state, proposal = state or self.state, proposal or self.proposal
        workers.run(move_genes, *data, state, proposal, plan, self._streams, self.tally)

    def sweep(self, plan: Plan, workers: Workers, move_alpha: bool = True) -> None:
        self.move_genes(plan, workers)
        genes, alpha, stages = self.state
        if move_alpha:
            self._alpha_move(genes, alpha, plan.adapt, self.rng, workers)
        for chain in range(len(alpha)):
            real = Gene(*(values[chain, : self.genes] for values in genes))
            stage = SecondStage(*(float(values[chain]) for values in stages))
            drawn = draw_stage(real, stage, self.support.k, self.priors, self.rng)
            for values, value in zip(stages, drawn, strict=True):
                values[chain] = value


def state_of(genes: Array, alpha: Array, stage: SecondStage) -> State:
    """A state from padded parameters × chains × genes. The chains start with one α and stage."""
    chains = genes.shape[1]
    return State(
        Gene(*genes),
        np.tile(alpha.astype(np.float32), (chains, 1)),
        SecondStage(*(np.full(chains, value, np.float32) for value in stage)),
    )
