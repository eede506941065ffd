"""Which annotations can stand for groups, follow-up times and events."""

import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

_MOST_NUMBERS_AS_GROUPS = 8
_TIME = re.compile(r"^(?!age|.*[\W_]age).*(time|day|week|month|year|surv|follow)", re.IGNORECASE)
_EVENT = re.compile("event|dead|death|died|relapse|recur|progress|metasta", re.IGNORECASE)


def needs_quartiles(values: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(values) and values.nunique() > _MOST_NUMBERS_AS_GROUPS


def times(samples: pd.DataFrame) -> list[Hashable]:
    return [
        name
        for name, values in samples.items()
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2 and values.min() >= 0
    ]


def events(samples: pd.DataFrame) -> list[Hashable]:
    return [
        name
        for name, values in samples.items()
        if values.isin([1]).any() and values.dropna().isin([0, 1]).all()
    ]


def suitable(samples: pd.DataFrame) -> dict[str, list[Hashable]]:
    """For each of the builder's traits that names an annotation, those that it offers."""
    return {"annotation": list(samples), "time": times(samples), "event": events(samples)}


def likely_outcome(samples: pd.DataFrame) -> dict[str, Any]:
    """The "time" and "event" whose names say so. Between several, a guess could mispair them."""
    found = {
        "time": [name for name in times(samples) if _TIME.search(str(name))],
        "event": [name for name in events(samples) if _EVENT.search(str(name))],
    }
    return {role: names[0] for role, names in found.items() if len(names) == 1}
