"""Warm-up: start the chains, learn the proposals, and decide how many moves each gene gets."""

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Hyperpriors, Support
from poe_nb.sampler.bounds import support_of
from poe_nb.sampler.chains import Chains, state_of
from poe_nb.sampler.effort import block_needs, budget_for, neediest_first, shared_out
from poe_nb.sampler.gene_move import Plan, State
from poe_nb.sampler.lanes import WIDTH
from poe_nb.sampler.layout import cells_of, padded, rows_of
from poe_nb.sampler.momentum import Momentum, slow_part
from poe_nb.sampler.proposals import proposal_around, refit
from poe_nb.sampler.scoring import means_over
from poe_nb.sampler.scouting import Scouts
from poe_nb.sampler.starts import first_mode, first_stage, k_means, starts_of
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array, row_pieces

CHAINS = 2
_WALK_EVERY = 3
_REFIT_EVERY = 4


class Warmup:
    """Takes standardised values. The chains begin in different modes of each gene.

    Attributes:
        halved: For each of the input's rows, whether it splits the samples in half.
    """

    def __init__(
        self,
        values: Array,
        sides: Array,
        alpha: Array,
        normals: Array,
        k: float,
        sweeps: int,
        rng: np.random.Generator,
        workers: Workers,
    ) -> None:
        self.sweeps, samples = sweeps, values.shape[1]
        levels = values - alpha
        clusters = k_means(levels, workers)
        support, self.halved = support_of(values, sides, alpha, normals, clusters, k)
        starts = starts_of(levels, sides, clusters, support, workers)
        centres, spreads = zip(*(first_mode(gene, samples) for gene in starts), strict=True)
        scouts = padded(np.array(starts))
        self.chains = chains = Chains(
            cells_of(values, sides, normals),
            Support(support.k, support.normal_is_largest, *map(padded, support[2:])),
            state_of(
                padded(scouts[[0] * CHAINS].swapaxes(0, 1)), alpha, first_stage(starts[0], levels)
            ),
            proposal_around(np.array(centres), np.array(spreads)),
            Hyperpriors(),
            rng,
        )
        self._blocks, self._budget = scouts.shape[2] // WIDTH, budget_for(chains.cells)

        # Scouts would map the wrong posterior under the first guesses of α and the second stage.
        # The genes all start with one π, from which the stage would learn that π never varies.
        guesses = [values.copy() for values in slow_part(chains.state.stage)]
        for number in range(min(sweeps // 5, 30)):
            chains.sweep(Plan(np.full(self._blocks, self._budget.least), 2, False, number), workers)
            for values, guess in zip(slow_part(chains.state.stage), guesses, strict=True):
                values[:] = guess
        self._momentum = Momentum(chains)
        self._explore(Scouts(chains, scouts), workers)

    def _explore(self, scouts: Scouts, workers: Workers) -> None:
        """Scout every gene briefly, then those with rival modes at length, and start the chains."""
        chains, budget = self.chains, self._budget
        scouts.explore(np.full(self._blocks, 16), max(round(4 * budget.care), 4), workers)
        budget = self._budget = budget_for(chains.cells, float(scouts.rivalry().mean()))
        scouts.reorder(self._regroup(scouts.rivalry()))
        needs = block_needs(scouts.rivalry() ** 0.7, chains.genes)
        rounds = min(max(self.sweeps // 5, 1), 50)
        scouts.explore(shared_out(needs, budget.scouting, least=2), rounds, workers)
        self._rivalry = scouts.rivalry()
        needs = block_needs(self._rivalry**0.7, chains.genes)
        self._moves = shared_out(needs, budget.warmup, budget.least)

        modes, _, width = scouts.genes.shape
        picks = chains.rng.permuted(np.tile(np.arange(modes)[:, None], width), axis=0)
        for parameter, array in enumerate(chains.state.genes):
            array[:] = np.take_along_axis(scouts.genes[:, parameter], picks[:CHAINS], axis=0)

    def plan(self, sweep: int) -> Plan:
        return Plan(self._moves, _WALK_EVERY, adapt=sweep < self.sweeps, phase=sweep)

    def adapt(self, sweep: int, workers: Workers) -> None:
        """Learn from the warm-up's sweep number `sweep`, counted from 1."""
        done = sweep / self.sweeps
        if done < 0.7:
            self._momentum.push()
        if sweep % _REFIT_EVERY == 0:
            # The proposals forget quickly while the second stage is on the move, then slowly.
            memory = 20 + self._moves * (2 + 20 * done**2)
            workers.run(refit, self.chains.proposal, memory)
        if sweep == self.sweeps // 2:
            self.chains.tally.jumps[:] = self.chains.tally.jumps_taken[:] = 0

    def finish(self, states: tuple[State, ...], workers: Workers) -> None:
        """Share out the moves for good, given how much each gene's POE has been varying."""
        draws = Gene(*np.concatenate([state.genes for state in states], axis=1))
        alpha, tally = self.chains.state.alpha.mean(axis=0), self.chains.tally
        cells, lanes = self.chains.cells, self.chains.lanes()
        pieces = workers.map(
            lambda rows: means_over(draws, lanes[rows], rows_of(cells, rows), alpha).variance,
            row_pieces(*cells.values.shape),
        )
        variance = np.concatenate(pieces)[self.chains.rows]
        acceptance = (tally.jumps_taken + 1) / (tally.jumps + 10)
        # A mode that the chains have not yet visited shows in the rivalry, not in the variance.
        need = (variance + 3 * self._rivalry) / acceptance
        needs = block_needs(need[self._regroup(need)], self.chains.genes)
        self._moves = shared_out(needs, self._budget.sampling(needs), self._budget.least)

    def _regroup(self, need: Array) -> Array:
        order = neediest_first(self.chains, need)
        self.chains.reorder(order)
        return order
