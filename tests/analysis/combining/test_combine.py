import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import poe_nb as poe
from poe_nb.analysis.combining.reproducibility import integrative_correlation

MARKERS = [f"g{row}" for row in range(30)]
NOISE = [f"g{row}" for row in range(150, 200)]


def cohort(share, seed, samples=100, unit=1.0, blind=()):
    """Scores whose 30 markers are low in `share` of the samples, the larger class being normal.

    Six modules of 20 genes and 50 genes of noise follow. A `blind` marker has no calls.
    """
    rng = np.random.default_rng(seed)
    low = rng.permutation(samples) < share * samples
    values = rng.normal(size=(200, samples))
    values[:30] -= 6 * (low - float(share > 0.5))
    values[30:150] += np.repeat(rng.normal(size=(6, samples)), 20, axis=0)
    under, over = expit(-4 * (values + 3)), expit(4 * (values - 3))
    under[list(blind)] = over[list(blind)] = 0
    genes, ids = [f"g{row}" for row in range(200)], [f"s{t}" for t in range(samples)]
    mu = rng.normal(7, 2, 200)
    return poe.Scores(
        *(
            pd.DataFrame(x, genes, ids, np.float32)
            for x in (under, over, unit * values + mu[:, None])
        ),
        pd.DataFrame({"symbol": [gene.upper() for gene in genes], "mu": mu}, genes),
        pd.DataFrame({"low": low, "alpha": 0.0}, ids),
    )


def relabelled(scores, ids, symbols):
    tables = scores.p_under, scores.p_over, scores.expression, scores.genes.assign(symbol=symbols)
    return poe.Scores(*(table.set_axis(ids) for table in tables), scores.samples)


def accuracy(source, target, genes):
    labels = poe.profiles(source, genes).merge({"low": dict.fromkeys(genes, "under")}).apply(target)
    return (
        ((labels.labels == "low") == target.samples["low"])
        .groupby(target.samples["low"])
        .mean()
        .mean()
    )


@pytest.mark.parametrize("share", [0.55, 0.7, 0.8])
def test_a_flipped_case_mix_is_turned_and_classes_carry(share):
    a, b = cohort(0.25, 0), cohort(share, 1, unit=0.3)
    merged = poe.combine({"a": a, "b": b})
    assert sorted(merged.turned["gene"]) == sorted(MARKERS)
    assert accuracy(a, b, MARKERS[:3]) == 0.5
    assert accuracy(a, merged.part("b"), MARKERS[:3]) > 0.95
    assert merged.case_mix.loc["b", "shift"] > merged.case_mix.loc["b", "limit"]
    assert merged.case_mix.loc["b", "annotations"] == "low"


def test_the_reference_keeps_its_orientation():
    merged = poe.combine({"a": cohort(0.25, 0), "b": cohort(0.7, 1)}, reference="b")
    assert set(zip(merged.turned["study"], merged.turned["towards"], strict=True)) == {
        ("a", "over")
    }
    assert merged.studies == ["a", "b"]


def test_a_gene_whose_fit_drew_no_line_is_rescored():
    a = cohort(0.25, 0)
    merged = poe.combine({"a": a, "b": cohort(0.45, 1, unit=3, blind=[0])})
    assert merged.turned[["gene", "method"]].to_numpy().tolist() == [["g0", "rescored"]]
    assert accuracy(a, merged.part("b"), ["g0"]) > 0.95


def test_a_class_that_a_study_lacks_is_not_made_up():
    merged = poe.combine({"a": cohort(0.4, 0), "b": cohort(0, 1)}, threshold=-1)
    assert merged.turned.empty
    assert (merged.part("b").p_under.loc[MARKERS] > 0.5).to_numpy().mean() < 0.01


@pytest.mark.parametrize("seed", range(1, 5))
def test_like_case_mixes_turn_nothing(seed):
    merged = poe.combine({"a": cohort(0.3, 0), "b": cohort(0.3, seed, 60)}, threshold=-1)
    assert merged.turned.empty
    assert not merged.case_mix["differs"].any()


def test_a_fit_combined_with_itself_is_unchanged(real_fit):
    fit = real_fit("breast")
    merged = poe.combine({"a": fit, "b": fit})
    assert merged.turned.empty
    pd.testing.assert_frame_equal(merged.part("b").poe, fit.poe, check_names=False, atol=1e-6)
    assert np.allclose(merged.part("a").denoised, fit.denoised, atol=1e-4)


