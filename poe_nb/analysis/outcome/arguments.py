"""Turning what users pass for groups, follow-up and strata into checked columns."""

from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import sample_annotation
from poe_nb.analysis.classifier import Classes
from poe_nb.analysis.combining.result import Combined
from poe_nb.analysis.profiles import Profiles
from poe_nb.fitting.scores import Scores
from poe_nb.study.summary import some

MOST_GROUPS = 100


def groups_of(fit: Scores, by: Any) -> "pd.Series[Any]":
    """Each sample's most probable profile or class, or its annotation. NaN where unknown."""
    groups = sample_annotation(fit, by.labels if isinstance(by, Profiles | Classes) else by)
    if (size := groups.nunique()) > MOST_GROUPS:
        raise ValueError(
            f"There are {size:,} groups, and at most {MOST_GROUPS} can be compared. Merge "
            "profiles into classes, or cut numbers into groups with pd.qcut."
        )
    return groups


def follow_up(fit: Scores, time: Any, event: Any, strata: Any) -> pd.DataFrame:
    """The "time", "event" and "stratum" of the samples that have all three."""
    times = _numbers(sample_annotation(fit, time), "`time` must hold numbers")
    if (bad := times[(times < 0) | np.isinf(times)]).size:
        raise ValueError(f"`time` must be finite and 0 or more, but is not for {some(bad.index)}.")
    wanted = "`event` must be 1 or True for an event, and 0 or False for a censored time"
    events = _numbers(sample_annotation(fit, event), wanted)
    if (bad := events[events.notna() & ~events.isin([0, 1])]).size:
        raise ValueError(f"{wanted}, but holds {some(bad.unique())}.")
    if isinstance(strata, str) and strata == "auto":
        strata = "study" if isinstance(fit, Combined) else None
    stratum = 0 if strata is None else pd.factorize(sample_annotation(fit, strata))[0]
    table = pd.DataFrame({"time": times, "event": events, "stratum": stratum}).dropna()
    table = table[table["stratum"] >= 0]
    if table.empty:
        raise ValueError("No sample has a time and an event (and a stratum, if there are strata).")
    return table


def _numbers(values: "pd.Series[Any]", wanted: str) -> "pd.Series[float]":
    numbers: pd.Series[float] = pd.to_numeric(values.astype(object), errors="coerce").astype(float)
    if (bad := values[values.notna() & numbers.isna()]).size:
        raise ValueError(f"{wanted}, but holds {some(bad.unique())}. Convert the column first.")
    return numbers
