import numpy as np
import pandas as pd
import pytest

import poe_nb as poe
from poe_nb.study import as_study
from poe_nb.study.ranks import row_quantile


@pytest.fixture
def table():
    return pd.DataFrame([[1, 2, 3], [1, 5, 9], [4, 4, 5]], ["p1", "p2", "p3"], ["7", "8", "9"])


def test_annotations_are_matched_by_id(table):
    clinical = pd.DataFrame({"age": [90, 70, 80, 60]}, [9, 7, 8, 6])
    assert poe.Study(table, clinical).samples["age"].to_dict() == {"7": 70, "8": 80, "9": 90}
    with pytest.raises(ValueError, match="`samples` has no row for 9"):
        poe.Study(table, clinical.iloc[1:])


def test_a_symbol_picks_its_most_variable_row(table):
    study = poe.Study(table, genes=pd.DataFrame({"symbol": ["TP63", "TP63", None]}, table.index))
    assert [study.gene_id(name) for name in ("TP63", "tp63", "p1", "p3")] == [
        "p2",
        "p2",
        "p1",
        "p3",
    ]
    with pytest.raises(ValueError, match="Did you mean TP63"):
        study.gene_id("TP36")


def test_repeated_genes_are_told_apart_and_repeated_samples_refused(table):
    study = poe.Study(table.set_axis(["A", "A", "A#2"]))
    assert study.genes.index.is_unique
    assert study.genes["symbol"].tolist() == ["A", "A", "A#2"]
    with pytest.raises(ValueError, match="repeats of x"):
        poe.Study(table.set_axis(list("xxy"), axis=1))


@pytest.mark.parametrize(("cell", "message"), [("high", "has 'high'"), (-np.inf, "is infinite")])
def test_a_bad_cell_is_named(table, cell, message):
    table = table.astype(object)
    table.loc["p2", "8"] = cell
    with pytest.raises(ValueError, match=f"Gene 'p2' {message} in sample '8'"):
        poe.Study(table)


def test_masked_and_nullable_cells_are_missing(table):
    for data in (table.astype("Int64").mask(table == 5), np.ma.masked_equal(table.to_numpy(), 5)):
        assert (as_study(data).expression.isna().to_numpy() == (table == 5)).all(axis=None)


def test_labels_stay_text_in_the_summary(table):
    assert "<img" not in poe.Study(table, name="<img src=x>")._repr_html_()


@pytest.mark.parametrize("q", [0, 0.3, 0.5, 1])
def test_row_quantile_matches_numpy(q):
    values = np.random.default_rng(0).normal(size=(30, 11))
    values[values > 0.8] = np.nan
    np.testing.assert_allclose(row_quantile(values, q), np.nanquantile(values, q, axis=1))
