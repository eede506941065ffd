import anndata
import numpy as np
import openpyxl
import pandas as pd
import pytest

import poe_nb as poe


@pytest.fixture
def scores():
    genes = pd.DataFrame({"symbol": ["@A", "NA"], "mu": [1.0, 2.0]}, ["=1+1", "007"])
    samples = pd.DataFrame({"alpha": 0.0, "note": ["=2+2", None, "-"]}, ["01005", "+b", 3])

    def matrix(*rows):
        return pd.DataFrame(rows, genes.index, samples.index, np.float32)

    under, over = matrix([0.5, 0, 0], [0, np.nan, 0]), matrix([0, 0.1, 1], [0, np.nan, 0.25])
    return poe.Scores(under, over, matrix([1, 2, 3], [4, np.nan, 6]), genes, samples)


def test_tidy_has_a_row_for_each_cell(scores):
    table = scores.tidy().set_index(["gene", "sample"])
    assert len(table) == 6
    assert table.loc[("007", 3), ["symbol", "expression", "poe"]].tolist() == ["NA", 6, 0.25]
    one = scores.tidy("@A", annotations=True)
    assert one[["gene", "poe", "note"]].iloc[0].tolist() == ["=1+1", -0.5, "=2+2"]
    assert len(one) == 3


def test_anndata_has_layers_of_its_own(scores, tmp_path):
    scores.to_anndata().layers["poe"][:] = 9
    scores.export(tmp_path / "s.h5ad")
    adata = anndata.read_h5ad(tmp_path / "s.h5ad")
    assert list(adata.obs_names) == ["01005", "+b", "3"]
    np.testing.assert_allclose(adata.layers["poe"][:, 0], [-0.5, 0.1, 1])


def test_csv_holds_no_formula(scores, tmp_path):
    scores.export(path := tmp_path / "s.csv")
    lines = ["gene,symbol,01005,'+b,3", "'=1+1,'@A,-0.5,0.1,1", "007,NA,0,,0.25"]
    assert path.read_text().splitlines() == lines
    scores.export(path, "samples")
    assert path.read_text().splitlines()[1:] == ["01005,0,'=2+2", "'+b,0,", "3,0,-"]


def test_excel_keeps_labels_as_text(scores, tmp_path):
    scores.export(tmp_path / "s.xlsx")
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    assert book.sheetnames == ["poe", "p_under", "p_over", "denoised", "genes", "samples"]
    assert list(book["poe"].values)[1:] == [
        ("=1+1", "@A", -0.5, 0.1, 1),
        ("007", "NA", 0, None, 0.25),
    ]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_gct_reads_back(scores, tmp_path):
    scores.export(tmp_path / "s.gct", "p_over")
    back = poe.read(tmp_path / "s.gct").expression
    assert list(back.index) == ["=1+1", "007"]
    np.testing.assert_allclose(back, scores.p_over)


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [("s.txt", None, "end its name"), ("s.gct", "genes", "one of"), ("s.h5ad", "poe", "every")],
)
def test_a_refusal_writes_nothing(scores, tmp_path, name, table, message):
    with pytest.raises(ValueError, match=message):
        scores.export(tmp_path / name, table)
    assert not list(tmp_path.iterdir())
