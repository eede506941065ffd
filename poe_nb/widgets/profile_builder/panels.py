"""What the browser draws: a page of profiles, and the panel beside it.

widgets/src/profile-builder/state.ts has the same shapes.
"""

from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import class_names
from poe_nb.analysis.outcome.crosstab import cross_counts
from poe_nb.analysis.profile_space import profile_states
from poe_nb.study.summary import group_name
from poe_nb.widgets.colours import PROBABILITIES, class_colours, curve_colours
from poe_nb.widgets.profile_builder.contents import Contents
from poe_nb.widgets.raster import packed
from poe_nb.widgets.tracks import track

_PAGE = 27
_MOST_COLUMNS = 16
_MOST_CURVES = 8


def drawn(contents: Contents, page: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """The sheet and the panel. A page past the end is the last."""
    page = min(page, (len(contents.listed) - 1) // _PAGE)
    rows = contents.listed.iloc[page * _PAGE : (page + 1) * _PAGE]
    try:
        if contents.view == "survival":
            panel = _survival(contents)
        else:
            panel = (_samples if contents.view == "samples" else _annotation)(contents, rows.index)
    except ValueError as error:
        panel = message(str(error))
    return _sheet(contents, rows, page), panel


def message(text: str) -> dict[str, Any]:
    return {"kind": "message", "text": text}


def _sheet(contents: Contents, rows: pd.DataFrame, page: int) -> dict[str, Any]:
    genes, classifier = contents.profiles.genes, contents.classifier
    states = profile_states(rows.index.to_numpy(), len(genes)).tolist()
    sizes = contents.classes.value_counts()
    return {
        "genes": genes["label"].tolist(),
        "positions": contents.scores.genes.index.get_indexer(genes.index).tolist(),
        "called": genes[["under", "over"]].to_numpy().tolist(),
        "rows": [
            record | {"states": own}
            for record, own in zip(rows.reset_index().to_dict("records"), states, strict=True)
        ],
        "start": page * _PAGE,
        "page": page,
        "listed": len(contents.listed),
        "best": contents.profiles.best["profile"].tolist(),
        "classes": [
            {
                "name": name,
                "colour": colour,
                "samples": int(sizes.get(name, 0)),
                "merged": name in classifier.classes,
            }
            for name, colour in class_colours(class_names(contents.classes)).items()
        ]
        if classifier
        else [],
    }


def _samples(contents: Contents, page: "pd.Index[Any]") -> dict[str, Any]:
    best = contents.profiles.best
    places = contents.listed.index.get_indexer(pd.Index(best["profile"]))
    return packed(contents.profiles.probabilities_of(page).to_numpy(np.float32).T) | {
        "kind": "samples",
        # By most probable profile, as listed, and within one the surest first.
        "order": np.lexsort((-best["probability"].to_numpy(), places)).tolist(),
        "shades": PROBABILITIES,
        "tracks": [track(contents.classes)] if contents.classifier else [],
    }


def _annotation(contents: Contents, page: "pd.Index[Any]") -> dict[str, Any]:
    sizes = contents.groups.value_counts()
    largest = sizes[sizes > 0].index[:_MOST_COLUMNS]
    groups = contents.groups.where(contents.groups.isin(largest))
    counts = contents.profiles.against(groups)
    title = f"Expected samples by {contents.annotation}"
    if len(largest) < (total := np.count_nonzero(sizes)):
        title += f" (the {len(largest)} largest of {total:,} groups)"
    by_class = []
    if contents.classifier:
        table = cross_counts(contents.classes, groups)
        table = table.reindex(
            index=class_names(contents.classes), columns=counts.columns, fill_value=0
        )
        by_class = table.to_numpy().tolist()
    return {
        "kind": "annotation",
        "shades": PROBABILITIES,
        "title": title,
        "groups": list(map(group_name, counts.columns)),
        "totals": counts.sum().round().tolist(),
        "counts": counts.loc[page].round(3).to_numpy().tolist(),
        "classCounts": by_class,
    }


def _survival(contents: Contents) -> dict[str, Any]:
    survival = contents.survival()
    colours = curve_colours(survival)
    curves = [
        {
            "name": group,
            "colour": colour,
            "atRisk": survival.at_risk.loc[group].to_numpy().tolist(),
            **survival.curves.loc[
                survival.curves["group"] == group, ["time", "survival", "censored"]
            ].to_dict("list"),
        }
        for group, colour in list(colours.items())[:_MOST_CURVES]
    ]
    test = survival.describe_test()
    notes = [
        "smallest groups not tested" * bool(survival.untested),
        f"{len(curves)} largest of {len(colours)} groups drawn" * (len(curves) < len(colours)),
        f"{survival.left_out:,} left out" * bool(survival.left_out),
    ]
    return {
        "kind": "survival",
        "title": f"Log-rank {test}" if test else "No log-rank test is possible",
        "note": " · ".join(filter(None, notes)),
        "time": str(contents.time),
        "marks": survival.at_risk.columns.tolist(),
        "last": float(survival.curves["time"].max()) or 1.0,
        "curves": curves,
    }
