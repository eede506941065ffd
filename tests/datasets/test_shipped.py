from pathlib import Path

import numpy as np
import pytest

from poe_nb import datasets

PUBLISHED = {
    "lung": ((1543, 203), "histology", {"AD": 139, "SQ": 21, "COID": 20, "NL": 17, "SCLC": 6}),
    "leukemia": ((12625, 128), "lineage", {"B": 95, "T": 33}),
    "golub": ((1868, 72), "subtype", {"ALL-B": 38, "AML": 25, "ALL-T": 9}),
    "lymphoma": ((2093, 62), "disease", {"DLBCL": 42, "CLL": 11, "FL": 9}),
    "breast": ((1198, 49), "er_status", {"ER+": 25, "ER-": 24}),
    "stanford_lung": (
        (916, 73),
        "tissue",
        {"tumour": 61, "lymph node": 6, "normal lung": 5, "fetal lung": 1},
    ),
}


@pytest.mark.parametrize("name", datasets.__all__)
def test_each_study_is_complete_and_credited(name):
    study = getattr(datasets, name)()
    shape, column, counts = PUBLISHED[name]
    assert study.expression.shape == shape
    assert study.samples[column].value_counts().to_dict() == counts
    assert list(study.genes) == ["symbol", "description"]
    assert all(isinstance(label, str) for label in [*study.genes.index, *study.samples.index])
    assert set(study.about) == {"platform", "citation", "terms", "changes"}
    licence = study.about["terms"].split(",")[0].removesuffix("-only").removesuffix("-or-later")
    assert (Path(datasets.__file__).parent / "licenses" / f"{licence}.txt").stat().st_size > 5000


@pytest.mark.parametrize(
    ("name", "symbol", "column", "highest"),
    [
        ("lung", "KRT5", "histology", "SQ"),
        ("lung", "CHGA", "histology", "COID"),
        ("lung", "AGER", "histology", "NL"),
        ("leukemia", "CD3D", "lineage", "T"),
        ("leukemia", "RPS4Y1", "sex", "M"),
        ("leukemia", "PBX1", "fusion", "E2A/PBX1"),
        ("golub", "MPO", "subtype", "AML"),
        ("breast", "ESR1", "er_status", "ER+"),
    ],
)
def test_known_markers_show_that_labels_and_values_line_up(name, symbol, column, highest):
    study = getattr(datasets, name)()
    values = study.expression.loc[study.gene_id(symbol)]
    inside = study.samples[column] == highest
    assert np.greater.outer(values[inside].to_numpy(), values[~inside].to_numpy()).mean() > 0.85


def test_values_are_as_published():
    assert datasets.lung().expression.iloc[0, :2].tolist() == [121.62, 50.53]
    assert datasets.leukemia().expression.loc["1000_at", "01005"] == pytest.approx(7.597323)
    assert np.isnan(datasets.stanford_lung().expression.to_numpy()).mean().round(3) == 0.024


def test_the_leukaemia_outcome():
    outcome = datasets.leukemia().samples[["relapse", "relapse_days"]].dropna()
    assert (len(outcome), outcome["relapse"].sum()) == (88, 64)
    assert outcome.loc["01010", "relapse_days"] == 62  # 27 June to 28 August 2000


def test_editing_a_study_does_not_change_the_next_one():
    study = datasets.breast()
    study.expression.iloc[0, 0] = -1
    assert datasets.breast().expression.iloc[0, 0] == 15
