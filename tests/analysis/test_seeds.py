from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poe_nb as poe
from poe_nb.analysis.seeds import SeedTable


@settings(derandomize=True, deadline=None, max_examples=15)
@given(seed=st.integers(0, 1000), under=st.integers(0, 2), over=st.integers(0, 2))
def test_the_score_is_that_of_the_best_pattern_with_those_counts(scores_of, seed, under, over):
    rng = np.random.default_rng(seed)
    value = rng.permuted(rng.uniform(0.01, 0.99, (6, 5)) * [-1, -1, 1, 1, 1], axis=1)
    scores = scores_of(np.maximum(-value, 0), np.maximum(value, 0))
    patterns = set(permutations([-1] * under + [1] * over + [0] * (5 - under - over)))
    best = np.max([poe.pattern_log_probability(scores, e) for e in patterns], axis=0)
    ours = SeedTable(scores).scores(under / 5, over / 5, np.full(6, 5))
    np.testing.assert_allclose(ours, best, atol=1e-4)


def test_missing_values_are_no_advantage(scores_of):
    over = np.array([[0.9, 0.1] * 4, [0.9, 0.1] * 2 + [np.nan] * 4])
    score = SeedTable(scores_of(over * 0, over)).scores(0, 0.5, np.array([8, 4]))
    assert score == pytest.approx([8 * np.log(0.9)] * 2, abs=1e-5)
