"""Six published studies that ship with the package. Each call returns a fresh Study.

The data are not under the package's MIT licence: see each study's `about`.
"""

from poe_nb.datasets.shipped import load as _load
from poe_nb.study import Study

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
