import numpy as np
import pytest

from poe_nb.model.priors import Support
from poe_nb.sampler.chains import Chains, state_of
from poe_nb.sampler.layout import cells_of, padded
from poe_nb.sampler.proposals import proposal_around
from poe_nb.sampler.workers import Workers


@pytest.fixture
def workers():
    with Workers(1) as one:
        yield one


@pytest.fixture
def build_chains():
    """Builds one chain from given values, with a fixed and rather poor two-mode proposal."""

    def build(values, sides, normals, limits, genes, alpha, stage, priors, seed):
        count = len(values)
        centres = np.array([[0, 0, -2, -2, 0, 0], [0.5, -0.3, -1, -2.5, 0.5, -0.5]])
        spreads = np.array([[0.7, 0.3, 0.8, 0.8, 1.7, 1.7], [0.4, 0.3, 0.6, 1, 1.4, 2]])
        proposal = proposal_around(*(np.repeat(a[..., None], count, 2) for a in (centres, spreads)))
        proposal.factor[:, :, 1, 0] = 0.1
        proposal.weight[:] = [[[0.7]], [[0.3]]]
        return Chains(
            cells_of(values.astype(np.float32), sides, np.arange(len(alpha)) < normals),
            Support(*limits[:2], *(padded(np.full(count, float(x))) for x in limits[2:])),
            state_of(padded(np.array(genes)[:, None]), alpha, stage),
            proposal,
            priors,
            np.random.default_rng(seed),
        )

    return build
