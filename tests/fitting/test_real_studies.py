"""Default fits of published studies."""

import numpy as np
import pytest

STUDIES = [
    *("lung", "leukemia", "golub", "lymphoma", "breast", "stanford_lung"),
    *("dlbcl_rosenwald", "crc_tcga_rnaseq", "breast_nki", "breast_vdx"),
]


@pytest.mark.parametrize("name", STUDIES)
def test_the_seed_does_not_matter(real_fit, rms, name):
    first, second = real_fit(name), real_fit(name, seed=1)
    assert ((first.poe - second.poe).abs().mean(axis=1) > 0.1).mean() <= 0.003
    assert rms(first.poe, second.poe) <= 0.025
    assert first.diagnostics.verdict.startswith("Settled")


@pytest.mark.parametrize("name", STUDIES)
def test_a_larger_residual_is_not_less_abnormal(real_fit, name):
    found = real_fit(name)
    order = np.argsort(found.residuals.to_numpy(), axis=1)
    scores = np.take_along_axis(found.poe.where(found.censored == 0).to_numpy(), order, axis=1)
    assert np.nanmax(np.fmax.accumulate(scores, axis=1) - scores) <= 0.001


@pytest.mark.parametrize("name", ["lung", "golub", "breast", "crc_tcga_rnaseq"])
def test_genes_mostly_on_the_floor_are_not_called_there(real_fit, name):
    found = real_fit(name)
    floor = found.censored < 0
    mostly = floor.mean(axis=1) > 0.5
    called = (floor & (found.poe.abs() > 0.5)).sum(axis=1) / floor.sum(axis=1)
    assert mostly.sum() > 50
    assert called[mostly].max() < 0.02


@pytest.mark.parametrize(
    ("gene", "annotation", "group", "state"),
    [("CD3D", "lineage", "T", 1), ("RPS4Y1", "sex", "F", -1)],
)
def test_leukaemia_markers(real_fit, gene, annotation, group, state):
    found = real_fit("leukemia")
    scores, labels = found.poe.loc[found.gene_id(gene)], found.samples[annotation]
    assert state * scores[labels == group].mean() >= 0.85
    assert scores[labels.notna() & (labels != group)].abs().mean() <= 0.25


@pytest.mark.parametrize(
    ("gene", "group"), [("KRT5", "SQ"), ("TP63", "SQ"), ("CHGA", "COID"), ("AGER", "NL")]
)
def test_lung_markers(real_fit, gene, group):
    found = real_fit("lung")
    scores, histology = found.poe.loc[found.gene_id(gene)], found.samples["histology"]
    assert scores[histology == group].mean() >= 0.75
    assert (scores[histology == "AD"].abs() > 0.5).mean() < 0.3


def test_mlh1_is_under_in_unstable_tumours(real_fit):
    found = real_fit("crc_tcga_rnaseq")
    means = found.poe.loc[found.gene_id("MLH1")].groupby(found.samples["MSI"]).mean()
    assert means.min() < -0.6
    assert means.idxmin() != "MSS"
    assert abs(means["MSS"]) < 0.15


def test_the_unit_of_intensities_does_not_matter(real_fit, fit, rms):
    lung = real_fit("lung")
    assert rms(fit(100 * lung.study.expression).poe, lung.poe) <= 0.025


def test_normal_lung_anchors_the_fit(real_fit, fit):
    found = fit(real_fit("lung").study, normals={"histology": "NL"})
    histology = found.samples["histology"]
    assert found.poe.loc[found.gene_id("AGER"), histology != "NL"].mean() < -0.9
    assert (found.poe.loc[:, histology == "NL"].abs() > 0.5).to_numpy().mean() < 0.01
