"""A still picture of mined sets, for places where no widget can run."""

import numpy as np
import pandas as pd
from PIL import Image

from poe_nb.analysis.arguments import require_scores
from poe_nb.analysis.gene_sets import GeneSets
from poe_nb.analysis.states import poe_of
from poe_nb.fitting.scores import Scores
from poe_nb.widgets.picture import Sheet, light_stops, matrix_pixels, strip_pixels, strips_for

_LEFT, _WIDTH, _LEGEND, _LINE, _GAP = 120, 520, 180, 13, 12
_MEASURES = {"score": ".1f", "coherence": ".2f", "agreement": ".2f"}
_COLUMN = 66
_SPARE = 1000
"""Room for a legend that is longer than the sets. What is not used is cut off."""


def draw_sets(
    fit: Scores,
    found: GeneSets,
    *,
    tracks: pd.DataFrame | None = None,
    shared_order: bool = False,
    palette: str = "blue-red",
) -> Image.Image:
    """Draw one block of POE for each set, with its genes' names and scores.

    Args:
        fit: The fit that was mined.
        found: The result of `poe.mine`.
        tracks: Sample annotations, matched by id, to show above each block.
        shared_order: Give the samples one order in all blocks, in place of each set's own.
        palette: "blue-red" or "green-red".
    """
    stops, samples = light_stops(palette), require_scores(fit).samples.index
    legends = strips_for(tracks, samples)
    lines = len(found.table) + len(found.sets) * (len(legends) + 2.5)
    right = _LEFT + _WIDTH + 8
    sheet = Sheet(right + len(_MEASURES) * _COLUMN + _LEGEND, int(lines * _LINE) + _SPARE)
    y = _GAP
    if found.sets.empty:
        sheet.text(_GAP, y, "No gene is coherent enough to seed a set.", 60)
    for number, facts in enumerate(found.sets.to_dict("records"), 1):
        order = found.sample_order(None if shared_order else number)
        columns = samples.get_indexer(order)
        title = f"Set {number}: {facts['under']:.0%} under, {facts['over']:.0%} over"
        sheet.text(_LEFT, y, title, 60)
        y += _LINE - 3
        for strip in strips_for(tracks, order):
            sheet.paste(strip_pixels(strip), _LEFT, y, _WIDTH, _LINE - 2)
            sheet.text(_GAP, y + 5, strip["name"])
            y += _LINE
        for column, name in enumerate(_MEASURES):
            sheet.text(right + column * _COLUMN, y - 8, name)
        genes = found.table[found.table["set"] == number]
        rows = fit.genes.index.get_indexer(pd.Index(genes["gene"]))
        if (rows < 0).any() or (columns < 0).any():
            raise ValueError("`found` was mined from another fit. Use poe.mine(fit).")
        values = poe_of(fit, rows).take(columns, axis=1).astype(np.float32)
        sheet.paste(matrix_pixels(values, _WIDTH, stops), _LEFT, y, _WIDTH, len(genes) * _LINE)
        for gene in genes.to_dict("records"):
            sheet.text(_GAP, y + 6, gene["symbol"] or str(gene["gene"]))
            for column, (name, style) in enumerate(_MEASURES.items()):
                sheet.text(right + column * _COLUMN, y + 6, format(gene[name], style))
            y += _LINE
        y += _GAP + 8
    sheet.ramp("POE", stops, "-1", "1")
    for strip in legends:
        sheet.legend(strip)
    return sheet.image.crop((0, 0, sheet.image.width, sheet.bottom + _GAP))
