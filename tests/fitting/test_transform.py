import numpy as np
import pytest

import poe_nb as poe


def test_held_out_samples_score_close_to_their_truth(fit, rms):
    study = poe.simulate(1000, 220, seed=5)
    found = fit(study.expression.iloc[:, :200])
    scored = found.transform(study.expression.iloc[:, 200:] + 2)
    assert rms(scored.poe, study.truth.poe.iloc[:, 200:]) < 0.06
    assert (scored.samples["alpha"] - study.truth.samples["alpha"]).dropna().std() < 0.03


@pytest.mark.parametrize("name", ["lung", "breast", "crc_tcga_rnaseq", "dlbcl_rosenwald"])
def test_fitted_samples_score_as_in_the_fit_whatever_their_company(real_fit, rms, name):
    found = real_fit(name)
    new = found.study.expression.iloc[:, :15]
    together = found.transform(new)
    assert rms(together.poe, found.poe.iloc[:, :15]) < 0.03
    alone = found.transform(new.iloc[::-1, 3])
    assert alone.poe.iloc[:, 0].equals(together.poe.iloc[:, 3])


@pytest.mark.parametrize("name", ["lung", "crc_tcga_rnaseq"])
def test_a_brighter_or_deeper_sample_scores_the_same(real_fit, rms, name):
    found = real_fit(name)
    new = found.study.expression.iloc[:, :4]
    tripled, plain = (found.transform(x).poe for x in (3 * new, new))
    # Tripling a handful of reads makes them better evidence, so those genes rightly change.
    genes = (found.study.expression.median(axis=1) >= 50) | (name == "lung")
    assert rms(tripled[genes], plain[genes]) < 0.02


def test_far_values_are_abnormal_and_absent_genes_missing(small_fit, matrix):
    sample = matrix.iloc[:-5, 0].copy()
    sample.iloc[:2] = 1e4, -1e4
    sample["stranger"] = 1.0
    scores = small_fit.transform(sample).poe.iloc[:, 0]
    assert scores.index.equals(matrix.index)
    assert scores.iloc[:2].tolist() == pytest.approx([1, -1], abs=1e-4)
    assert scores.isna().tolist() == [False] * 295 + [True] * 5


def test_another_platform_is_refused(small_fit, matrix, real_fit):
    other_levels = poe.simulate(300, 60, seed=2).expression
    ratios = matrix.sub(matrix.mean(axis=1), axis=0)
    for new in (
        other_levels,
        ratios,
        2**matrix,
        np.log(2) * matrix,
        matrix.add_prefix("x", axis=0),
    ):
        with pytest.raises(ValueError, match="combine"):
            small_fit.transform(new)
    lung = real_fit("lung")
    with pytest.raises(ValueError, match="logged or unlogged"):
        lung.transform(np.log2(lung.study.expression.iloc[:, :3]))
    with pytest.raises(ValueError, match="no gene ids"):
        small_fit.transform(matrix.to_numpy())