def test_unrelated_genes_bring_a_caution():
    a, b = (poe.simulate(300, 60, seed=seed).truth for seed in (0, 1))
    assert "few genes behave alike" in repr(poe.combine({"a": a, "b": b}))


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 99), st.integers(3, 40), st.floats(0, 1), st.floats(0, 0.6))
def test_values_stay_probabilities_and_calls_survive(seed, samples, share, missing):
    a, b = cohort(0.3, 100, 30), cohort(share, seed, samples)
    gaps = np.random.default_rng(seed).random(b.poe.shape) < missing
    gaps[40] = True
    b = poe.Scores(*(t.mask(gaps) for t in (b.p_under, b.p_over, b.expression)), b.genes, b.samples)
    merged = poe.combine({"a": a, "b": b}, threshold=-1)
    part = merged.part("b")
    assert (part.poe.isna() == gaps).all(axis=None)
    assert min(part.p_under.min(axis=None), part.p_over.min(axis=None)) >= 0
    assert (part.p_under + part.p_over).max(axis=None) <= 1 + 1e-6
    excess = (part.poe - b.poe).abs() - 0.2 * (1 - b.poe**2)
    assert excess[~merged.genes["turned"]].max(axis=None) < 1e-6
    assert merged.mixing().between(0, 1).all()


def test_integrative_correlation_is_its_definition():
    a, b = (cohort(0.3, seed, 20).residuals.to_numpy(float)[::5] for seed in (0, 1))
    pairs = enumerate(zip(np.corrcoef(a), np.corrcoef(b), strict=True))
    expected = [np.corrcoef(np.delete(x, g), np.delete(y, g))[0, 1] for g, (x, y) in pairs]
    assert np.allclose(integrative_correlation([a, b]), expected)


def test_integrative_correlation_builds_no_genes_by_genes_matrix():
    studies = list(np.random.default_rng(0).normal(size=(2, 15_000, 40)))
    tracemalloc.start()
    integrative_correlation(studies)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * studies[0].nbytes


def test_symbols_probes_and_what_was_dropped():
    a, b = cohort(0.3, 0), cohort(0.3, 1)
    symbols = [*b.genes["symbol"].str.lower()[:198], "g0", "ELSEWHERE"]
    b.p_over.iloc[198] = np.arange(100) % 2  # Its POE varies most, but it measures nothing.
    merged = poe.combine({"a": a, "b": relabelled(b, range(200), symbols)})
    assert merged.genes.loc["G0", ["row_a", "row_b"]].tolist() == ["g0", 0]
    reasons = merged.dropped.set_index(["study", "row"])["reason"].to_dict()
    assert reasons["b", 198] == "another row was chosen"
    assert reasons["b", 199] == reasons["a", "g198"] == "not in every study"
    assert len(reasons) == 400 - 2 * len(merged.genes)


def test_equal_row_numbers_of_different_genes_are_not_matched():
    a = relabelled(cohort(0.3, 0), range(200), [f"G{row}" for row in range(200)])
    b = relabelled(cohort(0.3, 1), range(200)[::-1], a.genes["symbol"].tolist())
    assert poe.combine({"a": a, "b": b}).genes.loc["G0", "row_b"] == 199


def test_the_threshold_only_selects_rows():
    fits = {"a": cohort(0.3, 0), "b": cohort(0.6, 1)}
    merged = poe.combine(fits)
    assert merged.shared["kept"][:150].all()
    strict = merged.with_threshold(0.7)
    assert not strict.shared["kept"][NOISE].any()
    assert strict.poe.equals(poe.combine(fits, threshold=0.7).poe)
    with pytest.raises(ValueError, match=r"G160 was dropped.*keep="):
        poe.profiles(strict, ["G160"])
    assert "g160" in poe.combine(fits, threshold=0.7, keep="G160").poe.index
    table = strict.across("G160")
    assert table.loc["b:s3", "separate"] == fits["b"].poe.loc["g160", "s3"]
    assert np.allclose(table.groupby("study")["z_score"].std(ddof=0), 1)


