"""One gene's posterior against a plain reference: prior draws weighted by SciPy's densities."""

import numpy as np
import pytest
from scipy import stats

from poe_nb.model.mixture import Gene
from poe_nb.model.priors import Hyperpriors, SecondStage, Support
from poe_nb.model.simulation import draw_genes
from poe_nb.sampler.gene_move import Plan
from poe_nb.sampler.lanes import WIDTH

K, COPIES = 3.0, 256
STAGE = SecondStage(0.3, 1.2, 3.0, 1.5, -1.6, 1.0, -1.8, 0.9, 0.8, 0.6)
CASES = {
    "an outlier": ([-0.6, -0.2, 0.1, 0.3, 0.4, 0.9, 1.1, 4.2], [0] * 8, 0),
    "two modes": ([-1.2, -1.0, -0.9, -0.8, 1.4, 1.5, 1.7, 1.8], [0] * 8, 0),
    "censored, with known normals": (
        [-1.0, 0.2, -1.0, -1.0, 0.4, np.nan, 1.9, 3.0],
        [-1, 0, -1, -1, 0, 0, 0, 1],
        2,
    ),
}


def summaries(g):
    return np.array([*g, g.mu > 0.3, g.mu**2, g.kappa_over > 4])


def reference(values, sides, normals):
    g = draw_genes(STAGE, K, 600_000, np.random.default_rng(0))
    pi_normal = 1 - g.pi_under - g.pi_over
    weight = 1.0 * (pi_normal > (1e-4 if normals else np.maximum(g.pi_under, g.pi_over)))
    classes = [
        stats.uniform(g.mu - g.kappa_under, g.kappa_under),
        stats.norm(g.mu, g.sigma),
        stats.uniform(g.mu, g.kappa_over),
    ]
    for t, (value, side) in enumerate(zip(values, sides, strict=True)):
        if not np.isnan(value):
            under, normal, over = (getattr(c, ["pdf", "sf", "cdf"][side])(value) for c in classes)
            mixed = g.pi_under * under + pi_normal * normal + g.pi_over * over
            weight *= normal if t < normals else mixed
    weight /= weight.sum()
    each = summaries(g)
    mean = each @ weight
    return mean, np.sqrt((each - mean[:, None]) ** 2 @ weight**2)


def largest_z(build_chains, workers, case, damage=lambda chains: None):
    values, sides, normals = case
    chains = build_chains(
        np.tile(values, (COPIES, 1)),
        np.tile(np.int8(sides), (COPIES, 1)),
        normals,
        Support(K, not normals, -99, 99, 0, 99, 1, 1),
        np.tile([[0.0], [1.0], [0.1], [0.1], [5.0], [5.0]], COPIES),
        np.zeros(len(values)),
        STAGE,
        Hyperpriors(),
        3,
    )
    damage(chains)
    draws = []
    for _ in range(450):
        chains.move_genes(Plan(np.full(COPIES // WIDTH, 30), 3, False), workers)
        draws.append(summaries(Gene(*np.array(chains.state.genes, float)[:, 0])))
    copies = np.mean(draws[50:], axis=0)
    expected, error = reference(*case)
    z = (copies.mean(axis=1) - expected) / np.sqrt(error**2 + copies.var(axis=1) / COPIES)
    return np.abs(z).max()


@pytest.mark.parametrize("case", CASES)
def test_the_posterior_matches_the_reference(build_chains, workers, case):
    assert largest_z(build_chains, workers, CASES[case]) < 4


def test_it_notices_a_jump_with_the_wrong_hastings_ratio(build_chains, workers):
    def damage(chains):
        chains.proposal.weight[:] = 1

    assert largest_z(build_chains, workers, CASES["two modes"], damage) > 4
