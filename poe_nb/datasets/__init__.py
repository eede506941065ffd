"""Six published studies that ship with the package, and three that are downloaded on first use.

Each call returns fresh studies. The data are not under the package's MIT licence: see each
study's `about`.
"""

from poe_nb.datasets.shipped import load as _load
from poe_nb.study import Study

# The shipped studies alone: whatever offers each of these must need no network.
__all__ = ["breast", "golub", "leukemia", "lung", "lymphoma", "stanford_lung"]


def lung() -> Study:
    """The Harvard lung study: 1,543 genes × 203 samples, unlogged, with a floor of 10.

    "histology" is AD (adenocarcinoma), SQ (squamous), COID (carcinoid), SCLC (small-cell)
    or NL (normal lung).
    """
    return _load("lung")


def leukemia() -> Study:
    """Adult acute lymphoblastic leukaemia: 12,625 genes × 128 samples, RMA log2.

    Annotations include "lineage" (B, T), "fusion", "sex", "age", and the outcome "relapse"
    (1 or 0) at "relapse_days" after complete remission.
    """
    return _load("leukemia")


def golub() -> Study:
    """Golub's acute leukaemias: 1,868 genes × 72 samples, unlogged, with a floor of 10.

    "subtype" is ALL-B, ALL-T or AML; "disease" and "lineage" regroup it.
    """
    return _load("golub")


def lymphoma() -> Study:
    """Alizadeh's lymphomas: 2,093 clones × 62 samples, log ratios, without symbols.

    "subtype" is DLBCL1, DLBCL2, FL or CLL; "disease" joins the first two.
    """
    return _load("lymphoma")


def breast() -> Study:
    """West's breast tumours: 1,198 genes × 49 samples, unlogged, with a floor of 10.

    "er_status" is ER+ or ER-.
    """
    return _load("breast")


def stanford_lung() -> Study:
    """The Stanford lung study: 916 clones × 73 samples, log ratios, some missing, no symbols.

    Annotations are "histology", "tissue" and "patient".
    """
    return _load("stanford_lung")


def lung_studies() -> dict[str, Study]:
    """The "harvard", "michigan" and "stanford" lung studies on 3,171 shared genes, log scale.

    Annotations include "histology" (AD is adenocarcinoma), "stage", and the outcome "dead"
    (1 or 0) at "survival_months". The files (6 MB) are downloaded once and cached. The
    environment variable POE_NB_DATA names another folder for them.
    """
    from poe_nb.datasets.lung_expression import load

    return load()