def test_the_result_works_where_a_fit_does():
    merged = poe.combine({"a": cohort(0.2, 0), "b": cohort(0.2, 1)})
    assert merged.samples.loc["b:s0", ["study", "sample_id"]].tolist() == ["b", "s0"]
    assert set(poe.mine(merged, under=0.2, over=0, sets=1).table["gene"]) <= set(MARKERS)
    assert poe.profiles(merged, "G0").against("study").loc[1].between(18, 22).all()
    poe.Heatmap(merged).close()
    mixing = merged.mixing()
    assert mixing["original"] == 1
    assert mixing["combined"] == pytest.approx(99 / 199, abs=0.08)
    x = merged.sample_map("original").groupby("study")["x"]
    assert x.min().max() > x.max().min()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "c"}, "one of a, b"),
        ({"threshold": 25}, "from -1 to 1"),
        ({"by": "x"}, "'id'"),
        ({"threshold": 1}, "Lower the threshold"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        poe.combine({"a": cohort(0.3, 0), "b": cohort(0.3, 1)}, **options)


def test_bad_studies():
    a = cohort(0.3, 0)
    with pytest.raises(TypeError, match="dict"):
        poe.combine([a, a])
    with pytest.raises(ValueError, match="two studies"):
        poe.combine({"a": a})
    with pytest.raises(ValueError, match="share 0 genes"):
        poe.combine({"a": a, "b": relabelled(a, range(200), "")})


def test_er_status_carries_between_platforms(real_fit):
    nki, vdx = real_fit("breast_nki"), real_fit("breast_vdx")
    tool = poe.profiles(nki, "ESR1").merge({"negative": {"ESR1": "under"}})
    p = tool.apply(poe.combine({"nki": nki, "vdx": vdx}).part("vdx")).probabilities["negative"]
    negative, positive = (p[vdx.samples["er"] == er].to_numpy() for er in (0, 1))
    assert np.greater.outer(negative, positive).mean() >= 0.88
    assert ((negative > 0.5).mean() + (positive <= 0.5).mean()) / 2 >= 0.8


def test_integrative_correlation_with_more_samples_than_genes():
    a, b = np.random.default_rng(0).normal(size=(2, 300, 320))
    first, second = (np.corrcoef(x)[~np.eye(300, dtype=bool)].reshape(300, -1) for x in (a, b))
    wanted = [np.corrcoef(x, y)[0, 1] for x, y in zip(first, second, strict=True)]
    assert np.allclose(integrative_correlation([a, b]), wanted)


def test_landmarks_give_nearly_what_all_samples_give(monkeypatch):
    fits = {"a": cohort(0.25, 0, 400), "b": cohort(0.7, 1, 400, unit=0.3)}
    exact = poe.combine(fits)
    shares, places = exact.mixing(), exact.sample_map()
    monkeypatch.setattr("poe_nb.analysis.combining.landmarks.MOST_LANDMARKS", 150)
    merged = poe.combine(fits)
    assert sorted(merged.turned["gene"]) == sorted(MARKERS)
    assert merged.case_mix.loc["b", "shift"] > merged.case_mix.loc["b", "limit"]
    assert np.allclose(merged.mixing(), shares, atol=0.05)
    assert abs(merged.sample_map()["x"].corr(places["x"])) > 0.98
    alike = poe.combine({"a": fits["a"], "b": cohort(0.25, 2, 400)})
    assert alike.turned.empty
    assert not alike.case_mix.loc["b", "differs"]


def test_the_map_is_the_principal_components_of_the_standardised_samples():
    merged = poe.combine({"a": cohort(0.25, 0), "b": cohort(0.7, 1)})
    values = merged.poe.to_numpy(float)
    units = (values - values.mean(axis=0)) / values.std(axis=0) / np.sqrt(len(values))
    _, sizes, axes = np.linalg.svd(units - units.mean(axis=1, keepdims=True), full_matrices=False)
    assert np.allclose(
        merged.sample_map()[["x", "y"]].abs(), abs(axes[:2].T * sizes[:2]), atol=1e-3
    )


def test_memory_is_not_quadratic_in_the_samples(monkeypatch):
    monkeypatch.setattr("poe_nb.analysis.combining.landmarks.MOST_LANDMARKS", 100)
    fits = {"a": cohort(0.25, 0, 4000), "b": cohort(0.7, 1, 4000)}
    tracemalloc.start()
    merged = poe.combine(fits)
    merged.mixing(), merged.sample_map()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000**2 * 4


def test_the_map_keeps_its_way_up_as_the_threshold_moves():
    merged = poe.combine({"a": cohort(0.5, 0), "b": cohort(0.5, 1)}, threshold=-1)
    thresholds = merged.genes["integrative_correlation"].quantile(np.linspace(0, 0.8, 12))
    maps = [merged.with_threshold(own).sample_map("z_score")["x"] for own in thresholds]
    assert (np.corrcoef(maps) > 0).all()
