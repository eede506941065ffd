"""What the browser draws: a page of profiles, and the panel beside it."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from poe_nb.analysis.classifier import Classifier
from poe_nb.analysis.profiles import Profiles
from poe_nb.widgets.colours import PROBABILITIES, group_colours
from poe_nb.widgets.raster import packed

if TYPE_CHECKING:
    from poe_nb.analysis.outcome.kaplan_meier import Survival

PAGE = 27
LEAST_EXPECTED = 0.5
_MOST_COLUMNS = 16
_MOST_CURVES = 8


def class_colours(classifier: Classifier) -> dict[str, str]:
    return group_colours([*classifier.classes, classifier.rest], classifier.rest)


def listed_profiles(profiles: Profiles, listing: str) -> pd.DataFrame:
    """The rows of `profiles.table` that the builder lists."""
    table = profiles.table
    if listing == "all":
        return table
    seen = table[(table["samples"] > 0) | (table["expected"] >= LEAST_EXPECTED)]
    return seen.sort_values(["samples", "expected"], ascending=False)


def rows_of(profiles: Profiles, page: pd.DataFrame) -> list[dict[str, Any]]:
    states = profiles.states.loc[page.index].to_numpy().tolist()
    records = page.reset_index().to_dict("records")
    return [
        {str(key): value for key, value in record.items()} | {"states": own}
        for record, own in zip(records, states, strict=True)
    ]


def sample_order(profiles: Profiles, listed: pd.DataFrame) -> list[int]:
    """By most probable profile, as listed, and within one the surest first."""
    best = profiles.best
    places = listed.index.get_indexer(pd.Index(best["profile"]))
    return [*map(int, np.lexsort((-best["probability"].to_numpy(), places)))]


def samples_panel(probabilities: pd.DataFrame, order: list[int]) -> dict[str, Any]:
    levels = packed(probabilities.to_numpy(np.float32).T)
    return levels | {"kind": "samples", "order": order, "shades": PROBABILITIES}


def annotation_panel(counts: pd.DataFrame, page: "pd.Index[Any]", title: str) -> dict[str, Any]:
    if counts.columns.empty:
        raise ValueError("This annotation has no values. Choose another.")
    totals = counts.sum().to_numpy()
    largest = np.sort(np.argsort(-totals, kind="stable")[:_MOST_COLUMNS])
    if len(largest) < len(totals):
        title += f" (the {len(largest)} largest of {len(totals):,} groups)"
    return {
        "kind": "annotation",
        "shades": PROBABILITIES,
        "title": title,
        "groups": [_group_name(group) for group in counts.columns[largest]],
        "totals": totals[largest].round().tolist(),
        "counts": counts.loc[page].iloc[:, largest].round(3).to_numpy().tolist(),
    }


def _group_name(group: object) -> str:
    if isinstance(group, pd.Interval):
        return f"{group.left:.4g}–{group.right:.4g}"
    return f"{group:g}" if isinstance(group, float) else str(group)


def survival_panel(survival: "Survival", colours: dict[str, str], time: str) -> dict[str, Any]:
    sizes = survival.table["samples"].sort_values(ascending=False, kind="stable")
    drawn = sizes.index[:_MOST_CURVES]
    colours = group_colours(group for group in survival.table.index if group in drawn) | colours
    curves = []
    for group in drawn:
        own = survival.curves[survival.curves["group"] == group]
        curves.append(
            {
                "name": group,
                "colour": colours[group],
                "time": own["time"].tolist(),
                "survival": own["survival"].tolist(),
                "censored": own["censored"].tolist(),
                "atRisk": survival.at_risk.loc[group].to_numpy().tolist(),
            }
        )
    chi_square, df, p = survival.log_rank
    notes = [
        f"χ² = {chi_square:.3g}, {df} df" * bool(np.isfinite(p)),
        "smallest groups not tested" * bool(survival.untested),
        f"within {survival.strata} studies" * (survival.strata > 1),
        f"{len(curves)} largest of {len(sizes)} groups drawn" * (len(curves) < len(sizes)),
        f"{survival.left_out:,} left out" * bool(survival.left_out),
    ]
    return {
        "kind": "survival",
        "title": f"Log-rank p = {p:.2g}" if np.isfinite(p) else "No log-rank test is possible",
        "note": " · ".join(filter(None, notes)),
        "time": time,
        "marks": survival.at_risk.columns.tolist(),
        "last": float(survival.curves["time"].max()) or 1.0,
        "curves": curves,
    }
