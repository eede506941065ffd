import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poe_nb as poe
from poe_nb.fitting.preprocess import learn_preprocessing
from poe_nb.fitting.scale import detect_scale

LOGS = poe.simulate(500, 50, seed=0).expression.to_numpy()
DEPTH = np.geomspace(0.3, 3, 50)
COUNTS = np.random.default_rng(0).poisson(2 ** (1.5 * LOGS - 6) * DEPTH).astype(float)
NOISY = 2**LOGS + np.random.default_rng(0).normal(0, 80, LOGS.shape)
CPM = 1e6 * COUNTS / COUNTS.sum(axis=0)
RATIOS = LOGS - LOGS.mean(axis=1, keepdims=True)
LOG_FORMS = [LOGS, RATIOS, LOGS.clip(6), np.round(LOGS), np.log2(COUNTS + 1), np.log1p(CPM / 100)]
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@seeded
@given(st.sampled_from(range(len(LOG_FORMS))), st.floats(0.01, 2), st.floats(-10, 10))
def test_log_data_is_never_logged_again(form, factor, shift):
    assert detect_scale(LOG_FORMS[form]) == "log"
    assert detect_scale(factor * LOG_FORMS[form] + shift) == "log"


@seeded
@given(st.sampled_from(range(5)), st.floats(-3, 3))
def test_intensities_are_treated_alike_in_any_unit(form, power):
    raw = [2**LOGS, NOISY, NOISY.clip(20), CPM, 2**RATIOS][form]
    first, second = (learn_preprocessing(x).apply(x) for x in (raw, raw * 10**power))
    np.testing.assert_allclose(second[0] - first[0], power * np.log2(10), atol=1e-4)
    assert (first[1] == second[1]).all()


def test_counts_are_freed_of_depth_and_zeros_are_censored():
    steps = learn_preprocessing(COUNTS)
    values, sides = steps.apply(COUNTS)
    assert steps.scale == "counts"
    assert ((sides < 0) == (COUNTS == 0)).all()
    assert np.ptp(np.median(values - values.mean(axis=1, keepdims=True), axis=0)) < 0.4


def test_an_offset_is_added_only_where_noise_was():
    assert learn_preprocessing((2**LOGS).clip(50)).offset == 0
    assert 40 < learn_preprocessing(NOISY.clip(10)).offset < 1000


def test_floors_of_the_study_a_gene_or_a_sample_are_found():
    for floor in (6, np.quantile(LOGS, 0.2, axis=1, keepdims=True), np.linspace(5, 6, 50)):
        raw = np.maximum(LOGS, floor)
        assert ((learn_preprocessing(raw).apply(raw)[1] < 0) == (floor >= LOGS)).all()
    assert not learn_preprocessing(LOGS).apply(LOGS)[1].any()


def test_arguments_override_and_the_summary_tells(fit):
    assert "raw counts" in repr(fit(COUNTS, sweeps=5))
    forced = fit(LOGS, scale="intensities", floor=5, ceiling=9, sweeps=5)
    np.testing.assert_allclose(forced.expression, np.log2(LOGS.clip(5, 9)), atol=1e-5)
    assert (forced.censored.to_numpy() == (LOGS >= 9).astype(int) - (LOGS <= 5)).all()
    assert not fit(LOGS.clip(6), floor=None, sweeps=5).censored.any(axis=None)
    with pytest.raises(ValueError, match="scale='log'"):
        fit(-np.abs(LOGS), scale="counts")


def test_one_stray_cell_changes_neither_the_scale_nor_the_floor():
    logs, intensities = LOGS.copy(), 2**LOGS
    logs[3, 4], intensities[3, 4] = 999, -999
    assert detect_scale(logs) == "log"
    assert np.count_nonzero(learn_preprocessing(intensities).apply(intensities)[1]) <= 2


def test_an_unlogged_sample_among_logged_ones_is_named(fit):
    mixed = LOGS.copy()
    mixed[:, 7] = 2 ** mixed[:, 7]
    with pytest.raises(ValueError, match="values of 7 spread"):
        fit(mixed)


def test_scanpy_s_logarithm_of_real_counts_is_not_logged_again(real_fit):
    raw = real_fit("crc_tcga_rnaseq").study.expression.to_numpy()
    assert detect_scale(np.log1p(1e4 * raw / raw.sum(axis=0))) == "log"
    assert detect_scale(100 * raw / raw.sum(axis=0)) == "intensities"


def test_a_floor_with_a_little_jitter_is_still_a_floor():
    raw = LOGS.clip(6) + np.random.default_rng(0).normal(0, 0.003, LOGS.shape)
    floor = learn_preprocessing(raw).apply(raw)[1] < 0
    assert floor[LOGS < 6].mean() > 0.999
    assert not floor[LOGS > 6.15].any()
