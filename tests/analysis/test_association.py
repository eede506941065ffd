from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import poe_nb as poe


def test_groups_against_anova_and_exact_permutation(random_scores):
    kind = np.array(list("aaaabbbbbb"))
    scores = random_scores(30, 10, kind=kind)
    table = poe.associate(scores, "kind").table.loc[scores.genes.index]
    a, b = (scores.poe.to_numpy(float)[:, kind == name] for name in "ab")
    f = stats.f_oneway(a, b, axis=1).statistic
    np.testing.assert_allclose(table["explained"], f / (f + 8), atol=1e-5)
    np.testing.assert_allclose(table["effect"], a.mean(axis=1) - b.mean(axis=1), atol=1e-5)
    exact = stats.permutation_test(
        (a, b),
        lambda x, y, axis: np.abs(x.mean(axis) - y.mean(axis)),
        axis=1,
        alternative="greater",
    ).pvalue
    # Stopping at 20 matches gives each p-value a relative error of about 1/√20.
    assert np.abs(np.log(table["p"] / exact)).max() < 3 / np.sqrt(20)


def test_a_trend_with_gaps_in_the_annotation(random_scores):
    scores = random_scores(8, 40)
    dose = np.exp(5 * scores.poe.iloc[3]).iloc[5:][::-1]
    table = poe.associate(scores, dose).table
    assert table.index[0] == "g3"
    assert table["associated"].iloc[0]
    expected = scores.poe[dose.index].corrwith(dose.rank(), axis=1)
    np.testing.assert_allclose(table["effect"], expected[table.index], atol=1e-5)


def test_one_call_in_a_tiny_group_is_not_a_discovery(scores_of):
    over = np.zeros((2, 60))
    over[0, 0] = over[1, 1:3] = 1
    scores = scores_of(over * 0, over)
    p = [poe.associate(scores, over[row] == 1, genes=f"g{row}").table["p"].item() for row in (0, 1)]
    assert np.abs(np.log(p * np.array([60, comb(60, 2)]))).max() < 3 / np.sqrt(20)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_the_false_discovery_rate_holds_for_sparse_calls(scores_of, missing):
    rng = np.random.default_rng(0)
    kind = np.repeat(["a", "b", "c"], [60, 15, 5])
    false_share, power = [], []
    for _ in range(8):
        rate = np.full((500, 80), 0.04)
        rate[:50, kind == "b"] = 0.8
        over = (rng.random(rate.shape) < rate) * rng.uniform(0.6, 1, rate.shape)
        over[rng.random(rate.shape) < 2 * missing * (kind == "a")] = np.nan
        table = poe.associate(scores_of(over * 0, over), kind, fdr=0.1).table
        real = table.index[table["associated"]].str[1:].astype(int) < 50
        false_share.append(1 - real.mean())
        power.append(real.sum() / 50)
    assert np.mean(false_share) < 0.1 + 2 * stats.sem(false_share)
    assert np.mean(power) > 0.95


def test_a_lone_gene_among_thousands_can_be_found(random_scores):
    scores = random_scores(3000, 40)
    result = poe.associate(scores, scores.poe.iloc[7] > 0)
    assert result.table.query("associated").index.tolist() == ["g7"]
    assert "1 of 3,000 genes" in repr(result)


def test_flat_and_empty_genes_are_not_tested(scores_of):
    over = np.array([[0.0] * 4, [np.nan] * 4, [1, 1, 0, 0]])
    scores = scores_of(over * 0, over)
    table = poe.associate(scores, list("aabb")).table
    assert table["p"].dropna().index.tolist() == ["g2"]
    assert not poe.associate(scores, list("aabb"), genes=["g0"]).table["associated"].any()


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ("typo", "They have kind"),
        (["a"] * 4, "two different values"),
        (list("abcd"), "its own value"),
        (pd.Series([1, 2], index=["s0", "s0"]), "several values"),
    ],
)
def test_bad_annotations(random_scores, annotation, message):
    with pytest.raises(ValueError, match=message):
        poe.associate(random_scores(2, 4, kind=list("aabb")), annotation)


def test_small_groups_are_named():
    scores = poe.simulate(5, 12).truth
    found = poe.associate(scores, ["a"] * 6 + ["b"] * 5 + ["odd"])
    assert found.small_groups == ["odd"]
    assert "Groups of under 5 samples: odd" in repr(found)
    assert "caution" not in repr(poe.associate(scores, ["a", "b"] * 6))
