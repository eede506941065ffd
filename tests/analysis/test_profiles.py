import tracemalloc
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poe_nb as poe


@settings(derandomize=True, deadline=None, max_examples=10)
@given(genes=st.integers(1, 4), seed=st.integers(0, 1000), missing=st.sampled_from([0, 0.3]))
def test_against_enumeration(random_scores, cell, genes, seed, missing):
    scores = random_scores(genes, 5, seed, missing, kind=["a", "b", "a", None, "b"])
    p = {key: cell(scores, *key) for key in product(range(genes), range(5), (-1, 0, 1))}
    order = list(product((-1, 0, 1), repeat=genes))
    exact = np.array([[prod(p[g, t, e[g]] for g in range(genes)) for e in order] for t in range(5)])
    measured = scores.poe.notna().any().to_numpy()
    counted = exact * measured[:, None]
    result = poe.profiles(scores, scores.genes.index)
    np.testing.assert_allclose(result.probabilities, exact, rtol=1e-5)
    np.testing.assert_allclose(result.probabilities_of([3, 1]), exact[:, [2, 0]])
    np.testing.assert_allclose(result.table["expected"], counted.sum(axis=0))
    np.testing.assert_allclose(result.against("kind")["b"], counted[[1, 4]].sum(axis=0))
    np.testing.assert_allclose(result.best["probability"], exact.max(axis=1))
    assert result.best["profile"].tolist() == (exact.argmax(axis=1) + 1).tolist()
    assert result.table["samples"].tolist() == [
        np.sum(exact[measured].argmax(axis=1) == k) for k in range(len(order))
    ]
    assert result.best["missing"].tolist() == scores.poe.isna().sum().tolist()


def test_numbers_follow_the_talk(random_scores):
    result = poe.profiles(random_scores(3, 4), ["G0", "G1", "G2"])
    assert result.states.loc[[1, 2, 6, 24, 25]].to_numpy().tolist() == [
        *([-1, -1, -1], [-1, -1, 0], [-1, 0, 1], [1, 0, 1], [1, 1, -1])
    ]
    assert result.table.loc[[6, 14], "label"].tolist() == ["G0↓ G2↑", "all normal"]
    assert result.select({"g0": "over", "G1": [0, "over"], "G2": 1}) == [24, 27]


def test_ten_genes_need_little_memory(random_scores):
    scores = random_scores(10, 3000)
    tracemalloc.start()
    result = poe.profiles(scores, scores.genes.index)
    expected = result.table["expected"]
    classes = result.merge({"high": {"G0": "over"}}).apply(scores)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # The whole table would take 700 MB.
    assert expected.sum() == pytest.approx(3000)
    np.testing.assert_allclose(classes.probabilities["high"], scores.p_over.iloc[0], rtol=1e-6)
    with pytest.raises(ValueError, match="probabilities_of"):
        _ = result.probabilities


def test_the_result_shows_which_row_a_symbol_meant(scores_of):
    scores = scores_of(np.zeros((2, 2)), [[0.1, 0], [1, 0]], symbols=["A", "A"])
    assert "A (g1)" in repr(poe.profiles(scores, "A"))
    assert poe.profiles(scores, ["g0", "g1"]).genes["label"].tolist() == ["A (g0)", "A (g1)"]


@pytest.mark.parametrize(
    ("genes", "message"),
    [([], "1 to 12"), ([f"g{n}" for n in range(13)], "1 to 12"), (["g0", "G0"], "once")],
)
def test_bad_genes(random_scores, genes, message):
    with pytest.raises(ValueError, match=message):
        poe.profiles(random_scores(13, 3), genes)


@pytest.mark.parametrize(
    ("profiles", "message"),
    [
        (0, "from 1 to 9"),
        (10, "from 1 to 9"),
        ({"G2": 1}, "not one of"),
        ({"G0": "high"}, "'under', 'normal' or 'over'"),
        ([(1, 1)], "not a profile"),
        ((1, 1), "not a profile"),
    ],
)
def test_bad_selections(random_scores, profiles, message):
    with pytest.raises(ValueError, match=message):
        poe.profiles(random_scores(3, 3), ["G0", "G1"]).select(profiles)


def test_a_sample_with_none_of_the_genes_is_not_counted(scores_of):
    scores = scores_of([[0, 0, np.nan]], [[1, 0, np.nan]], group=list("aab"))
    found = poe.profiles(scores, ["g0"])
    assert found.table["samples"].tolist() == found.table["expected"].tolist() == [0, 1, 1]
    assert found.against("group")["b"].sum() == 0
    assert "1 sample with none of the genes" in repr(found)


@pytest.mark.parametrize("genes", [1, 2, 5])
def test_every_label_names_the_genes_that_are_not_normal(random_scores, genes):
    result = poe.profiles(random_scores(genes, 4), [f"g{row}" for row in range(genes)])
    for label, states in zip(result.table["label"], result.states.to_numpy(), strict=True):
        words = [f"G{row}{' ↑↓'[state]}" for row, state in enumerate(states) if state]
        assert label == (" ".join(words) or "all normal")


def test_a_gene_that_divides_no_samples_is_named(scores_of):
    under = [[0.9, 0, np.nan, np.nan], [0.4, 0, 0, np.nan]]
    result = poe.profiles(scores_of(under, 0 * np.array(under)), ["g0", "g1"])
    assert result.genes[["under", "over"]].to_numpy().tolist() == [[1, 0], [0, 0]]
    assert "G1: normal in every sample" in repr(result)
    assert result.labels.fillna("none").tolist() == ["G0↓", "all normal", "all normal", "none"]
