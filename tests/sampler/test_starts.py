import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from poe_nb.model.priors import allowed
from poe_nb.sampler.bounds import support_of
from poe_nb.sampler.starts import k_means, starts_of
from poe_nb.sampler.workers import Workers


def awkward_matrix(seed):
    rng = np.random.default_rng(seed)
    shape = 12, rng.integers(6, 40)
    values = rng.normal(size=shape) + 5 * (rng.random(shape) < rng.random((12, 1)))
    values = np.round(values, rng.integers(0, 4)).astype(np.float32)
    values[:, 3:][rng.random(shape)[:, 3:] < 0.2] = np.nan
    return values


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6))
def test_two_means_finds_the_best_cut(seed):
    values = awkward_matrix(seed)
    found = k_means(values, Workers(1))
    costs = found.upper.below * found.lower.sd**2 + found.lower.above * found.upper.sd**2
    for row, cost in zip(values, costs, strict=True):
        x = np.sort(row[~np.isnan(row)])
        best = min(x[:i].var() * i + x[i:].var() * (len(x) - i) for i in range(1, len(x)))
        assert abs(cost - best / len(x)) < 1e-3


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.integers(0, 10**6), st.integers(0, 3), st.floats(-3, 2))
def test_every_start_lies_in_the_support(seed, normals, floor):
    values = awkward_matrix(seed)
    sides = (values >= 5).astype(np.int8) - (values <= floor)
    values = np.clip(values, floor, 5)
    clusters = k_means(values, Workers(1))
    known = np.arange(values.shape[1]) < normals
    support, _ = support_of(values, sides, np.zeros(values.shape[1]), known, clusters, 3.0)
    for gene in starts_of(values, sides, clusters, support, Workers(1)):
        assert allowed(gene, support).all()
        assert (np.minimum(gene.kappa_under, gene.kappa_over) > 3 * gene.sigma).all()
