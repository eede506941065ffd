import subprocess
import sys

import anndata
import numpy as np
import pandas as pd
import pytest

import poe_nb as poe


def test_importing_loads_no_heavy_library():
    code = "import sys, poe_nb; print({'numpy', 'numba', 'pandas', 'altair'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_one_seed_gives_the_same_bits_on_any_number_of_threads(fit, matrix):
    floored = matrix.clip(lower=5)
    one, three = (fit(floored, threads=threads, sweeps=40) for threads in (1, 3))
    assert one.poe.equals(three.poe)
    assert all(np.array_equal(one.draws[n], three.draws[n], equal_nan=True) for n in one.draws)
    assert not one.poe.equals(fit(floored, sweeps=40, seed=1).poe)


def test_every_kind_of_input_gives_the_same_result_with_its_own_labels(fit, matrix):
    expected = fit(matrix, sweeps=10)
    assert expected.poe.index.equals(matrix.index)
    assert expected.denoised.columns.equals(matrix.columns)
    adata = anndata.AnnData(matrix.T, obs=pd.DataFrame({"alpha": "mine"}, matrix.columns))
    for data in (matrix.to_numpy(), matrix.astype(str), adata):
        found = fit(data, sweeps=10)
        np.testing.assert_allclose(found.poe, expected.poe, atol=1e-6)
    assert (found.samples["alpha_given"] == "mine").all()


def test_the_input_is_neither_changed_nor_shared(fit, matrix):
    study = poe.Study(matrix)
    found = fit(study, sweeps=10)
    assert study.expression.equals(matrix)
    study.expression.iloc[0] = 0
    assert found.study.expression.equals(matrix)


def test_the_bar_shows_the_time_left(matrix, capsys):
    poe.fit(matrix, sweeps=30, pace=50)
    shown = "".join(capsys.readouterr())
    assert "s left" in shown
    assert "30/30" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": -1}, "`seed`"),
        ({"sweeps": 2.5}, "`sweeps`"),
        ({"k": 0}, "`k`"),
        ({"scale": "linear"}, "`scale`"),
        ({"floor": "low"}, "`floor`"),
        ({"floor": 9, "ceiling": 5}, "`floor`"),
        ({"floor": 100}, "`floor`"),
        ({"threads": 0}, "`threads`"),
        ({"pace": 0}, "`pace`"),
        ({"normals": ["sample01", "nobody"]}, "`normals` names nobody"),
        ({"normals": np.ones(60, bool)}, "every sample"),
    ],
)
def test_a_bad_argument_is_named(fit, matrix, options, message):
    with pytest.raises(ValueError, match=message):
        fit(matrix, **options)


def test_too_little_or_too_much_data_is_refused(fit, matrix):
    for few in (matrix.iloc[:, :3], matrix.iloc[:4], matrix.iloc[:0], matrix * 0):
        with pytest.raises(ValueError, match="at least 10 genes"):
            fit(few)
    with pytest.raises(ValueError, match="Sample sample07 has no measured value"):
        fit(matrix.assign(sample07=np.nan))
    with pytest.raises(MemoryError, match="fewer genes"):
        fit(np.broadcast_to(1.0, (10**6, 10**6)))


@pytest.mark.parametrize("seed", range(12))
def test_odd_small_matrices_give_probabilities(fit, seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(20, 50), rng.integers(8, 30)
    values = rng.standard_t(rng.choice([1, 3, 30]), shape) * 10.0 ** rng.integers(
        -3, 3, (shape[0], 1)
    )
    values = np.round(values.clip(lower := rng.choice([-np.inf, -1, 0])), rng.choice([3, 9]))
    values[rng.random(shape) < 0.1] = np.nan
    found = fit(values, sweeps=40, normals=[0, 1] if seed % 2 else None)
    assert (found.poe.isna().to_numpy() == np.isnan(values)).all(), lower
    assert np.nanmin([found.p_over, found.p_under]) >= 0
    assert np.nanmax(found.p_over + found.p_under) <= 1 + 1e-6
    assert np.isfinite(found.second_stage.to_numpy()).all()
