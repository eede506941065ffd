from ast import literal_eval
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import poe_nb as poe
from poe_nb.analysis.kappa import kappa
from poe_nb.analysis.states import state_probabilities

PLANTED = [{f"g{row}" for row in range(start, start + 8)} for start in (0, 8, 16, 24)]


def planted_calls(rng, genes, samples):
    """Independent calls in most genes, and one pattern of 5% and 15% in each planted set."""
    rates = np.minimum(expit(rng.normal([-3, -2.5], 0.8, (genes, 2))), 0.3)
    draw = rng.random((genes, samples))
    calls = (draw > 1 - rates[:, 1:]) * 1 - (draw < rates[:, :1])
    for start in (0, 8, 16, 24):
        place = rng.permutation(samples) / samples
        calls[start : start + 8] = (place >= 0.85) * 1 - (place < 0.05)
    return calls


@pytest.fixture(scope="module")
def planted(scores_of):
    def make(genes=600, samples=100, missing=0.0):
        rng = np.random.default_rng(1)
        calls = planted_calls(rng, genes, samples)
        sure = rng.beta(0.05, 1, calls.shape)
        value = np.where(calls, calls * (1 - sure), rng.choice([-0.5, 0.5], calls.shape) * sure)
        value[rng.random(calls.shape) < missing] = np.nan
        return scores_of(np.maximum(-value, 0), np.maximum(value, 0))

    return make


@pytest.fixture(scope="module")
def scores(planted):
    return planted()


@pytest.fixture(scope="module")
def miner(scores):
    return poe.Miner(scores)


def members(found):
    return [set(found.genes(number)) for number in found.sets.index]


@pytest.mark.parametrize(
    "shape", [{}, {"missing": 0.15}, {"genes": 12000, "samples": 300}], ids=str
)
def test_planted_sets_are_found(planted, shape):
    assert sorted(members(poe.mine(planted(**shape))), key=PLANTED.index) == PLANTED


def test_planted_sets_are_found_from_raw_values():
    rng = np.random.default_rng(0)
    calls = planted_calls(rng, 3000, 200)
    # As in the model, an abnormal value is uniform from zero, so many cannot be told from noise.
    values = np.where(calls, calls * rng.uniform(0, 12, calls.shape), rng.normal(size=calls.shape))
    values = values * rng.uniform(0.3, 0.6, (3000, 1)) + rng.normal(7, 1.5, (3000, 1))
    data = pd.DataFrame(values, index=[f"g{row}" for row in range(3000)])
    found = members(poe.mine(poe.fit(data, progress=False)))
    hits = [max(len(genes & truth) for genes in found) for truth in PLANTED]
    assert min(hits) >= 7
    assert sum(hits) > 0.9 * sum(map(len, found))


def test_one_setting_finds_the_lung_subtypes_without_labels():
    lung = poe.datasets.lung()
    fit = poe.fit(poe.Study(lung.expression, genes=lung.genes), progress=False)
    found = poe.mine(fit, under=0, over=0.1)
    markers = {"SQ": {"TP63", "KRT5"}, "COID": {"CHGA", "INSM1"}, "NL": {"AGER", "FCN3", "TEK"}}
    for histology, symbols in markers.items():
        inside = (lung.samples["histology"] == histology).to_numpy()
        poes = found.patterns.to_numpy()
        auc = (poes[:, inside, None] > poes[:, None, ~inside]).mean(axis=(1, 2))
        assert auc.max() > 0.9
        assert symbols & set(found.table.loc[found.table["set"] == auc.argmax() + 1, "symbol"])


def test_the_tables_describe_the_sets(scores, miner):
    found = miner.mine()
    assert list(found.table) == [
        *("set", "gene", "symbol", "description", "score", "coherence", "agreement")
    ]
    seeds = found.table.groupby("set").first()
    assert seeds["gene"].tolist() == found.sets["seed"].tolist()
    assert seeds["score"].is_monotonic_decreasing
    np.testing.assert_allclose(seeds["agreement"], seeds["coherence"], atol=1e-5)
    np.testing.assert_allclose(found.sets[["under", "over"]], [[0.05, 0.15]] * 4)
    logs = found.sets.loc[2, ["log_q", "log_all_agree"]].tolist()
    assert logs == pytest.approx(poe.set_agreement(scores, found.genes(2)))
    assert scores.poe.loc[found.genes(3), found.sample_order(3)].mean().diff().min() > -1e-6
    assert found.patterns.loc[1, found.sample_order()].round().is_monotonic_increasing
    assert seeds.loc[1, "symbol"] in repr(found)


def test_lone_seeds_come_last(miner):
    assert miner.mine(sets=6, agreement=0.5).sets["genes"].tolist() == [8, 8, 8, 8, 1, 1]


def test_neither_mirror_images_nor_probes_of_one_gene_are_company(scores_of):
    calls = np.zeros((12, 40))
    calls[:4, :4], calls[4:7, :4] = 1, -1
    calls[7:, 10:15] = 1
    scores = scores_of(calls < 0, calls > 0, symbols=list("AAAABCDEFGHI"))
    assert poe.mine(scores, 0, 0.1, sets=2).table["symbol"].tolist() == list("EFGHIAAAA")


