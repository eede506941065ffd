"""Mined sets in the form in which the browser draws them."""

from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.gene_sets import GeneSets
from poe_nb.analysis.states import poe_of
from poe_nb.fitting.scores import Scores
from poe_nb.widgets.raster import packed, packed_positions

_MEASURES = ["score", "coherence", "agreement"]


def blocks_of(scores: Scores, found: GeneSets, shared_order: bool) -> list[dict[str, Any]]:
    """One block a set. Genes and samples are positions in the study."""
    table, settings = found.table, found.settings
    rows = scores.genes.index.get_indexer(pd.Index(table["gene"]))
    poe = poe_of(scores, rows)
    measures = np.column_stack([table[name] for name in _MEASURES]).astype(object)
    measures[pd.isna(measures)] = None
    numbers, descriptions = table["set"].to_numpy(), table["description"].to_numpy()
    # The miner returns pinned sets first, and those of named seeds next.
    origins = [origin for origin in ("pinned", "seeds") for _ in settings.get(origin, [])]
    blocks = []
    calls = zip(found.sets["under"], found.sets["over"], strict=True)
    for number, (under, over) in enumerate(calls, 1):
        inside = numbers == number
        order = found.sample_order(None if shared_order else number)
        columns = scores.samples.index.get_indexer(order)
        blocks.append(
            {
                "genes": rows[inside].tolist(),
                "descriptions": descriptions[inside].tolist(),
                "measures": measures[inside].tolist(),
                "order": packed_positions(columns),
                "matrix": packed(poe[inside].take(columns, axis=1).astype(np.float32)),
                "under": under,
                "over": over,
                "origin": origins[number - 1] if number <= len(origins) else "found",
            }
        )
    return blocks
