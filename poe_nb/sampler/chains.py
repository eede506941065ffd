"""One sweep of every chain: the genes, then α, then the second stage."""

from dataclasses import dataclass, field

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Hyperpriors, SecondStage, Support
from poe_nb.sampler.alpha_move import AlphaMove
from poe_nb.sampler.gene_move import Plan, State, move_genes
from poe_nb.sampler.layout import Array, Cells, counts_of, zeros
from poe_nb.sampler.proposals import Proposal
from poe_nb.sampler.stage_move import draw_stage
from poe_nb.sampler.workers import Workers


@dataclass
class Chains:
    """Chains that share their data and proposals. With `adapt` off, each move is exact."""

    cells: Cells
    genes: int
    """How many genes are real. The padding after them has no data and no effect."""
    support: Support
    state: State
    proposal: Proposal
    rng: np.random.Generator
    workers: Workers
    priors: Hyperpriors = field(default_factory=Hyperpriors)

    def __post_init__(self) -> None:
        self.counts = counts_of(self.cells)
        width = len(self.counts.observed)
        self.streams = zeros(4, width, dtype=np.uint32)
        self.streams[:] = self.rng.integers(1, 2**32, (4, width))
        self.jumps_taken = zeros(width)
        self.alpha_move = AlphaMove(self.cells, self.priors.alpha_sd, self.genes**-0.5)

    def move_genes(
        self, plan: Plan, state: State | None = None, proposal: Proposal | None = None
    ) -> None:
        """Move the chains' genes, or those of another state under another proposal."""
        data = self.cells, self.counts, self.support
        state, proposal = state or self.state, proposal or self.proposal
        self.workers.run(move_genes, *data, state, proposal, plan, self.streams, self.jumps_taken)

    def move_alpha(self, adapt: bool) -> None:
        self.alpha_move(self.state.genes, self.state.alpha, adapt, self.rng, self.workers)

    def move_stage(self) -> None:
        genes, alpha, stages = self.state
        for chain in range(len(alpha)):
            real = Gene(*(values[chain, : self.genes] for values in genes))
            stage = SecondStage(*(float(values[chain]) for values in stages))
            drawn = draw_stage(real, stage, self.support.k, self.priors, self.rng)
            for values, value in zip(stages, drawn, strict=True):
                values[chain] = value

    def sweep(self, plan: Plan) -> None:
        self.move_genes(plan)
        self.move_alpha(plan.adapt)
        self.move_stage()


def state_of(genes: Array, alpha: Array, stage: SecondStage) -> State:
    """A state from padded parameters × chains × genes. The chains start with one α and stage."""
    chains = genes.shape[1]
    return State(
        Gene(*genes),
        np.tile(alpha.astype(np.float32), (chains, 1)),
        SecondStage(*(np.full(chains, value, np.float32) for value in stage)),
    )
