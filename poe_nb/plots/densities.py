"""The mixture of a normal and two uniforms, alone and over one gene's values."""

from collections.abc import Hashable
from typing import Any

import altair as alt
import pandas as pd

from poe_nb.analysis.gene_fit import curves_of, gene_fit
from poe_nb.fitting.scores import Scores
from poe_nb.model.mixture import Gene
from poe_nb.plots.display import offline, own_colours
from poe_nb.plots.grid import strips_of
from poe_nb.plots.parts import (
    NEUTRAL,
    OVER,
    UNDER,
    axis,
    chart_of,
    heading,
    keyed,
    span,
    track_colour,
)
from poe_nb.study.summary import counted

_WIDTH = 520
_CLASSES = {"under": UNDER, "normal": NEUTRAL, "over": OVER}


def mixture(
    *,
    mu: float = 0.0,
    sigma: float = 1.0,
    pi_under: float = 0.15,
    pi_over: float = 0.25,
    kappa_under: float = 6.0,
    kappa_over: float = 8.0,
) -> alt.LayerChart:
    """The three weighted densities of the model and their sum, for any parameters."""
    if not (sigma > 0 and kappa_under > 0 and kappa_over > 0):
        raise ValueError("`sigma`, `kappa_under` and `kappa_over` must be positive.")
    if not (pi_under >= 0 and pi_over >= 0 and pi_under + pi_over < 1):
        raise ValueError("`pi_under` and `pi_over` are proportions, with a sum below 1.")
    limits = mu - 1.1 * max(kappa_under, 4 * sigma), mu + 1.1 * max(kappa_over, 4 * sigma)
    curves = curves_of(Gene(mu, sigma, pi_under, pi_over, kappa_under, kappa_over), limits)
    x = alt.X("value:Q", scale=span(*limits), axis=axis("Expression"))
    title = heading(
        "A normal and two uniforms",
        f"μ = {mu:g}, σ = {sigma:g}; under: π = {pi_under:g}, κ = {kappa_under:g}; "
        f"over: π = {pi_over:g}, κ = {kappa_over:g}. The dashed line is their sum.",
    )
    layers = _densities(curves, x, limits, shade=0.35)
    return offline(alt.LayerChart(layer=layers, width=_WIDTH, height=240, title=title))


def density(fit: Scores, gene: Hashable, *, by: Any = None) -> alt.VConcatChart:
    """One gene's histogram under its fitted mixture, and its samples along the POE curve.

    Args:
        gene: A row id or a symbol.
        by: A sample annotation to colour the samples by, as a name or a Series.
    """
    result = gene_fit(fit, gene)
    limits, samples = result.limits, result.samples.reset_index()
    bare = alt.X("value:Q", scale=span(*limits), axis=axis(None, labels=False))
    x = alt.X("value:Q", scale=span(*limits), axis=axis("Log expression, less the sample effect"))
    bins = result.histogram.rename(columns={"left": "value"}).assign(zero=0)
    bars = chart_of(bins).mark_rect(color=NEUTRAL, opacity=0.3)
    upper = [
        bars.encode(
            bare,
            alt.Y("density:Q", axis=axis("Density", tickCount=4)),
            x2="right",
            y2="zero",
            tooltip=["count:Q", "censored:Q"],
        ),
        bars.transform_filter("datum.censored > 0")
        .transform_calculate(density="datum.density * datum.censored / datum.count")
        .mark_rect(color=NEUTRAL, opacity=0.9)
        .encode(bare, y="density:Q", x2="right", y2="zero", tooltip=["count:Q", "censored:Q"]),
        *(_densities(result.curves, bare, limits, shade=0.2) if result.parameters else []),
    ]

    colour: Any = alt.value(NEUTRAL)
    if by is not None:
        (strip,) = strips_of(fit, [by], fit.samples.index)
        samples["group"] = strip["labels"]
        colour = track_colour("group", strip)
    samples = samples.dropna(subset="value")
    y = alt.Y("poe:Q", scale=span(-1.12, 1.12), axis=axis("POE", values=[-1, 0, 1], format="d"))
    tooltip: list[Any] = ["sample:N", *["group:N"] * (by is not None)]
    tooltip += [alt.Tooltip(f"{name}:Q", format=".2f") for name in ("value", "poe")]
    curve = chart_of(result.curves[result.curves["value"].between(*limits)][["value", "poe"]])
    lower = [
        curve.mark_line(color=NEUTRAL, strokeWidth=1, aria=False).encode(x, y),
        chart_of(samples)
        .mark_circle(size=26, opacity=0.85)
        .encode(x, y, color=colour, tooltip=tooltip),
    ]
    named = result.label if result.label == str(result.gene) else f"{result.label} ({result.gene})"
    note = f"{counted(len(samples), 'sample')}: {result.under:.0%} under, {result.over:.0%} over"
    censored = int(result.histogram["censored"].sum())
    note += f"; {censored:,} on a floor or a ceiling (solid grey)" * bool(censored)
    note += "; no fitted mixture" * (result.parameters is None)
    panels = [
        alt.LayerChart(layer=upper, width=_WIDTH, height=210, title=heading(named, note)),
        alt.LayerChart(layer=lower, width=_WIDTH, height=120),
    ]
    return offline(alt.vconcat(*panels, spacing=6, resolve=own_colours()))


def _densities(
    curves: pd.DataFrame, x: alt.X, limits: tuple[float, float], shade: float
) -> list[alt.Chart]:
    curves = curves[curves["value"].between(*limits)]
    parts = curves.melt("value", list(_CLASSES), "state", "density")
    source = chart_of(parts)
    y = alt.Y("density:Q", stack=None, axis=axis("Density", tickCount=4))
    colour = keyed("state", "Class", _CLASSES, symbolType="square")
    total = chart_of(curves[["value"]].assign(density=curves["mixture"]))
    return [
        source.mark_area(opacity=shade, aria=False).encode(x, y, colour),
        source.mark_line(strokeWidth=1.8, aria=False)
        # A uniform's outline ends where it meets the axis.
        .transform_window(around="max(density)", frame=[-1, 1], groupby=["state"])
        .transform_filter("datum.around > 0")
        .encode(x, y, colour),
        total.mark_line(color=NEUTRAL, strokeWidth=1, strokeDash=[3, 2], aria=False).encode(x, y),
    ]
