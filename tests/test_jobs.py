"""Three whole analyses of real studies, through the plain functions."""

import pandas as pd
import pytest

import poe_nb as poe

BREAST_GENES = ["ESR1", "GATA3", "ERBB2"]
BREAST_CLASSES = {"HER2": {"ERBB2": "over"}, "ER-": {"ESR1": "under"}}


def test_colorectal_subtypes_follow_msi_and_reach_a_paper(real_fit, tmp_path):
    fit = real_fit("crc_tcga_rnaseq")
    found = poe.mine(fit, seeds="MLH1", sets=1)
    assert "EPM2AIP1" in found.table["symbol"].tolist()  # It shares MLH1's promoter.
    genes = ["MLH1", "AXIN2", "RNF43"]
    rules = {"MSI-like": [{"MLH1": "under"}, {"AXIN2": "under", "RNF43": "under"}]}
    classes = poe.profiles(fit, genes).merge(rules).apply(fit)
    against = poe.crosstab(fit, classes, "MSI")
    assert against.counts.loc["MSI-like", "MSIH"] >= 11  # Of 13.
    assert against.counts.loc["MSI-like", "MSS"] <= 4  # Of 61.
    assert against.p < 0.001

    against.export(tmp_path / "table.xlsx")
    table = pd.read_excel(tmp_path / "table.xlsx", index_col=0)
    assert table.loc["all", "MSI MSIH"] == "13 (14%)"
    assert table.index[-1].startswith("p ")
    poe.plots.profiles(fit, genes, tracks=[classes.labels, "MSI"], most=9).save(tmp_path / "f.svg")
    figure = (tmp_path / "f.svg").read_text("utf-8")
    assert all(f">{words}<" in figure for words in ("MSI-like", "MSIH", "all normal (14)"))


def test_lymphomas_that_lose_hla_do_worse_and_gaps_lose_no_patient(real_fit):
    fit = real_fit("dlbcl_rosenwald")
    profiles = poe.profiles(fit, ["HLA-DRA", "MAPK10", "FN1"])
    assert profiles.best["missing"].gt(0).any()
    classes = profiles.merge({"HLA lost": {"HLA-DRA": "under"}}).apply(fit)
    survival = poe.kaplan_meier(fit, classes, "survival_years", "dead")
    assert survival.table[["samples", "events"]].sum().tolist() == [235, 133]
    assert survival.log_rank.p < 0.01
    assert survival.table.loc["HLA lost", "median"] < survival.table.loc["other", "median"] / 2


def er_agreement(classes, samples):
    """Among the samples outside the HER2 class, the share whose class is their ER status."""
    labels = classes[classes != "HER2"]
    return ((labels == "ER+") == (samples["er"][labels.index] == 1)).mean()


def test_breast_classes_are_saved_applied_singly_and_carried(real_fit, tmp_path):
    nki, vdx = real_fit("breast_nki").study, real_fit("breast_vdx")
    known, later = nki.expression.iloc[:, :120], nki.expression.iloc[:, 120:]
    first = poe.fit(poe.Study(known, nki.samples, nki.genes), progress=False)
    first.save(tmp_path / "fit.h5ad")
    built = poe.profiles(first, BREAST_GENES).merge(BREAST_CLASSES, rest="ER+")
    built.save(tmp_path / "classes.json")

    fit, tool = poe.load(tmp_path / "fit.h5ad"), poe.Classifier.load(tmp_path / "classes.json")
    singly = pd.concat(tool.apply(fit.transform(values)).table for _, values in later.items())
    together = built.apply(first.transform(later)).table
    assert singly["class"].tolist() == together["class"].tolist()
    assert singly["probability"].tolist() == pytest.approx(together["probability"].tolist())
    assert er_agreement(singly["class"], nki.samples) > 0.85

    unaligned = tool.apply(vdx)
    assert "poe.combine" in unaligned.caution
    carried = tool.apply(poe.combine({"nki": fit, "vdx": vdx}).part("vdx"))
    assert carried.caution == ""
    assert er_agreement(carried.labels, vdx.samples) > 0.8
    assert er_agreement(unaligned.labels, vdx.samples) < 0.7
