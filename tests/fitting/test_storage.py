import subprocess
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import poe_nb as poe

SAVED = Path(__file__).parent / "saved"
TABLES = ["poe", "p_over", "p_under", "denoised", "expression", "censored"]
TABLES += ["genes", "samples", "second_stage"]


def awkward_study(ids):
    counts = (
        np.random.default_rng(0).poisson(2 ** poe.simulate(40, 8).expression / 30).astype(float)
    )
    counts[0], counts[1], counts[2, 3] = 0, np.nan, np.nan
    samples = pd.DataFrame(
        {
            "text": ["01005", None, "NA", "é", "", "a", "b", "c"],
            "a/b": pd.array([1, None, 3, 4, 5, 6, 7, 8], "Int64"),
            7: [1, "two", 3.5, None, True, 6, 7, 8],
            "grade": pd.Categorical(list("lhlhlh") + [None] * 2, ["l", "m", "h"], ordered=True),
            "band": pd.cut(np.arange(8), 2),
            "seen": pd.to_datetime(["2020-01-02"] * 7 + [None]),
            "wait": pd.to_timedelta(np.arange(8), "D"),
            "nothing": None,
            "age": np.float32(np.arange(8) / 7),
            "flag": pd.array([True, None] * 4, "boolean"),
            "name": pd.array(["x", None] * 4, "string"),
        }
    ).set_axis(ids)
    return poe.Study(pd.DataFrame(counts, columns=ids), samples, name="<b>", about={"a/b": "c"})


@pytest.mark.parametrize("ids", [pd.RangeIndex(8), pd.Index(list("abcdefgh"), name="text")])
def test_a_loaded_fit_is_the_saved_one(fit, tmp_path, ids):
    study = awkward_study(ids)
    saved = fit(study, normals=list(ids[2:4]), sweeps=30, seed=np.int64(3))
    saved.samples["added later"] = 1
    saved.save(tmp_path / "fit.h5ad")
    loaded = poe.load(tmp_path / "fit.h5ad")
    for table in TABLES:
        assert_frame_equal(getattr(loaded, table), getattr(saved, table), check_exact=True)
    assert_frame_equal(loaded.study.expression, study.expression)
    assert_frame_equal(loaded.study.samples, study.samples)
    assert_frame_equal(loaded.diagnostics.genes, saved.diagnostics.genes)
    assert repr(loaded) == repr(saved)
    assert loaded.transform(study).poe.equals(saved.transform(study).poe)
    assert loaded.replay().wait().poe.equals(saved.poe)


def test_anndata_reads_the_file(small_fit, tmp_path):
    small_fit.save(tmp_path / "fit.h5ad")
    adata = anndata.read_h5ad(tmp_path / "fit.h5ad")
    assert adata.to_df("poe").T.equals(small_fit.poe)
    assert adata.var["sigma"].equals(small_fit.genes["sigma"])
    adata[::-1].write_h5ad(tmp_path / "turned.h5ad")
    with pytest.raises(ValueError, match="changed after"):
        poe.load(tmp_path / "turned.h5ad")


def test_a_file_of_format_1_still_opens_whole():
    old = poe.load(SAVED / "format-1.h5ad")
    recorded = pd.read_csv(SAVED / "format-1-poe.csv", index_col=0)
    np.testing.assert_allclose(old.poe, recorded, atol=1e-4)
    assert old.samples["known_normal"].sum() == 3
    assert old.samples["group"].cat.categories.tolist() == ["normal", "tumour"]
    tumours = ~old.samples["known_normal"].to_numpy()
    rescored = old.transform(old.study).poe.loc[:, tumours]
    assert np.nanmean(np.abs(rescored - recorded.loc[:, tumours])) < 0.02
    assert len(poe.mine(old).table)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_save_that_runs_out_of_room_leaves_the_old_file(small_fit, tmp_path):
    small_fit.save(path := tmp_path / "fit.h5ad")
    before = path.read_bytes()
    code = (
        "import resource, sys, poe_nb as poe\n"
        "fit = poe.load(sys.argv[1])\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))\n"
        "try: fit.save(sys.argv[1])\n"
        "except OSError as error: print('fit.h5ad' in str(error))"
    )
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_other_files_are_refused_with_the_reason(small_fit, tmp_path):
    small_fit.save(path := tmp_path / "fit.h5ad")
    (tmp_path / "cut.h5ad").write_bytes(path.read_bytes()[:50_000])
    anndata.AnnData(np.ones((2, 2))).write_h5ad(tmp_path / "plain.h5ad")
    with h5py.File(path, "r+") as file:
        file["uns/poe/format_version"][()] = 99
    for name, reason in (("cut", "cut short"), ("plain", "no saved fit"), ("fit", "Upgrade")):
        with pytest.raises(ValueError, match=reason):
            poe.load(tmp_path / f"{name}.h5ad")
