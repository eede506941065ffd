from itertools import combinations, product
from math import exp, log, prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poe_nb as poe

PATTERNS = list(product((-1, 0, 1), repeat=3))


@settings(derandomize=True, deadline=None, max_examples=8)
@given(seed=st.integers(0, 1000), missing=st.sampled_from([0, 0.3]))
def test_against_enumeration_of_every_pattern(random_scores, cell, seed, missing):
    scores = random_scores(4, 3, seed, missing)
    p = {key: cell(scores, *key) for key in product(range(4), range(3), (-1, 0, 1))}
    exact = np.array([[prod(p[g, t, e[t]] for t in range(3)) for g in range(4)] for e in PATTERNS])
    ours = np.exp([poe.pattern_log_probability(scores, e) for e in PATTERNS])
    np.testing.assert_allclose(ours, exact, rtol=1e-9)
    np.testing.assert_allclose(ours.sum(axis=0), 1)

    agreement = poe.set_agreement(scores, ["g0", "G1", "g2", "g3"])
    pairs = [exact[:, a] @ exact[:, b] for a, b in combinations(range(4), 2)]
    assert exp(agreement.log_q) == pytest.approx(prod(pairs), rel=1e-9, abs=0)
    assert exp(agreement.log_all_agree) == pytest.approx(exact.prod(axis=1).sum(), rel=1e-9, abs=0)


def test_samples_left_out_are_summed_over(random_scores):
    scores = random_scores(5, 3)
    total = sum(np.exp(poe.pattern_log_probability(scores, [1, e, -1])) for e in (-1, 0, 1))
    for pattern in ([1, np.nan, -1], {"s2": -1, "s0": 1}):
        np.testing.assert_allclose(np.exp(poe.pattern_log_probability(scores, pattern)), total)


def test_certain_disagreement_over_many_samples_stays_finite(scores_of):
    scores = scores_of([[1] * 5000, [0] * 5000], [[0] * 5000, [1] * 5000])
    result = poe.pattern_log_probability(scores, np.ones(5000))
    assert result.tolist() == pytest.approx([5000 * log(1e-6), 0])
    assert poe.set_agreement(scores, ["g0", "g1"]) == pytest.approx([5000 * log(2e-6)] * 2, 1e-5)


def test_a_gene_without_values_has_no_probability(scores_of):
    scores = scores_of([[np.nan] * 2, [0, 0]], [[np.nan] * 2, [1, 0]])
    assert poe.pattern_log_probability(scores, [1, 0]).isna().tolist() == [True, False]
    assert np.isnan(poe.set_agreement(scores, ["g0", "g1"])).all()


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ([1, 0], "each of the 3 samples"),
        ([1, 0, 2], "not 2"),
        (["a", "b", "a"], "not a, b"),
        (pd.Series([1, 0, 0]), "indexed by sample id"),
    ],
)
def test_bad_patterns(random_scores, pattern, message):
    with pytest.raises(ValueError, match=message):
        poe.pattern_log_probability(random_scores(2, 3), pattern)
