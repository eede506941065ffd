"""Several studies before and after they are combined."""

from collections.abc import Hashable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from poe_nb.analysis.combining.result import Combined
from poe_nb.plots.display import offline
from poe_nb.plots.grid import strips_of
from poe_nb.plots.parts import axis, chart_of, heading, naming_axis, span, track_colour
from poe_nb.study.genes import gene_labels
from poe_nb.widgets.comparison.scales import BEFORE, TITLES, require_combined, scatter

_SIDE = 280


def platforms(
    combined: Combined, gene: Hashable | None = None, *, before: str = "original", by: Any = "study"
) -> alt.HConcatChart:
    """A map of all samples before and after combining or, given a gene, its values by study.

    Args:
        combined: The result of `poe.combine`.
        gene: A shared gene, kept or not.
        before: "original" (log values), "z_score", or "separate" (each study's own POE).
        by: A sample annotation to colour by, as a name or a Series.
    """
    require_combined(combined)
    if before not in BEFORE:
        raise ValueError(f"`before` must be one of {', '.join(BEFORE)}, not {before!r}.")
    (strip,) = strips_of(combined, [by], combined.samples.index)
    samples = pd.DataFrame(
        {"sample": combined.samples.index, "group": strip["labels"]}, combined.samples.index
    )
    pair = before, "combined"
    panels = (
        _maps(combined, samples, pair) if gene is None else _gene(combined, samples, pair, gene)
    )
    colour = track_colour("group", strip)
    coloured = (panel.encode(colour, tooltip=["sample:N", "group:N"]) for panel in panels)
    return offline(alt.hconcat(*coloured, spacing=18))


def _points(table: pd.DataFrame) -> alt.Chart:
    # In their own order, the last study's points would hide the others'.
    shuffled = chart_of(table.sample(frac=1, random_state=0))
    points: alt.Chart = shuffled.mark_circle(size=22, opacity=0.8)
    return points


def _maps(combined: Combined, samples: pd.DataFrame, pair: tuple[str, str]) -> list[alt.Chart]:
    shares = combined.mixing()
    panels = []
    for scale in pair:
        note = (
            f"{shares[scale]:.0%} of neighbours from own study ({shares['perfect']:.0%} by chance)"
        )
        free = alt.Scale(zero=False, nice=False, padding=10)
        panels.append(
            _points(samples.join(combined.sample_map(scale)))
            .encode(alt.X("x:Q", scale=free, axis=None), alt.Y("y:Q", scale=free, axis=None))
            .properties(width=_SIDE, height=_SIDE, title=heading(TITLES[scale], note))
        )
    return panels


def _gene(
    combined: Combined, samples: pd.DataFrame, pair: tuple[str, str], gene: Hashable
) -> list[alt.Chart]:
    table = samples.join(combined.across(gene))
    studies = combined.studies
    table["row"] = pd.Index(studies).get_indexer(pd.Index(table["study"])) + scatter(len(table))
    panels = []
    for scale in pair:
        is_poe = scale in ("separate", "combined")
        across = span(-1.06, 1.06) if is_poe else alt.Scale(zero=False)
        names = naming_axis(studies) if scale == pair[0] else None
        panels.append(
            _points(table[np.isfinite(table[scale])])
            .encode(
                alt.X(f"{scale}:Q", scale=across, axis=axis(TITLES[scale])),
                alt.Y("row:Q", scale=span(0, len(studies), reverse=True), axis=names),
            )
            .properties(width=_SIDE, height=56 * len(studies))
        )
    label = gene_labels(combined.shared).to_dict()[combined.with_threshold(-1).gene_id(gene)]
    panels[0].title = heading(f"{label} across the studies")
    return panels
