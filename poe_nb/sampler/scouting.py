"""Finding each gene's modes before the chains begin.

A scout is a short chain from one k-means start. It shapes its own part of the gene's proposal,
so the chains can later jump to any mode that a scout found.
"""

import numpy as np

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage, Support
from poe_nb.sampler.chains import Chains, state_of
from poe_nb.sampler.gene_move import Plan
from poe_nb.sampler.proposals import Proposal, refit
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array

_HOPELESS = 12.0
"""A mode whose log mass is this far below the best one's is not worth holding a scout in."""
_LOOSENING = 0.45
_TEMPERATURE = 6.0
_RAGGEDNESS = 0.03


class Scouts:
    """Each is tethered near its start's π⁻ and π⁺, or it would drift to the largest mode.

    Attributes:
        genes: Where the scouts are, as modes × parameters × padded genes.
    """

    def __init__(self, chains: Chains, starts: Array) -> None:
        self._chains, self.genes = chains, starts
        pi = self._pi()
        self._least_pi, self._most_pi = 0.7 * pi - 0.05, pi + 0.15
        self._log_masses = np.zeros_like(starts[:, 0])

    def _pi(self) -> Array:
        """Modes × the two sides × genes."""
        genes = Gene(*self.genes.swapaxes(0, 1))
        return np.stack([genes.pi_under, genes.pi_over], axis=1)

    def reorder(self, order: Array) -> None:
        for array in (self.genes, self._least_pi, self._most_pi, self._log_masses):
            array[:] = array.take(order, axis=-1)

    def explore(self, moves: Array, rounds: int, workers: Workers) -> None:
        """Make so many moves in each block, and refit the proposals, in each of the rounds."""
        chains, plan = self._chains, Plan(moves, walk_every=2, adapt=True)
        alpha, stage = chains.state.alpha[0], SecondStage(*np.array(chains.state.stage)[:, 0])
        chains.proposal.weight[:] = 1
        for number in range(rounds):
            for mode, genes in enumerate(self.genes):
                state = state_of(genes[:, None], alpha, stage)
                proposal = Proposal(*(array[mode : mode + 1] for array in chains.proposal))
                chains.move_genes(plan, workers, state, proposal, self._tethered(mode))
                # A short walk understates the spread, so less memory would shrink the proposal.
                workers.run(refit, proposal, 10.0 + 2 * moves)
                newest = 0.5 if number > 1 else 1.0
                self._log_masses[mode] += newest * (chains.tally.log_mass - self._log_masses[mode])
            if number:
                hopeless = self._log_masses < self._log_masses.max(axis=0) - _HOPELESS
                loosening = np.where(hopeless, np.float32(_LOOSENING), 1)[:, None]
                self._least_pi *= loosening
                self._most_pi /= loosening
        chains.proposal.weight[:] = 1 / len(self.genes)

    def _tethered(self, mode: int) -> Support:
        support, least, most = self._chains.support, self._least_pi[mode], self._most_pi[mode]
        return support._replace(
            least_pi_under=least[0],
            least_pi_over=least[1],
            most_pi_under=np.minimum(support.most_pi_under, most[0]),
            most_pi_over=np.minimum(support.most_pi_over, most[1]),
        )

    def rivalry(self) -> Array:
        """Roughly the variance of each gene's POE between the modes that could matter.

        Scouts measure a mode's mass poorly, so differences in mass count for little. A large π
        counts by itself, because the step that it puts in the density makes the posterior ragged.
        """
        weights = np.exp((self._log_masses - self._log_masses.max(axis=0)) / _TEMPERATURE)[:, None]
        weights /= weights.sum(axis=0)
        pi = self._pi()
        offsets = pi - (weights * pi).sum(axis=0)
        rivalry: Array = (weights * (offsets**2 + _RAGGEDNESS * pi**2)).sum(axis=(0, 1))
        return rivalry
