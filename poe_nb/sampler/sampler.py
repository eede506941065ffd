"""The whole run, a sweep at a time: warm-up, then draws."""

import numpy as np

from poe_nb.sampler.effort import alpha_moves
from poe_nb.sampler.layout import rows_of
from poe_nb.sampler.record import Record
from poe_nb.sampler.scoring import means_over
from poe_nb.sampler.survey import survey
from poe_nb.sampler.warmup import Warmup
from poe_nb.sampler.workers import Workers
from poe_nb.study.arrays import Array


class Sampler:
    """Takes log values and sides as genes × samples, and a mask of the known normals.

    The values are standardised in place, so they must be a copy.

    Attributes:
        record: The draws so far.
        halved: For each gene, whether it splits the samples in half.
    """

    def __init__(
        self,
        values: Array,
        sides: Array,
        normals: Array,
        k: float,
        warmup_sweeps: int,
        seed: int,
        workers: Workers,
    ) -> None:
        unit, alpha = survey(values, sides)
        values -= unit.level
        values /= unit.spread
        rng = np.random.default_rng(seed)
        self._warmup = Warmup(values, sides, alpha, normals, k, warmup_sweeps, rng, workers)
        self.halved, chains = self._warmup.halved, self._warmup.chains
        self.record = Record(unit, chains.lanes())
        # Scoring one gene compiles that kernel now, while the user is being told about compiling.
        one_gene = rows_of(chains.cells, slice(1))
        means_over(chains.state.genes, self.record.lanes, one_gene, alpha)

    def sweep(self, workers: Workers) -> None:
        warmup, record = self._warmup, self.record
        number = record.sweeps - warmup.sweeps
        if number == 0:
            if record.states:
                warmup.finish(record.states, workers)
            record = record._replace(lanes=warmup.chains.lanes(), states=())
        alpha = alpha_moves(warmup.chains.cells, record.sweeps, warmup.sweeps)
        warmup.chains.sweep(warmup.plan(record.sweeps), workers, alpha)
        if number < 0:
            warmup.adapt(record.sweeps + 1, workers)
            self.record = record.after_warming(warmup.chains.state)
        else:
            self.record = record.after_sampling(warmup.chains.state, number)
