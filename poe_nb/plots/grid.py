"""A matrix as one embedded picture, so that a chart's size does not grow with the study."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image

from poe_nb.analysis.arguments import listed, sample_annotation
from poe_nb.plots.display import offline, own_colours
from poe_nb.plots.parts import INK, axis, chart_of, naming_axis, ramp, span, track_colour
from poe_nb.study.summary import counted
from poe_nb.widgets.picture import matrix_pixels
from poe_nb.widgets.raster import fractions
from poe_nb.widgets.tracks import Track, default_tracks, first_colours, tracks_of

ROW = 13
"""The height of a track, and of a row that is named."""

_LEAST_NAMED = 9
_SHARPNESS = 2


def strips_of(labelled: Any, tracks: Any, samples: "pd.Index[Any]") -> list[Track]:
    """The tracks of these samples, in their order. None stands for the usual annotations."""
    if tracks is None:
        tracks = default_tracks(getattr(labelled, "study", labelled).samples)
    names = [tracks] if isinstance(tracks, pd.Series) else listed(tracks)
    annotations = [sample_annotation(labelled, name).loc[samples] for name in names]
    return tracks_of(annotations, first_colours(labelled))


def cells(
    table: pd.DataFrame,
    limit: float,
    stops: list[str],
    size: tuple[int, int],
    rows: Sequence[str] | None,
    *,
    noun: str = "gene",
) -> alt.Chart:
    """The table on scales that count its columns and rows, with their names if they fit."""
    (width, height), (down, across) = size, table.shape
    pixels = matrix_pixels(fractions(table.to_numpy(np.float32), limit), _SHARPNESS * width, stops)
    counting: dict[str, Any] = {"labels": False, "ticks": False, "domain": False}
    foot = axis(counted(across, "sample"), **counting)
    if width / across >= _LEAST_NAMED:
        foot = naming_axis(table.columns, labelAngle=-90, labelLimit=90)
    side = axis(counted(down, noun), **counting)
    if rows is not None and height / down >= _LEAST_NAMED:
        side = naming_axis(rows, labelLimit=170)
    corners = {"left": 0, "right": across, "top": 0, "bottom": down, "url": _url(pixels, size)}
    picture: alt.Chart = (
        chart_of(pd.DataFrame([corners]))
        .mark_image(aspect=False, smooth=False, aria=False)
        .encode(
            alt.X("left:Q", scale=span(0, across), axis=foot),
            alt.Y("top:Q", scale=span(0, down, reverse=True), axis=None if rows is None else side),
            x2="right",
            y2="bottom",
            url="url:N",
        )
    )
    return picture


def keys(strips: list[Track], *bars: tuple[str, list[str], float, float]) -> alt.LayerChart:
    """A panel of legends alone: a colour bar for each (title, stops, low, high), then the tracks.

    A picture has no legend of its own, and one that belonged to a panel would stretch it.
    """
    colours = [ramp("level", *bar) for bar in bars]
    colours += [track_colour("level", strip, symbolSize=100) for strip in strips]
    nothing = chart_of(pd.DataFrame({"level": [0]})).mark_square(size=0, opacity=1, aria=False)
    layers = [nothing.encode(colour) for colour in colours]
    return stacked(layers, (1, 1), alt.Undefined).properties(view=alt.ViewBackground(stroke=None))


def track_layers(strips: list[Track], *, named: bool = True) -> list[alt.Chart]:
    """Strips above the cells, with their names at the left if asked."""
    layers = []
    for row, strip in enumerate(strips):
        top = (row - len(strips)) * ROW - 2
        runs = pd.DataFrame({"label": strip["labels"], "colour": strip["colours"]})
        runs = runs[runs["label"] != runs["label"].shift()].reset_index(names="left")
        runs["right"] = [*runs["left"][1:], len(strip["labels"])]
        bands = (
            chart_of(runs)
            .mark_rect(aria=False)
            .encode(
                alt.Color("colour:N", scale=None, legend=None),
                x="left:Q",
                x2="right",
                y=alt.value(top),
                y2=alt.value(top + ROW - 2),
                tooltip="label:N",
            )
        )
        layers.append(bands)
        if named:
            name = chart_of(pd.DataFrame({"name": [strip["name"]]})).mark_text(
                color=INK, align="right", fontSize=10, limit=120, aria=False
            )
            layers.append(name.encode(text="name:N", x=alt.value(-5), y=alt.value(top + ROW // 2)))
    return layers


def stacked(layers: list[alt.Chart], size: tuple[int, int], title: Any) -> alt.LayerChart:
    """Layers over one matrix, each with its own colours."""
    width, height = size
    return alt.LayerChart(
        layer=layers, width=width, height=height, title=title, resolve=own_colours()
    )


def side_by_side(*panels: Any) -> alt.HConcatChart:
    """The finished chart."""
    return offline(alt.hconcat(*panels, spacing=10, resolve=own_colours()))


def _url(pixels: NDArray[np.uint8], size: tuple[int, int]) -> str:
    # Some renderers smooth a picture whatever the mark says, so it is enlarged beforehand.
    times = np.ceil(_SHARPNESS * np.array(size) / pixels.shape[1::-1]).astype(int)
    image = Image.fromarray(pixels).convert("P", palette=Image.Palette.ADAPTIVE)
    image = image.resize(tuple(times * image.size), Image.Resampling.NEAREST)
    png = BytesIO()
    image.save(png, "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
