import numpy as np
import pytest

from poe_nb.analysis.kappa import _WORTH_A_HELPER, KappaSketch, kappa
from poe_nb.analysis.states import state_probabilities


def test_certain_calls_give_cohens_kappa_on_the_shared_samples(scores_of):
    calls = np.array([[1, 1, 1, 0, 0, 0, 0, -1, 1], [1, 1, 0, 0, 0, 0, -1, -1, np.nan]])
    states = state_probabilities(scores_of(np.maximum(-calls, 0), np.maximum(calls, 0)), slice(2))
    observed, chance = 6 / 8, (3 * 2 + 4 * 4 + 1 * 2) / 64
    assert kappa(states[:, 0], states) == pytest.approx([1, (observed - chance) / (1 - chance)])


def test_a_few_shared_samples_are_not_enough(scores_of):
    over = np.array([[1, 0, 0, 0, 1, 0], [1, 0] + [np.nan] * 4])
    states = state_probabilities(scores_of(over * 0, over), slice(2))
    assert np.isnan(kappa(states[:, 0], states)[1])


def test_coherence_is_kappa_with_oneself(random_scores):
    scores = random_scores(20, 30, missing=0.2)
    states = state_probabilities(scores, slice(20))
    exact = [kappa(states[:, g], states)[g] for g in range(20)]
    np.testing.assert_allclose(KappaSketch(scores).coherence, exact, atol=1e-5)


@pytest.mark.parametrize(("genes", "samples", "error"), [(50, 40, 1e-5), (12000, 300, 0.12)])
def test_the_sketch_is_exact_when_small_and_close_when_folded(random_scores, genes, samples, error):
    scores, rows = random_scores(genes, samples), np.arange(50)
    states = state_probabilities(scores, rows)
    exact = [kappa(states[:, g], states) for g in rows]
    np.testing.assert_allclose(KappaSketch(scores).among(rows).kappa(rows), exact, atol=error)


def test_a_product_shared_between_threads_equals_its_rows_one_by_one(scores_of):
    under, over = np.random.default_rng(0).random((2, 2001, 128)) ** 4 / 2
    sketch, rows = KappaSketch(scores_of(under, over)).among(np.arange(2001)), np.arange(200)
    assert len(rows) * sketch.cost > _WORTH_A_HELPER > sketch.cost
    alone = [sketch.kappa(rows[[row]])[0] for row in rows]
    np.testing.assert_allclose(sketch.kappa(rows), alone, atol=1e-6)
