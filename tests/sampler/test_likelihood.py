"""The compiled likelihoods against SciPy's densities, on rows of any length and kind of cell."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit
from scipy import special, stats

from poe_nb.model.mixture import Gene
from poe_nb.sampler.lanes import WIDTH, load, store
from poe_nb.sampler.layout import by_column, cells_of, load_gene, zeros
from poe_nb.sampler.likelihood import log_likelihood
from poe_nb.sampler.runs import Counts, counts_of, fill_runs, room_for_runs, sorting_of
from poe_nb.sampler.sample_likelihood import sample_log_likelihoods
from poe_nb.sampler.workers import Workers

seeded = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def studies(draw):
    samples, rng = draw(st.integers(2, 150)), np.random.default_rng(draw(st.integers(0, 999)))
    censored, missing, known = (draw(st.sampled_from([0, 0.1, 0.7])) for _ in range(3))
    values = rng.standard_t(draw(st.sampled_from([2, 30])), (WIDTH, samples)).clip(-40, 40)
    sides = rng.choice([-1, 1], values.shape) * (rng.random(values.shape) < censored)
    values[(rng.random(values.shape) < missing) & (sides == 0)] = np.nan
    normals = (rng.random(samples) < known) & (np.arange(samples) > 0)
    spans = (-1, 1), (0.4, 1.5), (1e-4, 0.4), (1e-4, 0.4), (4.5, 9), (4.5, 9)
    genes = Gene(*(rng.uniform(*span, (1, WIDTH)).astype("f4") for span in spans))
    alpha = rng.normal(0, 0.3, (2, samples)).astype("f4")
    return values.astype("f4"), sides.astype(np.int8), normals, genes, alpha


def reference(values, sides, normals, genes, alpha):
    """Each cell's log-likelihood, times √2π. A missing cell has 0."""
    g = Gene(*(parameter.T.astype(float) for parameter in genes))
    r = values - alpha - g.mu
    classes = [
        (g.pi_under * ~normals, stats.uniform(-g.kappa_under, g.kappa_under)),
        (1 - (g.pi_under + g.pi_over) * ~normals, stats.norm(0, g.sigma)),
        (g.pi_over * ~normals, stats.uniform(0, g.kappa_over)),
    ]
    with np.errstate(divide="ignore"):
        logs = [
            np.log(pi) + np.choose(sides + 1, [f.logcdf(r), f.logpdf(r), f.logsf(r)])
            for pi, f in classes
        ]
    return np.nan_to_num(special.logsumexp(logs, axis=0) + 0.5 * np.log(2 * np.pi))


@njit
def gene_likelihoods(runs, cells, sorting, counts, genes, alpha, out):
    extremes = fill_runs(runs, cells, sorting, np.arange(WIDTH), alpha)
    counted = Counts(load(counts[0], 0), load(counts[1], 0), load(counts[2], 0), load(counts[3], 0))
    gene = load_gene(genes, (0, 0))
    store(out, 0, log_likelihood(runs, extremes, counted, gene, np.log(gene.sigma)))


@seeded
@given(studies())
def test_each_genes_likelihood(study):
    values, sides, normals, genes, (alpha, _) = study
    cells, found = cells_of(values, sides, normals), zeros(WIDTH)
    sorting = sorting_of(cells)
    data = room_for_runs(cells), cells, sorting, counts_of(sorting)
    gene_likelihoods(*data, genes, by_column(cells, alpha), found)
    expected = reference(values, sides, normals, genes, alpha).sum(axis=1)
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-3)


@seeded
@given(studies())
def test_the_change_in_each_samples_likelihood(study):
    values, sides, normals, genes, alpha = study
    cells, rows = cells_of(values, sides, normals), np.arange(WIDTH)
    with Workers(1) as workers:
        before, after = sample_log_likelihoods(cells, rows, genes, alpha[None], workers)[0]
    old, new = (reference(values, sides, normals, genes, a).sum(axis=0) for a in alpha)
    np.testing.assert_allclose(after - before, new - old, atol=5e-3)
