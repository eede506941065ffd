"""One sweep of every chain: the genes, then α, then the second stage."""

from functools import partial

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Hyperpriors, SecondStage, Support
from poe_nb.sampler.alpha_move import AlphaMove
from poe_nb.sampler.gene_move import Plan, State, Tally, Target, move_genes
from poe_nb.sampler.layout import Cells, by_column, padded, zeros
from poe_nb.sampler.proposals import Proposal, reorder_proposal
from poe_nb.sampler.runs import Counts, counts_of, sorting_of
from poe_nb.sampler.sample_likelihood import sample_log_likelihoods
from poe_nb.sampler.stage_move import draw_stage
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array


class Chains:
    """Chains that share their data and proposals. With `adapt` off, every move is exact.

    Attributes:
        genes: How many genes are real. The padding after them has no effect.
        rows: Each padded gene's row of the cells.
    """

    def __init__(
        self,
        cells: Cells,
        support: Support,
        state: State,
        proposal: Proposal,
        priors: Hyperpriors,
        rng: np.random.Generator,
    ) -> None:
        self.genes, self.support, self.state = len(cells.values), support, state
        self.proposal, self.priors, self.rng = proposal, priors, rng
        self.rows = padded(np.arange(self.genes))
        width = len(self.rows)
        self.tally = Tally(zeros(width), zeros(width), zeros(width))
        self._streams = zeros(4, width, dtype=np.uint32)
        self._streams[:] = rng.integers(1, 2**32, (4, width))
        self._alpha_move = AlphaMove(state.alpha.shape, self.genes, priors.alpha_sd)
        self.read(cells)

    def read(self, cells: Cells) -> None:
        """Take the matrix to work on."""
        self.cells, sorting = cells, sorting_of(cells)
        counts = Counts(*(count[self.rows] for count in counts_of(sorting)))
        self._target = Target(cells, sorting, self.rows, counts, self.support)

    def reorder(self, order: Array) -> None:
        """Put the padded genes in a new order, with the padding still last."""
        fixed = self.rows, *self._target.counts, *self.support[2:]
        for array in (*fixed, *self.state.genes, *self.tally):
            array[:] = array.take(order, axis=-1)
        reorder_proposal(self.proposal, order)

    def lanes(self) -> Array:
        """Where each row of the cells now lies among the genes."""
        return np.argsort(self.rows[: self.genes])

    def move_genes(
        self,
        plan: Plan,
        workers: Workers,
        state: State | None = None,
        proposal: Proposal | None = None,
        support: Support | None = None,
    ) -> None:
        """Move the chains' genes, or those of another state under another proposal and support."""
        state, proposal = state or self.state, proposal or self.proposal
        state = state._replace(alpha=by_column(self.cells, state.alpha))
        workers.run(
            move_genes,
            self._target._replace(support=support or self.support),
            state,
            proposal,
            plan,
            self._streams,
            self.tally,
        )

    def sweep(self, plan: Plan, workers: Workers, alpha_moves: int = 1) -> None:
        self.move_genes(plan, workers)
        genes, alpha, stages = self.state
        rows = self.rows[: self.genes]
        likelihoods = partial(sample_log_likelihoods, self.cells, rows, genes, workers=workers)
        for _ in range(alpha_moves):
            self._alpha_move(alpha, likelihoods, plan.adapt, self.rng)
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
