"""Kaplan–Meier curves over their numbers at risk."""

import altair as alt
import numpy as np
import pandas as pd

from poe_nb.analysis.outcome.kaplan_meier import Survival
from poe_nb.plots.display import offline
from poe_nb.plots.parts import INK, axis, chart_of, heading, keyed, naming_axis, span
from poe_nb.study.summary import group_name
from poe_nb.widgets.colours import curve_colours

_WIDTH = 480


def kaplan_meier(
    survival: Survival,
    *,
    intervals: bool = False,
    time_title: str = "Time",
    survival_title: str = "Survival",
) -> alt.VConcatChart:
    """Survival by group, with ticks at censored times, the log-rank test and numbers at risk.

    Args:
        survival: The result of `poe.kaplan_meier`.
        intervals: Shade each curve's 95% interval.
        time_title: What to call the time axis, such as "Months".
        survival_title: What to call the other, such as "Free of relapse".
    """
    if not isinstance(survival, Survival):
        raise TypeError("Give the result of poe.kaplan_meier(fit, by, time, event).")
    groups = survival.table.index
    names = list(map(group_name, groups))
    colours = curve_colours(survival)
    legend = {name: colours[group] for name, group in zip(names, groups, strict=True)}
    colour = keyed("group", "Class" if survival.classes else "Group", legend, symbolType="stroke")
    curves = survival.curves.assign(
        group=survival.curves["group"].map(dict(zip(groups, names, strict=True)))
    )
    times = survival.at_risk.columns.tolist()
    scale = span(0, max(curves["time"].max(), *times) or 1)
    x = alt.X("time:Q", scale=scale, axis=axis(time_title, values=times, labelFlush=False))
    y = alt.Y("survival:Q", scale=span(0, 1), axis=axis(survival_title, format="%"))
    source = chart_of(curves.reset_index(names="step"))
    tooltip = ["group:N", "time:Q", alt.Tooltip("survival:Q", format=".0%"), "at_risk:Q"]
    layers = [
        source.mark_line(interpolate="step-after", strokeWidth=1.8).encode(
            x, y, colour, order="step:Q", tooltip=tooltip
        ),
        source.mark_tick(orient="vertical", size=7, opacity=1)
        .transform_filter("datum.censored > 0")
        .encode(x, y, colour, tooltip=tooltip),
    ]
    if intervals:
        band = source.mark_area(interpolate="step-after", opacity=0.14, aria=False)
        layers.insert(0, band.encode(x, alt.Y("low:Q"), colour, y2="high"))
    note = f"Log-rank {test}" if (test := survival.describe_test()) else ""
    note += ", smallest groups not tested" * bool(note and survival.untested)

    row, column = np.indices(survival.at_risk.shape).reshape(2, -1)
    numbers = {
        "row": row + 0.5,
        "time": np.take(times, column),
        "at_risk": survival.at_risk.to_numpy().ravel(),
    }
    rows = span(0, len(names), reverse=True)
    at_risk = (
        chart_of(pd.DataFrame(numbers))
        .mark_text(color=INK, fontSize=10)
        .encode(
            alt.X("time:Q", scale=scale, axis=None),
            alt.Y("row:Q", scale=rows, axis=naming_axis(names, offset=12, labelLimit=140)),
            text="at_risk:Q",
        )
        .properties(
            width=_WIDTH,
            height=15 * len(names),
            view=alt.ViewBackground(stroke=None),
            title=alt.TitleParams("At risk", anchor="start", frame="group", fontSize=11),
        )
    )
    title = heading("Kaplan–Meier curves", note)
    plot = alt.LayerChart(layer=layers, width=_WIDTH, height=260, title=title)
    return offline(alt.vconcat(plot, at_risk, spacing=8))
