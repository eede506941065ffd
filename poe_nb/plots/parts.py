"""What the charts share: their data, titles, axes and colours.

Users' labels are only ever values. As field names, Vega-Lite would read them as paths.
No text colour or `config` is fixed, so a chart follows the theme and can be concatenated.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import pandas as pd

from poe_nb.widgets.colours import MISSING, PALETTES
from poe_nb.widgets.tracks import Track

# The middle stops of the two themes, which show on white and on black alike.
UNDER, OVER = PALETTES["blue-red"]["light"][1], PALETTES["blue-red"]["dark"][3]
NEUTRAL = MISSING
# A theme colours the text of axes and legends, but not text marks.
INK = alt.ExprRef("luminance(background) < 0.2 ? 'white' : 'black'")
_MOST_IN_LEGEND = 14


def chart_of(table: pd.DataFrame) -> alt.Chart:
    """A chart with the table inline, where Altair's limit of 5,000 rows does not apply."""
    text = table.to_json(orient="records", double_precision=6, default_handler=str)
    # Given the rows at once, Altair would check each against its schema, which takes seconds.
    data = alt.InlineData(values=[])
    data.values = json.loads(text)
    return alt.Chart(data)


def heading(text: str, note: str = "") -> alt.TitleParams:
    """A title at the left edge of the plot, with a quieter line below it."""
    return alt.TitleParams(
        text, subtitle=note or alt.Undefined, anchor="start", frame="group", offset=8
    )


def axis(title: str | None, **options: Any) -> alt.Axis:
    """A quiet axis."""
    usual: dict[str, Any] = {"grid": False, "titleFontWeight": "normal", "tickCount": 6}
    return alt.Axis(title=title, **usual | options)


def naming_axis(labels: Iterable[Any], **options: Any) -> alt.Axis:
    """An axis that writes the i-th label at i + ½. Unlike categories, labels may repeat."""
    names = [str(label) for label in labels]
    return axis(
        None,
        values=[place + 0.5 for place in range(len(names))],
        labelExpr=f"{json.dumps(names)}[floor(datum.value)]",
        tickCount=len(names),
        labelOverlap=False,
        labelFlush=False,
        labelPadding=5,
        ticks=False,
        domain=False,
        **options,
    )


def span(low: float, high: float, **options: Any) -> alt.Scale:
    """A scale over exactly this range."""
    return alt.Scale(domain=[float(low), float(high)], nice=False, zero=False, **options)


def keyed(field: str, title: str | None, colours: dict[str, str], **legend: Any) -> alt.Color:
    """Colour by category, in the order given."""
    return alt.Color(
        f"{field}:N",
        scale=alt.Scale(domain=list(colours), range=list(colours.values())),
        legend=alt.Legend(title=title, symbolOpacity=1, symbolLimit=_MOST_IN_LEGEND, **legend),
    )


def ramp(field: str, title: str, stops: Sequence[str], low: float, high: float) -> alt.Color:
    """Colour by amount, through evenly spaced stops."""
    places = [low + (high - low) * step / (len(stops) - 1) for step in range(len(stops))]
    return alt.Color(
        f"{field}:Q",
        scale=alt.Scale(domain=places, range=list(stops), interpolate="rgb"),
        legend=alt.Legend(title=title, gradientLength=70, gradientThickness=10, tickCount=3),
    )


def track_colour(field: str, strip: Track, **legend: Any) -> alt.Color:
    """Colour by a field that holds the track's labels, as the widgets do."""
    colours = {entry["label"]: entry["colour"] for entry in strip["legend"]}
    if not strip["numeric"]:
        return keyed(field, strip["name"], colours, **legend)
    entries = strip["legend"]
    stops = [entry["colour"] for entry in entries]
    return ramp(field, strip["name"], stops, *(float(entries[end]["label"]) for end in (0, -1)))
