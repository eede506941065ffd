from math import comb

import pytest

import poe_nb as poe


def test_a_perfect_split_has_the_exact_probability(trial):
    found = poe.crosstab(trial, "s", ["yes"] * 10 + ["no"] * 9 + [None])
    assert found.counts.to_dict() == {"no": {"a": 0, "b": 9}, "yes": {"a": 10, "b": 0}}
    assert (found.p, found.left_out) == (pytest.approx(1 / comb(19, 9)), 1)
    assert found.shares.loc["b", "no"] == 1


def test_a_sparse_table_is_compared_with_random_ones(trial):
    # Three pairs, each with its own outcome: 3! of the 90 orders of the outcomes do as well.
    pairs = [0, 0, 1, 1, 2, 2] + [None] * 14
    assert poe.crosstab(trial, pairs, pairs).p == pytest.approx(6 / 90, abs=0.01)
