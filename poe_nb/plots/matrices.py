"""Clustered pictures of a whole study, on one scale or on two."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import Genes, named_rows, require_scores
from poe_nb.analysis.ordering import Ordering, centred, cluster
from poe_nb.fitting.preprocess import log_expression
from poe_nb.fitting.scores import Scores
from poe_nb.plots import grid
from poe_nb.plots.parts import NEUTRAL, chart_of, heading
from poe_nb.study import as_study
from poe_nb.study.genes import gene_labels
from poe_nb.widgets.picture import light_stops
from poe_nb.widgets.raster import colour_limit

_HEIGHT, _WIDTH, _HALF_WIDTH, _TREE = 400, 600, 300, 50
_CENTRED = "Centred"


def clustered(
    data: Any, genes: Genes | None = None, *, tracks: Any = None, palette: str = "green-red"
) -> alt.HConcatChart:
    """The classic picture: log values less each gene's median, clustered both ways.

    Args:
        data: A fit, or anything that `poe.fit` takes.
        genes: Row ids or symbols. By default all.
        tracks: Sample annotations to show, by name or as Series. By default the first few.
        palette: "green-red", or the colour-blind-safe "blue-red".
    """
    stops = light_stops(palette)
    labelled: Any = data if isinstance(data, Scores) else as_study(data)
    expression = data.expression if isinstance(data, Scores) else log_expression(labelled)
    table = centred(expression.iloc[_rows(labelled, genes)])
    down, across = cluster(table), cluster(table.T)
    strips = grid.strips_of(labelled, tracks, across.ids)
    limit, size = colour_limit(table.to_numpy()), (_WIDTH, _height(table))
    names = gene_labels(labelled.genes).loc[down.ids].tolist()
    layers = [
        grid.cells(table.iloc[down.positions, across.positions], limit, stops, size, names),
        *grid.track_layers(strips),
        *_tree(across, base=-len(strips) * grid.ROW - 4),
    ]
    return grid.side_by_side(
        grid.stacked(layers, size, heading("Clustered expression")),
        grid.keys(strips, (_CENTRED, stops, -limit, limit)),
    )


def scales(
    fit: Scores, genes: Genes | None = None, *, tracks: Any = None, palette: str = "blue-red"
) -> alt.HConcatChart:
    """The original scale beside the probability scale, both clustered by POE.

    The arguments are those of `clustered`.
    """
    rows = _rows(require_scores(fit), genes)
    return _beside_original(fit, rows, fit.poe.iloc[rows], "Probability scale", tracks, palette)


def denoised(
    fit: Scores, genes: Genes | None = None, *, tracks: Any = None, palette: str = "blue-red"
) -> alt.HConcatChart:
    """The original values beside the denoised ones, on one colour scale, clustered by POE.

    The arguments are those of `clustered`.
    """
    rows = _rows(require_scores(fit), genes)
    table = centred(fit.denoised.iloc[rows])
    return _beside_original(fit, rows, table, "Denoised", tracks, palette, same_unit=True)


def _beside_original(
    fit: Scores,
    rows: Any,
    other: pd.DataFrame,
    title: str,
    tracks: Any,
    palette: str,
    same_unit: bool = False,
) -> alt.HConcatChart:
    stops, poe = light_stops(palette), fit.poe.iloc[rows]
    down, across = cluster(poe), cluster(poe.T)
    original, other = (
        table.iloc[down.positions, across.positions]
        for table in (centred(fit.expression.iloc[rows]), other)
    )
    strips = grid.strips_of(fit, tracks, across.ids)
    limit, size = colour_limit(original.to_numpy()), (_HALF_WIDTH, _height(poe))
    names = gene_labels(fit.genes).loc[down.ids].tolist()
    left = [
        grid.cells(original, limit, stops, size, names),
        *grid.track_layers(strips),
    ]
    right = [
        grid.cells(other, limit if same_unit else 1, stops, size, None),
        *grid.track_layers(strips, named=False),
    ]
    bars = [(_CENTRED, stops, -limit, limit), *([] if same_unit else [("POE", stops, -1, 1)])]
    return grid.side_by_side(
        grid.stacked(left, size, heading("Original scale")),
        grid.stacked(right, size, heading(title)),
        grid.keys(strips, *bars),
    )


def _rows(labelled: Any, genes: Genes | None) -> Any:
    if genes is None:
        return slice(None)
    rows = named_rows(labelled, genes)
    if not rows.size:
        raise ValueError("`genes` is empty. Name at least one, or leave it out for all.")
    return rows


def _height(table: pd.DataFrame) -> int:
    return min(_HEIGHT, 20 * len(table))


def _tree(order: Ordering, base: float) -> list[alt.Chart]:
    """The samples' dendrogram, with its leaves `base` pixels below the top of the cells."""
    if order.linkage is None or not order.linkage[:, 2].any():
        return []
    places = (np.argsort(order.positions) + 0.5).tolist()
    levels = [base] * len(places)
    lines = []
    for first, second, distance, _ in order.linkage:
        level = base - _TREE * distance / order.linkage[-1, 2]
        ends = [places[int(child)] for child in (first, second)]
        lines += [(places[int(c)], places[int(c)], levels[int(c)], level) for c in (first, second)]
        lines.append((*ends, level, level))
        places.append(sum(ends) / 2)
        levels.append(level)
    rules = chart_of(pd.DataFrame(lines, columns=["left", "right", "from", "to"]))
    upright = alt.Y("from:Q", scale=None)
    marks = rules.mark_rule(color=NEUTRAL, strokeWidth=0.8, aria=False)
    return [marks.encode(upright, x="left:Q", x2="right", y2="to")]
