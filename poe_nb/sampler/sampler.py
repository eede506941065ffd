"""The whole run, a sweep at a time: warm-up, then draws."""

import numpy as np

from poe_nb.sampler.layout import Array
from poe_nb.sampler.record import Record
from poe_nb.sampler.scoring import means_over
from poe_nb.sampler.survey import survey
from poe_nb.sampler.warmup import Warmup
from poe_nb.sampler.workers import Workers


class Sampler:
    """Takes log values and sides as genes × samples, with the known normals first.

    Attributes:
        record: The draws so far.
        halved: For each gene, whether it splits the samples in half.
    """

    def __init__(
        self,
        values: Array,
        sides: Array,
        normals: int,
        k: float,
        warmup_sweeps: int,
        seed: int,
        workers: Workers,
    ) -> None:
        unit, alpha = survey(values, sides)
        standard, rng = (values - unit.level) / unit.spread, np.random.default_rng(seed)
        self._warmup = Warmup(standard, sides, alpha, normals, k, warmup_sweeps, rng, workers)
        self.halved, chains = self._warmup.halved, self._warmup.chains
        # Scoring once compiles that kernel now, while the user is being told about compiling.
        means_over(chains.state.genes, chains.cells, alpha, workers)
        self.record = Record(unit, self._warmup.lanes())

    def sweep(self, workers: Workers) -> None:
        warmup, record = self._warmup, self.record
        number = record.sweeps - warmup.sweeps
        if number == 0:
            if record.states:
                warmup.finish(record.states, workers)
            record = record._replace(lanes=warmup.lanes(), states=())
        # So many genes pin α down that, once it has settled, its wandering cannot be seen in POE.
        resting = warmup.chains.genes >= 5000 and number >= 0 and number % 2 == 1
        warmup.chains.sweep(warmup.plan(adapt=number < 0), workers, move_alpha=not resting)
        if number < 0:
            warmup.adapt(record.sweeps + 1, workers)
            self.record = record.after_warming(warmup.chains.state)
        else:
            self.record = record.after_sampling(warmup.chains.state, number)
