"""Whether two studies hold different kinds of patients. It is reported, and changes no value."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.combining.counterparts import counterparts, weights
from poe_nb.analysis.combining.landmarks import landmarks
from poe_nb.analysis.combining.reproducibility import z_scores
from poe_nb.analysis.states import Floats, Rows

_AXES = 3
_STANDARD_ERRORS = 3.0
_MOST_VALUES = 12
_LEVEL = 0.002


def compare_case_mix(
    study: Floats, reference: Floats, found: Rows, annotations: list[Hashable]
) -> dict[str, Any]:
    """One row of `Combined.case_mix`."""
    # A class that only one study has shows as a shift within that study, so both are tried.
    shift = max(_shift(reference, found), _shift(study, counterparts(reference, study)))
    limit = _STANDARD_ERRORS * np.sqrt(
        sum(1 / len(landmarks(s.shape[1])) for s in (study, reference))
    )
    return {
        "differs": bool(shift > limit or annotations),
        "shift": shift,
        "limit": limit,
        "annotations": ", ".join(map(str, annotations)),
    }


def differing_annotations(study: pd.DataFrame, reference: pd.DataFrame) -> list[Hashable]:
    """The categories that both studies record, in clearly different proportions."""
    from scipy.stats import chi2_contingency

    names: list[Hashable] = []
    for name in study.columns.intersection(reference.columns):
        sides = [table[name].dropna().astype(object).value_counts() for table in (study, reference)]
        # Without a value in common the two use different codes, as for batches.
        if max(map(len, sides)) <= _MOST_VALUES and set(sides[0].index) & set(sides[1].index):
            values = list({*sides[0].index, *sides[1].index})
            counts = [
                [known.get(value, 0) for value in values] for known in map(pd.Series.to_dict, sides)
            ]
            if chi2_contingency(counts).pvalue < _LEVEL:
                names.append(name)
    return names


def _shift(reference: Floats, found: Rows) -> float:
    """How far the counterparts lie from the reference's centre, in standard deviations.

    The largest shift along the reference's first principal components.
    """
    pool = landmarks(reference.shape[1])
    z, weight = (
        np.nan_to_num(z_scores(reference[:, pool])),
        weights(found, reference.shape[1])[pool],
    )
    variances, axes = np.linalg.eigh(z.T @ z)
    leading = axes[:, variances > 1e-9 * variances[-1]][:, -_AXES:]
    return float(np.abs(weight @ leading).max(initial=0) * np.sqrt(len(pool)))
