"""Mined gene sets, and molecular profiles."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from poe_nb.analysis import profiles as profiling
from poe_nb.analysis.arguments import Genes, count, require_scores
from poe_nb.analysis.gene_sets import GeneSets
from poe_nb.analysis.mining import mine
from poe_nb.fitting.scores import Scores
from poe_nb.plots import grid
from poe_nb.plots.parts import NEUTRAL, axis, chart_of, heading, span
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import counted, some
from poe_nb.widgets.colours import PROBABILITIES
from poe_nb.widgets.picture import light_stops

_WIDTH = 560


def mining(
    fit: Scores, found: GeneSets | None = None, *, tracks: Any = None, palette: str = "blue-red"
) -> alt.HConcatChart:
    """One block of POE for each gene set, seed first, with samples in the set's own order.

    Args:
        found: The result of `poe.mine(fit, ...)`. By default that of `poe.mine(fit)`.
        tracks: Sample annotations to show, by name or as Series. By default the first few.
        palette: "blue-red" or "green-red".
    """
    stops = light_stops(palette)
    found = mine(fit) if found is None else found
    if not isinstance(found, GeneSets):
        raise TypeError("`found` must be the result of poe.mine(fit, under=..., over=...).")
    if found.sets.empty:
        raise ValueError("Mining found no set to draw. Try other proportions or lower `coherence`.")
    same_samples = found.patterns.columns.equals(require_scores(fit).samples.index)
    if not (same_samples and found.table["gene"].isin(fit.genes.index).all()):
        raise ValueError("`found` was mined from another fit. Give the two that belong together.")
    blocks = []
    for number in found.sets.index:
        facts = found.sets.loc[number]
        genes, order = found.genes(number), found.sample_order(number)
        size = _WIDTH, grid.ROW * len(genes)
        names = gene_labels(fit.genes.loc[genes]).tolist()
        table = fit.poe.loc[genes].loc[:, order]
        layers = [
            grid.cells(table, 1, stops, size, names),
            *grid.track_layers(grid.strips_of(fit, tracks, order)),
        ]
        title = f"Set {number}: {facts['under']:.0%} under, {facts['over']:.0%} over"
        blocks.append(grid.stacked(layers, size, heading(title)))
    keys = grid.keys(grid.strips_of(fit, tracks, fit.samples.index), ("POE", stops, -1, 1))
    return grid.side_by_side(alt.vconcat(*blocks, spacing=10), keys)


def profiles(fit: Scores, genes: Genes, *, tracks: Any = None, most: int = 27) -> alt.HConcatChart:
    """Each sample's probability for each profile of these genes, and the expected counts.

    Args:
        tracks: Sample annotations to show, by name or as Series. By default the first few.
        most: Of more profiles than this, those with the largest expected counts are shown.
    """
    result = profiling.profiles(fit, genes)
    shown = result.table.nlargest(count("most", most), "expected").sort_index()
    order = result.best.sort_values(["profile", "probability"], ascending=[True, False]).index
    table = result.probabilities_of(shown.index.tolist()).loc[order].T
    names = [f"{label} ({number})" for number, label in shown["label"].items()]
    strips = grid.strips_of(fit, tracks, order)
    size = _WIDTH - 100, (grid.ROW + 1) * len(shown)
    layers = [
        # The picture's colours run from −1 to 1.
        grid.cells(2 * table - 1, 1, PROBABILITIES["light"], size, names, noun="profile"),
        *grid.track_layers(strips),
    ]
    note = f"The {len(shown):,} commonest of {counted(len(result.table), 'profile')}"
    title = heading(
        f"Profiles of {some(result.genes['label'], 6)}", note * (len(shown) < len(result.table))
    )
    counts = _counts(shown).properties(width=80, height=size[1])
    keys = grid.keys(strips, ("Probability", PROBABILITIES["light"], 0, 1))
    return grid.side_by_side(grid.stacked(layers, size, title), counts, keys)


def _counts(shown: pd.DataFrame) -> alt.Chart:
    rows = np.arange(len(shown))
    bars = chart_of(shown.reset_index().assign(top=rows + 0.12, bottom=rows + 0.88, zero=0))
    chart: alt.Chart = bars.mark_rect(color=NEUTRAL).encode(
        alt.X("expected:Q", axis=axis("Expected samples", tickCount=3)),
        alt.Y("top:Q", scale=span(0, len(shown), reverse=True), axis=None),
        x2="zero",
        y2="bottom",
        tooltip=["profile:O", "label:N", alt.Tooltip("expected:Q", format=".1f"), "samples:Q"],
    )
    return chart
