"""Finding a gene by its row id or its symbol."""

from collections.abc import Callable, Hashable
from difflib import get_close_matches

import numpy as np
import pandas as pd


def gene_labels(genes: pd.DataFrame) -> "pd.Series[str]":
    """What to call each gene on screen: its symbol, or its row id where it has none."""
    symbols = genes["symbol"].astype(str)
    return symbols.where(symbols != "", genes.index.to_series().astype(str))


def find_gene(
    name: Hashable, genes: pd.DataFrame, values: Callable[[np.ndarray], pd.DataFrame]
) -> int:
    """The position of the gene with this row id or, failing that, this symbol in any case.

    Of several rows with one symbol, the row whose values vary most is taken. `values` gives
    those of some positions.
    """
    if name in genes.index:
        return int(genes.index.get_indexer(pd.Index([name]))[0])
    text = str(name).strip()
    labels = gene_labels(genes)
    # Each is made only if the one before it fails: upper case for a genome takes a while.
    for matches in (
        lambda: genes.index.astype(str) == text,
        lambda: labels == text,
        lambda: labels.str.upper() == text.upper(),
    ):
        rows = np.flatnonzero(matches())
        if rows.size == 1:
            return int(rows[0])
        if rows.size:
            return int(rows[np.argmax(values(rows).var(axis=1).fillna(-1).to_numpy())])
    close = get_close_matches(text.upper(), labels.unique().tolist(), n=3)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    raise ValueError(f"No gene has the row id or symbol {name!r}.{hint}")