def test_a_large_group_gives_one_set_only(miner):
    found = members(miner.mine(size=4))
    assert [sum(genes < truth for genes in found) for truth in PLANTED] == [1] * 4


def test_a_gene_list_limits_the_search(miner):
    found = miner.mine(sets=1, genes=["g8", "G9", " g10", "g500", "TYPO"])
    assert members(found) == [{"g8", "g9", "g10"}]
    assert found.absent == ["TYPO"]
    assert "TYPO" in repr(found)


def test_named_seeds_lead_whatever_their_proportions(miner):
    found = miner.mine(0.4, 0.01, 1, seeds=["G17", "g3"])
    assert found.sets["seed"].tolist() == ["g17", "g3"]
    assert members(found) == [PLANTED[2], PLANTED[0]]


def test_a_pinned_set_survives_any_setting_and_is_not_repeated(miner):
    pin = ["g2", "g1", "g5"]
    assert miner.mine(0.3, 0, size=2, agreement=1, coherence=1, pinned=[pin]).genes(1) == pin
    assert sorted(members(miner.mine(pinned=[pin]))[1:], key=PLANTED.index) == PLANTED[1:]


def test_a_dropped_set_does_not_come_back_under_another_seed(miner):
    assert not PLANTED[0] & set(miner.mine(size=3, dropped="g4").table["gene"])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    under=st.floats(0, 0.5),
    over=st.floats(0, 0.5),
    size=st.integers(1, 12),
    coherence=st.floats(0, 1),
    agreement=st.floats(0, 1),
    choices=st.sampled_from([{}, {"dropped": ["g0"]}, {"genes": [f"G{n}" for n in range(99)]}]),
)
def test_any_setting_keeps_its_promises(
    scores, miner, under, over, size, coherence, agreement, choices
):
    found = miner.mine(under, over, size=size, coherence=coherence, agreement=agreement, **choices)
    table = found.table
    assert table["gene"].is_unique
    assert (found.sets["genes"] <= size).all()
    assert (table["coherence"] >= coherence - 1e-6).all()
    assert (table.loc[table["set"].duplicated(), "agreement"] >= agreement - 1e-9).all()
    rows = [scores.genes.index.get_indexer(list(genes)) for genes in members(found)]
    for a, b in combinations([state_probabilities(scores, r).mean(axis=1) for r in rows], 2):
        most = np.sqrt(kappa(a, a[:, None]) * kappa(b, b[:, None]))
        assert kappa(a, b[:, None]) <= min(0.35, 0.7 * most.item()) + 1e-9
    again = poe.mine(scores, **literal_eval(repr(found.settings)))
    pd.testing.assert_frame_equal(again.table, table, check_exact=True)


def test_flat_and_empty_genes_give_no_set(scores_of):
    p = np.array([[0] * 5, [0] * 5, [np.nan] * 5])
    miner = poe.Miner(scores_of(p, p))
    found = miner.mine()
    assert found.table.empty
    assert len(found.sample_order()) == 5
    assert "lower `coherence`" in repr(found)
    with pytest.raises(ValueError, match="g2 has no values"):
        miner.mine(seeds="g2")


def test_the_map_counts_calls_among_observed_samples(scores_of):
    scores = scores_of([[0.9, 0, 0, 0, np.nan]], [[0, 0.6, 1, 0.4, np.nan]])
    assert poe.Miner(scores).genes.loc["g0", ["under", "over"]].tolist() == [0.25, 0.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": 15}, "15% is 0.15"),
        ({"under": np.nan}, "`under` must be"),
        ({"under": 0.6, "over": 0.6}, "add up to 1.2"),
        ({"sets": 0}, "whole number"),
        ({"size": 2.5}, "whole number"),
        ({"genes": ["nope"]}, "Nothing in `genes`"),
        ({"seeds": "nope"}, "No gene"),
        ({"seeds": "g1", "pinned": [["g0", "g1"]]}, "one set only"),
        ({"pinned": [[]]}, "empty set"),
        ({"pinned": ["g0", "g1"]}, "list of sets"),
    ],
)
def test_bad_settings(miner, options, message):
    with pytest.raises(ValueError, match=message):
        miner.mine(**options)


def test_a_study_must_be_fitted_first():
    with pytest.raises(TypeError, match=r"poe\.fit"):
        poe.mine(poe.Study(pd.DataFrame([[1.0, 2.0]])))


def test_a_perfect_gene_without_company_is_named_as_lone(scores, scores_of):
    under, over = scores.p_under.to_numpy(copy=True), scores.p_over.to_numpy(copy=True)
    under[99], over[99] = np.arange(100) % 20 == 0, np.arange(100) % 20 >= 17
    found = poe.mine(scores_of(under, over), sets=3)
    assert found.lone.index[0] == "g99"
    assert not set(found.lone.index) & set(found.table["gene"])
    assert "g99" not in poe.mine(scores_of(under, over), seeds="g99").lone.index
